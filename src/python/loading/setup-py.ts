/** Reads what is passed to `setup()`, as far as literals and variables spell it. Nothing is run. */
import { type Expr, type ExprId, HOLE, keywordIn, NONE, row } from "../facts/model.js";
import { patternsOf } from "../graph/patterns.js";
import { Program } from "../graph/program.js";
import { layoutOf } from "../link/layout.js";
import { lastName } from "../link/names.js";
import type { SourceFile } from "../link/source-file.js";
import { type Manifest, normalisedName, plugInsIn, SCRIPT_GROUPS, scriptsIn } from "../manifests/manifest.js";

export function readSetupPy(file: SourceFile): Manifest {
  const { calls, bindings, expressions, stores } = file.facts;
  // The project's layout depends on its manifests, so the file is read as if it stood alone.
  const { flow } = new Program([file], [], layoutOf([]));
  const follow = (id: ExprId | undefined, depth = 0): Expr | undefined => {
    const expr = expressions[id ?? NONE];
    const binding = expr?.is === "name" && depth < 8 ? expr.bindings.at(-1) : undefined;
    return binding === undefined ? expr : follow(row(bindings, binding).value, depth + 1);
  };
  const entriesOf = (id: ExprId | undefined, depth = 0): [string, ExprId][] => {
    const table = follow(id);
    const setLater = stores.filter(({ of, name }) => name === null && table !== undefined && follow(of) === table);
    return [
      ...writtenEntries(table, depth),
      ...setLater.map(({ index, value }): [string, ExprId] => [file.literal(index) ?? "?", value]),
    ];
  };
  const writtenEntries = (expr: Expr | undefined, depth: number): [string, ExprId][] => {
    if (expr?.is === "dict") return expr.keys.map((key, index) => [file.literal(key) ?? "?", row(expr.values, index)]);
    return expr?.is === "call" && depth < 8 ? keywordsOf(expr.call, depth + 1) : [];
  };
  const keywordsOf = (call: number, depth: number): [string, ExprId][] =>
    row(calls, call).keywords.flatMap(([name, value]): [string, ExprId][] =>
      name === "" ? entriesOf(value, depth) : [[name, value]],
    );
  /** The lines that an expression spells, with a HOLE for whatever is computed. */
  const spelled = (id: ExprId | undefined, depth = 0): string[] => {
    const expr = follow(id);
    const isJoined =
      expr?.is === "operation" && expr.operator === "+" && expr.operands.every((each) => follow(each)?.is !== "text");
    const parts = expr?.is === "sequence" ? expr.items : isJoined ? expr.operands : null;
    if (parts) return depth < 4 ? parts.flatMap((part) => spelled(part, depth + 1)) : [HOLE];
    return patternsOf(flow, file, id).flatMap((text) => text.split(/\n|\\n/));
  };
  const linesOf = (id: ExprId | undefined): string[] => spelled(id).filter(isWhole);

  const setup = calls.findIndex((call) => lastName(file, call.callee) === "setup" && call.keywords.length > 0);
  const options = new Map(setup === NONE ? [] : keywordsOf(setup, 0));
  const given = options.get("entry_points");
  // Entry points reach `setup()` by many ways, so the groups are taken from wherever they are written.
  const groups = [
    ...expressions.flatMap((expr) => (expr.is === "dict" ? writtenEntries(expr, 0) : [])),
    ...calls.flatMap(({ keywords }) => keywords),
    ...stores.map(({ index, value }): [string, ExprId] => [file.literal(index) ?? "?", value]),
  ].filter(([name]) => SCRIPT_GROUPS.includes(name));
  const hasIniText = expressions.some((expr) => expr.is === "text" && /^(\s|\\n?)*\[[\w.]+\]/.test(expr.text));
  const lines = new Set([
    ...groups.flatMap(([, value]) => spelled(value)),
    ...SCRIPT_GROUPS.flatMap((group) => (hasIniText ? sectionIn(file.text, group) : [])),
  ]);
  const isComputed = given !== undefined && follow(given)?.is === "call" && entriesOf(given).length + lines.size === 0;
  return {
    path: file.path,
    name: linesOf(options.get("name"))[0] ?? null,
    description: linesOf(options.get("description"))[0],
    scripts: scriptsIn([...lines].filter(isWhole)),
    plugIns: entriesOf(given).flatMap(([group, value]) =>
      group === "?" ? [] : plugInsIn(group, scriptsIn(linesOf(value))),
    ),
    requires: linesOf(options.get("install_requires")).map(normalisedName),
    hasUnreadScripts: isComputed || ![...lines].every(isWhole),
    importRoots: entriesOf(options.get("package_dir")).flatMap(([name, value]) =>
      linesOf(value).map((folder) => ({ name, folder })),
    ),
    compiled: calls.flatMap((call) =>
      lastName(file, call.callee)?.endsWith("Extension") ? linesOf(call.args[0] ?? keywordIn(call, "name")) : [],
    ),
  };
}

/** Whether a line has no part that is computed, nor a place for one. */
function isWhole(line: string): boolean {
  return !/[\0%{]/.test(line);
}

/** The lines of an INI section, read from the source, since the facts keep only the start of a long string. */
function sectionIn(source: string, group: string): string[] {
  return new RegExp(String.raw`\[${group}\]([\s\S]*?)(?:\n[ \t]*\[|["'])`).exec(source)?.[1]?.split(/\n|\\n/) ?? [];
}
