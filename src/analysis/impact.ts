/** What a change reaches: the units that differ, and the ways that lead to them. */

import { posix } from "node:path";
import { append } from "../contract/collections.js";
import { isProven } from "../contract/evidence.js";
import { ownName, pathOf } from "../contract/ids.js";
import { sortedBy } from "../contract/order.js";
import type { Settings } from "../contract/settings.js";
import { isTestPath } from "../python/areas.js";
import { row } from "../python/facts/model.js";
import type { Site } from "../python/graph/judge.js";
import type { Program } from "../python/graph/program.js";
import { type Definition, isFunction, type SourceFile } from "../python/link/source-file.js";
import type { Sources } from "../python/load.js";
import { methodName } from "../python/rules/registrar.js";
import { stemOf } from "../python/text/source-paths.js";
import { findEntries } from "./entries/choose.js";
import { Project } from "./project.js";

export interface ChangedUnit {
  unit: string;
  change: "added" | "edited" | "removed";
  /** Null for a removed one. */
  line: number | null;
}

export interface Way {
  /** `possible`: it crosses a candidate, an override, a declared call, or the module or class around a unit. */
  trust: "proven" | "possible";
  /** From what reaches the change to the changed unit. */
  path: string[];
}

export interface Impact {
  changed: ChangedUnit[];
  entries: (Way & { name: string; primary: boolean })[];
  tests: Way[];
  wayFrom(unit: string): Way | undefined;
}

/** `earlier` holds the files of `paths` as they were. */
export function impactOf(
  sources: Sources,
  earlier: readonly SourceFile[],
  paths: ReadonlySet<string>,
  settings: Settings,
): Impact {
  const changed = changedUnits(
    earlier,
    sources.files.filter(({ path }) => paths.has(path)),
  );
  if (changed.length === 0) return { changed, entries: [], tests: [], wayFrom: () => undefined };
  const project = new Project(sources, settings, true);

  const ways = waysTo(changed, project);
  const { all, primary } = findEntries(project, settings.entries);
  const order = [...ways.keys()];
  const entries = [...new Set([...primary, ...all])].flatMap((entry) => {
    const starts = new Set(entry.starts.map(({ unit }) => unit));
    const start = order.find((unit) => starts.has(unit));
    const way = start && ways.get(start);
    // The guard in a `__main__.py` is part of that entry.
    const repeats = entry.form === "main-guard" && entry.unit.file.path.endsWith("__main__.py");
    return way && !repeats ? [{ name: entry.name, primary: primary.includes(entry), ...way }] : [];
  });
  const isTest = (unit: Definition): boolean =>
    isFunction(unit) && unit.scope.name.startsWith("test") && isTestPath(unit.file.path);
  const tests = sortedBy(order.filter(isTest), ({ id }) => id).flatMap((unit) => ways.get(unit) ?? []);
  return { changed, entries, tests, wayFrom: (id) => ways.get(project.program.definition(id) as Definition) };
}

function changedUnits(earlier: readonly SourceFile[], today: readonly SourceFile[]): ChangedUnit[] {
  const [before, after] = [ownCode(earlier), ownCode(today)];
  const removed = [...before.keys()]
    .filter((unit) => !after.has(unit))
    .map((unit): ChangedUnit => ({ unit, change: "removed", line: null }));
  const present = today.flatMap(({ definitions }) => definitions).filter(({ id }) => before.get(id) !== after.get(id));
  const others = present.map(
    ({ id, file, scope }): ChangedUnit => ({
      unit: id,
      change: before.has(id) ? "edited" : "added",
      line: file.lineAt(scope.start),
    }),
  );
  return sortedBy([...others, ...removed], ({ unit }) => unit);
}

/** Each unit's statements with their nesting. Comments between them, and the units inside it, do not count. */
function ownCode(files: readonly SourceFile[]): Map<string, string> {
  const code = new Map<string, string>();
  for (const file of files) {
    const { statements, clauses, calls } = file.facts;
    const heads = new Map(
      file.definitions.flatMap((unit) =>
        [unit.scope.header, ...unit.scope.decorators.map((call) => row(calls, call).statement)].map((index) => [
          index,
          unit,
        ]),
      ),
    );
    const depthOf = (clause: number): number => (clause < 0 ? 0 : 1 + depthOf(row(clauses, clause).parent));
    for (const { id } of file.definitions) code.set(id, "");
    for (const [index, { start, end, clause }] of statements.entries()) {
      const { id } = heads.get(index) ?? file.unitOf(index);
      code.set(id, `${code.get(id)}${depthOf(clause)} ${file.text.slice(start, end)}\n`);
    }
  }
  return code;
}

/** A shortest way from each unit that has one. The proven ones come first. */
function waysTo(changes: readonly ChangedUnit[], { program, graph }: Project): Map<Definition, Way> {
  const callers = new Map<Definition, { from: Definition; isSure: boolean }[]>();
  for (const from of program.units) {
    for (const edge of graph.from(from))
      append(callers, edge.to, {
        from,
        isSure: edge.is === "proven" && edge.link.to === edge.to && isProven(edge.link.level),
      });
  }
  const changed = changes.flatMap(({ unit }) => program.definition(unit) ?? []);
  const ways = new Map(changed.map((unit): [Definition, Way] => [unit, { trust: "proven", path: [unit.id] }]));
  for (const trust of ["proven", "possible"] as const) {
    for (const { unit, change } of trust === "possible" ? changes : []) {
      for (const from of change === "removed" ? strandedCallers(unit, program) : [])
        if (!ways.has(from)) ways.set(from, { trust, path: [from.id, unit] });
    }
    for (const [unit, { path }] of ways) {
      const sources = (callers.get(unit) ?? [])
        .filter(({ isSure }) => isSure || trust === "possible")
        .map(({ from }) => from);
      // What is defined in changed module or class code may read the names that it binds.
      const readers =
        trust === "possible" && path.length === 1 && !isFunction(unit)
          ? unit.file.definitions.filter((each) => each.parent === unit || unit === unit.file.module)
          : [];
      for (const from of [...sources, ...readers])
        if (!ways.has(from)) ways.set(from, { trust, path: [from.id, ...path] });
    }
  }
  return ways;
}

/** The units that still call a removed one by its name, and now find nothing of the project there. */
function strandedCallers(removed: string, program: Program): Definition[] {
  const name = ownName(removed);
  const module = posix.basename(stemOf(pathOf(removed)).replace(/\/__init__$/, ""));
  const isStranded = ({ verdict }: Site): boolean =>
    verdict.is === "unknown" ||
    (verdict.is === "foreign" && verdict.names.some((each) => each.split(".").includes(module)));
  return program.linked
    .flatMap((file) => program.sitesOfFile(file))
    .filter((site) => methodName(site) === name && isStranded(site))
    .map(({ from }) => from);
}
