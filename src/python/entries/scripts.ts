import type { Diagnostic } from "../../contract/diagnostic.js";
import { type Entry, startingAt } from "../../model/entries.js";
import type { Value } from "../flow/values.js";
import type { Program } from "../graph/program.js";
import type { Named } from "../link/named.js";
import type { Definition } from "../link/source-file.js";
import type { Manifest, Script } from "../manifests/manifest.js";

export interface Scripts {
  entries: Entry[];
  /** Scripts whose module is in the project, but could not be read. */
  unreadable: { name: string; path: string }[];
  warnings: Diagnostic[];
}

/** The commands that manifests declare. */
export function findScripts(manifests: readonly Manifest[], program: Program): Scripts {
  const found: Scripts = { entries: [], unreadable: [], warnings: [] };
  const seen = new Set<string>();
  for (const manifest of manifests) {
    const { path, scripts } = manifest;
    for (const script of scripts.filter(
      ({ name, target }) => !seen.has(`${name} ${target}`) && seen.add(`${name} ${target}`),
    )) {
      const [, attributes = ""] = script.target
        .replace(/\[.*/, "")
        .split(":")
        .map((part) => part.trim());
      const module = program.modules.ofScript(manifest, script.target);
      if (typeof module !== "string" && module.skipped) {
        found.unreadable.push({ name: script.name, path: module.skipped });
        continue;
      }
      const [first = "", ...rest] = attributes.split(".");
      const [named] =
        typeof module === "string"
          ? []
          : first === ""
            ? [{ is: "module", module } as const]
            : program.names.member(module, first);
      const entry = named && entryFor(script, named, rest, program);
      if (entry) found.entries.push(entry);
      else if (
        named?.is === "missing" &&
        named.reason === "skipped-file" &&
        typeof module !== "string" &&
        module.file
      ) {
        const skipped = program.importsOf(module.file).find((each) => each.skipped)?.skipped;
        found.unreadable.push({ name: script.name, path: skipped ?? module.file.path });
      } else {
        const message = `the script \`${script.name}\` names ${script.target}, which is not defined in the project`;
        found.warnings.push({ code: "script-not-found", message, location: { path } });
      }
    }
  }
  return found;
}

function entryFor({ name }: Script, named: Named, attributes: string[], program: Program): Entry | null {
  const { flow } = program;
  const entry = { form: "script", name, level: "declared" } as const;
  const values = attributes.reduce<readonly Value[]>(
    (owners, attribute) => owners.flatMap((owner) => flow.settled(flow.attribute(owner, attribute))),
    flow.settled(flow.ofNamed([named])),
  );
  const [called, ...others] = values.flatMap((value) => codeRunBy(value, program));
  if (called && others.length === 0) return { ...entry, unit: called, starts: startingAt(called) };
  if (named.is !== "variable") return null;
  // An application object of a framework: what it runs is what is registered with it.
  const unit = named.file.unitOf(named.binding.statement);
  return { ...entry, unit, statement: named.binding.statement, starts: startingAt(unit) };
}

export function codeRunBy(value: Value, { flow }: Program): Definition[] {
  if (value.is === "function") return [value.definition];
  if (value.is === "module") return value.module.file ? [value.module.file.module] : [];
  if (value.is !== "instance" && value.is !== "class") return [];
  const methods = flow.settled(flow.attribute(value, value.is === "class" ? "__init__" : "__call__"));
  const own = methods.flatMap((method) => (method.is === "function" ? [method.definition] : []));
  return own.length === 0 && value.is === "class" ? [value.of.definition] : own;
}
