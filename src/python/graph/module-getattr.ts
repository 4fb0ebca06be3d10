/** A module's `__getattr__`, which Python calls for a name that the module lacks. */

import { type Expr, type ExprId, NONE, row } from "../facts/model.js";
import type { Flow } from "../flow/flow.js";
import { definitionsIn } from "../link/names.js";
import { type Definition, type SourceFile, sortedUnits } from "../link/source-file.js";

export function hasGetattr(file: SourceFile | null): boolean {
  return file?.members(0).has("__getattr__") === true;
}

/** The function that `module.name` or `from module import name` is sure to call, with the name that it is given. */
export function getattrBehind(
  { names }: Flow,
  file: SourceFile,
  expr: Expr,
): { getter: Definition; name: string } | null {
  const asked = names.memberAsked(file, expr);
  const home = asked?.module.file;
  if (!home || !hasGetattr(home) || /^__(name|file|path|doc|dict|spec|package|loader|class)__$/.test(asked.name))
    return null;
  const { module, name } = asked;
  const bindings = home.members(0).get(name);
  const isLacking = bindings
    ? bindings.every((index) => home.neverRuns(row(home.facts.bindings, index).statement))
    : names.member(module, name).every(({ is }) => is === "missing");
  const [getter, ...others] = definitionsIn(names.member(module, "__getattr__"));
  return isLacking && getter && others.length === 0 && !getter.file.neverRuns(getter.header) ? { getter, name } : null;
}

/** What a callee that `__getattr__` supplies may be: a namesake in the package, or whatever that returns. */
export function servedByModule(flow: Flow, file: SourceFile, callee: ExprId): Definition[] | null {
  const written = file.expr(callee);
  const binding = written.is === "name" ? file.facts.bindings[written.bindings[0] ?? NONE] : undefined;
  const served = getattrBehind(flow, file, file.facts.expressions[binding?.value ?? NONE] ?? written);
  if (!served) return null;
  const { getter, name } = served;
  const { modules } = flow.names;
  const folder = `${modules.of(getter.file).stem}/`;
  const namesakes = [...modules.all()]
    .flatMap(({ stem, file: home }) => (stem.startsWith(folder) && home?.text.includes(name) ? home.module.inner : []))
    .filter((unit) => unit.name === name);
  const returned = flow
    .settled(flow.returned(getter))
    .flatMap((value) => (value.is === "function" ? value.definition : value.is === "class" ? value.of.definition : []));
  return sortedUnits([...namesakes, ...returned]);
}
