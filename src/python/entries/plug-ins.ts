/** The entry points through which another program loads this one. */

import { type Entry, startingAt } from "../../model/entries.js";
import { isFunction } from "../../model/units.js";
import type { Program } from "../graph/program.js";
import { definitionsIn } from "../link/names.js";
import type { Definition, SourceFile } from "../link/source-file.js";
import type { Manifest } from "../manifests/manifest.js";
import { callableParts } from "./public-api.js";

/** A group that the project itself loads is one of its extension points, and no way in. */
export function findPlugIns(manifests: readonly Manifest[], program: Program): Entry[] {
  const firstWord = (name: string): string => name.toLowerCase().replace(/^_+|[._-].*|\d+$/g, "");
  return manifests.flatMap((manifest) =>
    manifest.plugIns.flatMap(({ group, name, target }): Entry[] => {
      const module = program.modules.ofScript(manifest, target);
      if (typeof module === "string" || !module.file || !program.isLinked(module.file)) return [];
      const ownNames = [manifest.name ?? "", target.split(/[.:]/)[0] ?? ""];
      if (ownNames.some((own) => own.toLowerCase() === firstWord(group))) return [];
      const attribute = /:\s*(\w+)/.exec(target)?.[1];
      const [definition] = attribute ? definitionsIn(program.names.member(module, attribute)) : [];
      const unit = definition ?? module.file.module;
      const hooks = definition
        ? callableParts(definition, program)
        : attribute
          ? []
          : hooksIn(module.file, firstWord(group), program);
      const starts = startingAt(...(hooks.length > 0 ? hooks : [unit]));
      return [{ form: "plug-in", name: `${name} (${group})`, level: "declared", unit, starts }];
    }),
  );
}

/** The functions that are marked as hooks, or have the host's name in front. Without any, all that are public. */
function hooksIn(file: SourceFile, host: string, program: Program): Definition[] {
  const functions = [...file.members(0).keys()]
    .filter((name) => !name.startsWith("_"))
    .flatMap((name) => definitionsIn(program.names.member(program.modules.of(file), name)))
    .filter(isFunction);
  const isHook = (unit: Definition): boolean =>
    unit.name.startsWith(`${host}_`) ||
    program.decoratorsOf(unit).some(({ callee }) => /hookimpl|fixture/.test(callee));
  return functions.some(isHook) ? functions.filter(isHook) : functions.filter((unit) => unit.file === file);
}
