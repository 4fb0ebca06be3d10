/** Reads the literals that are passed to `setup()`, directly or through a variable. Nothing is run. */
import { type Expr, type ExprId, keywordIn, NONE, row } from "../facts/model.js";
import { lastName } from "../link/names.js";
import type { SourceFile } from "../link/source-file.js";
import { type Manifest, SCRIPT_GROUPS, scriptsIn } from "./manifest.js";

export function readSetupPy(file: SourceFile): Manifest {
  const { calls, bindings, expressions, stores } = file.facts;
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
  const linesOf = (id: ExprId | undefined, depth = 0): string[] => {
    const expr = follow(id);
    const isJoined = expr?.is === "operation" && expr.operator === "+" && follow(expr.operands[0])?.is !== "text";
    const parts = expr?.is === "sequence" ? expr.items : isJoined ? expr.operands : null;
    if (parts) return depth < 4 ? parts.flatMap((part) => linesOf(part, depth + 1)) : [];
    return expr?.is === "text" && expr.holes.length === 0 ? expr.text.split(/\n|\\n/) : [];
  };

  const setup = calls.findIndex((call) => lastName(file, call.callee) === "setup" && call.keywords.length > 0);
  const options = new Map(setup === NONE ? [] : keywordsOf(setup, 0));
  const groups = new Map(entriesOf(options.get("entry_points")));
  const isIniText = follow(options.get("entry_points"))?.is === "text";
  return {
    path: file.path,
    name: linesOf(options.get("name"))[0] ?? null,
    scripts: SCRIPT_GROUPS.flatMap((group) =>
      scriptsIn(isIniText ? sectionIn(file.text, group) : linesOf(groups.get(group))),
    ),
    importRoots: entriesOf(options.get("package_dir")).flatMap(([name, value]) =>
      linesOf(value).map((folder) => ({ name, folder })),
    ),
    compiled: calls.flatMap((call) =>
      lastName(file, call.callee)?.endsWith("Extension") ? linesOf(call.args[0] ?? keywordIn(call, "name")) : [],
    ),
  };
}

/** From the source, since the facts keep only the start of a long string. */
function sectionIn(source: string, group: string): string[] {
  return new RegExp(String.raw`\[${group}\]([\s\S]*?)(?:\n[ \t]*\[|["'])`).exec(source)?.[1]?.split(/\n|\\n/) ?? [];
}
