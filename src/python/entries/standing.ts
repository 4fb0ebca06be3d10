/** Tells the entries that are the project's program from its chores, and from those that another entry tells better. */

import { folderOf } from "../../contract/paths.js";
import type { Entry, Process } from "../../model/entries.js";
import type { CodeFile } from "../../model/units.js";
import type { Program } from "../graph/program.js";

const CHORE_NAME =
  /(^|[/_-])(release|publish|bump|changelog|(build|make|gen\w*|update|check)[_-]\w*(docs?|version|readme|authors|changes|translations?)|prepare|prep|preprocess\w*|seed|lint|bench(mark)?)([_-][^/]*)?(\.py|\/__main__\.py)?$/;
const CHORE_FOLDER =
  /^(ci|hack|dev|dev[-_]?(tools|scripts)|maint\w*|release|packaging|docker|deploy\w*|misc|data(sets?)?)\//;
const SCRIPT_FOLDER = /(^|\/)(scripts?|tools)\//;
/** Research code keeps its program among its scripts. */
const PROGRAM_NAME = /(^|\/)(main|app|run|serve\w*|start|train\w*|infer\w*|predict|worker|cli)([_-][^/]*)?(\.py)?$/;

/** `imported` has the files that the product imports. */
export function withStandings(
  entries: readonly Entry[],
  processes: readonly Process[],
  imported: ReadonlySet<CodeFile>,
  program: Program,
): Entry[] {
  const started = processes.flatMap(({ entry }) => entry ?? []);
  const startedUnits = new Set(started.flatMap(({ starts }) => starts.map(({ unit }) => unit)));
  const hasServer = processes.some(({ isServer, entry }) => isServer && entry);
  const standingOf = (entry: Entry): Entry["standing"] => {
    const { form, unit, statement, starts } = entry;
    const isStarted = started.some((process) => process.unit === unit && process.statement === statement);
    if (form === "wsgi" || form === "asgi")
      return isStarted || isOnlyAPart(entry, entries) ? "superseded" : hasServer ? "secondary" : undefined;
    if (form === "worker")
      return starts.every((start) => start.unit === unit || startedUnits.has(start.unit)) ? "superseded" : undefined;
    if (form !== "main-guard" && form !== "top-level" && form !== "main-module") return undefined;
    if (starts.some((start) => start.unit.file === unit.file && started.some((process) => process.unit === start.unit)))
      return "superseded";
    const folder = folderOf(unit.file.path);
    const isInPackage = program.modules.isInsidePackage(form === "main-module" ? folderOf(folder) : folder);
    // Beside what production starts, the guard of an imported module is a self-test, and manage.py only a way to it.
    const isAside =
      form === "main-guard" && started.length > 0 && (imported.has(unit.file) || unit.file.moduleName === "manage");
    return isAside || isChore(unit.file.path, isInPackage) ? "secondary" : undefined;
  };
  return entries.map((entry) => {
    const standing = standingOf(entry);
    return standing ? { ...entry, standing } : entry;
  });
}

/** An application beside the one that has the usual name, which is what a server loads. */
function isOnlyAPart(entry: Entry, entries: readonly Entry[]): boolean {
  const isUsual = ({ name }: Entry): boolean => /:(app|application)$/.test(name);
  const isObjectBeside = ({ form, unit, statement }: Entry): boolean =>
    form === entry.form && unit === entry.unit && statement !== undefined;
  return !isUsual(entry) && isObjectBeside(entry) && entries.some((other) => isObjectBeside(other) && isUsual(other));
}

function isChore(path: string, isInPackage: boolean): boolean {
  if (isInPackage && !/^(scripts?|tools)\/[^/]+$/.test(path)) return false;
  return CHORE_NAME.test(path) || ((CHORE_FOLDER.test(path) || SCRIPT_FOLDER.test(path)) && !PROGRAM_NAME.test(path));
}
