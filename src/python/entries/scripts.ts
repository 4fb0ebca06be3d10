import type { FoundEntries } from "../../model/entries.js";
import { type Entry, startingAt } from "../../model/entries.js";
import type { Value } from "../flow/values.js";
import type { Program } from "../graph/program.js";
import type { Module } from "../link/module-index.js";
import type { Named } from "../link/named.js";
import type { Definition } from "../link/source-file.js";
import type { Manifest } from "../manifests/manifest.js";

type Scripts = Pick<FoundEntries, "all" | "unreadable" | "warnings">;

/** The commands that manifests declare. */
export function findScripts(manifests: readonly Manifest[], program: Program): Scripts {
  const found: Scripts = { all: [], unreadable: [], warnings: [] };
  const seen = new Set<string>();
  for (const manifest of manifests) {
    for (const { name, target } of manifest.scripts) {
      if (seen.has(`${name} ${target}`)) continue;
      seen.add(`${name} ${target}`);
      const module = program.modules.ofScript(manifest, target);
      const resolved = typeof module === "string" ? null : resolveScript(name, target, module, program);
      const message = `the script \`${name}\` names ${target}, which is not defined in the project`;
      if (!resolved) found.warnings.push({ code: "script-not-found", message, location: { path: manifest.path } });
      else if (typeof resolved === "string") found.unreadable.push({ name, path: resolved });
      else found.all.push(resolved);
    }
  }
  return found;
}

/** A script's entry, or the path of the file that hides it because it could not be read. */
function resolveScript(name: string, target: string, module: Module, program: Program): Entry | string | null {
  if (module.skipped) return module.skipped;
  const [, attributes = ""] = target.replace(/\[.*/, "").split(":");
  const [first = "", ...rest] = attributes.trim().split(".");
  const [named] = first === "" ? [{ is: "module", module } as const] : program.names.member(module, first);
  if (named?.is === "missing" && named.reason === "skipped-file" && module.file)
    return program.importsOf(module.file).find((each) => each.skipped)?.skipped ?? module.file.path;
  return named ? entryFor(name, named, rest, program) : null;
}

function entryFor(name: string, named: Named, attributes: string[], program: Program): Entry | null {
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
