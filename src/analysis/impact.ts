/** What a change reaches: the units that differ, and the ways that lead to them. */

import { posix } from "node:path";
import { present } from "../contract/collections.js";
import { isProven } from "../contract/evidence.js";
import { ownName } from "../contract/ids.js";
import { sortedBy } from "../contract/order.js";
import { folderOf } from "../contract/paths.js";
import type { Settings } from "../contract/settings.js";
import type { CallSite } from "../model/calls.js";
import type { Project } from "../model/project.js";
import { type CodeFile, isFunction, type Unit } from "../model/units.js";
import { Analysis } from "./analysis.js";
import type { CallGraph, Edge } from "./graph/call-graph.js";

export interface ChangedUnit {
  unit: string;
  change: "added" | "edited" | "removed";
  /** Null for a removed unit. */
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
export function impactOf(project: Project, earlier: Project, paths: ReadonlySet<string>, settings: Settings): Impact {
  const today = project.files.filter(({ path }) => paths.has(path));
  const changed = changedUnits(earlier, project, today);
  if (changed.length === 0) return { changed, entries: [], tests: [], wayFrom: () => undefined };
  const analysis = new Analysis(project, settings, "all");
  const { all, primary } = analysis.entries;
  const ways = waysTo(changed, analysis.graph, earlier);
  const order = [...ways.keys()];
  const entries = [...new Set([...primary, ...all])].flatMap((entry) => {
    const starts = new Set(entry.starts.map(({ unit }) => unit));
    const start = order.find((unit) => starts.has(unit));
    const way = start && ways.get(start);
    // The guard in a main module is part of that entry.
    const repeats =
      entry.form === "main-guard" &&
      all.some(({ form, unit }) => form === "main-module" && unit.file === entry.unit.file);
    return way && !repeats ? [{ name: entry.name, primary: primary.includes(entry), ...way }] : [];
  });
  const testUnits = order.filter((unit) => project.isTest(unit));
  const tests = sortedBy(testUnits, ({ id }) => id).flatMap((unit) => ways.get(unit) ?? []);
  return { changed, entries, tests, wayFrom: (id) => ways.get(project.unit(id) as Unit) };
}

function changedUnits(earlier: Project, project: Project, today: readonly CodeFile[]): ChangedUnit[] {
  const [before, after] = [ownCode(earlier.files, earlier), ownCode(today, project)];
  const changed: ChangedUnit[] = [];
  for (const { id, file, start } of today.flatMap(({ definitions }) => definitions))
    if (before.get(id) !== after.get(id))
      changed.push({ unit: id, change: before.has(id) ? "edited" : "added", line: file.lineAt(start) });
  for (const unit of before.keys()) if (!after.has(unit)) changed.push({ unit, change: "removed", line: null });
  return sortedBy(changed, ({ unit }) => unit);
}

/** Each unit's statements with their nesting. Comments between them, and the units inside it, do not count. */
function ownCode(files: readonly CodeFile[], project: Project): Map<string, string> {
  const textOf = (unit: Unit): string => {
    const code = project.code(unit);
    const nested = new Set(unit.inner.flatMap((inner) => project.code(inner).heading));
    const own = new Set([...code.heading, ...code.statements.filter((index) => !nested.has(index))]);
    const lineOf = (index: number): string => {
      const { start, end } = code.statement(index);
      return `${code.clausesOver(index).length} ${unit.file.text.slice(start, end)}\n`;
    };
    return [...own].map(lineOf).join("");
  };
  return new Map(files.flatMap(({ definitions }) => definitions.map((unit) => [unit.id, textOf(unit)])));
}

/** A shortest way from each unit that has one. The proven ones come first. */
function waysTo(changes: readonly ChangedUnit[], graph: CallGraph, earlier: Project): Map<Unit, Way> {
  const moduleOf = (removed: string): string => {
    const { moduleName, path } = present(earlier.unit(removed), removed).file;
    return moduleName || posix.basename(folderOf(path));
  };
  const isSure = (edge: Edge): boolean => edge.is === "proven" && edge.link.to === edge.to && isProven(edge.link.level);
  const changed = changes.flatMap(({ unit }) => graph.project.unit(unit) ?? []);
  const ways = new Map(changed.map((unit): [Unit, Way] => [unit, { trust: "proven", path: [unit.id] }]));
  for (const trust of ["proven", "possible"] as const) {
    for (const { unit, change } of trust === "possible" ? changes : []) {
      for (const from of change === "removed" ? strandedCallers(unit, moduleOf(unit), graph) : [])
        if (!ways.has(from)) ways.set(from, { trust, path: [from.id, unit] });
    }
    for (const [unit, { path }] of ways) {
      const sources = graph
        .to(unit)
        .filter((edge) => isSure(edge) || trust === "possible")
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
function strandedCallers(removed: string, module: string, { project, semantics }: CallGraph): Unit[] {
  const name = ownName(removed);
  const isStranded = ({ verdict }: CallSite): boolean =>
    verdict.is === "unknown" ||
    (verdict.is === "foreign" && verdict.names.some((each) => each.split(".").includes(module)));
  return project.files
    .flatMap(({ definitions }) => definitions.flatMap((unit) => semantics.sites(unit)))
    .filter((site) => site.name === name && isStranded(site))
    .map(({ from }) => from);
}
