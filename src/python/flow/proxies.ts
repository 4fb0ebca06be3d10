/** What `__getattr__` gives for a name that a class lacks. */
import { type ExprId, NONE, row } from "../facts/model.js";
import type { Definition } from "../link/source-file.js";
import { type Cell, fixedCell } from "./cells.js";
import type { Evaluator } from "./evaluator.js";

/** Only a method that always returns `getattr(other, name)` is followed. */
export function delegated(flow: Evaluator, method: Definition | null, name: string): Cell {
  const { solver, values } = flow;
  const targets = method?.scope.returns.map((id) => delegateIn(flow, method, id)) ?? [];
  if (!method || targets.length === 0 || targets.includes(NONE)) return fixedCell([values.unknown("computed-name")]);
  // The cell is lazy, because a proxy can stand for another of its own class.
  return solver.lazy(() =>
    flow.attributes.ofAny(solver.union(targets.map((id) => flow.cellOf(method.file, id))), name),
  );
}

function delegateIn(flow: Evaluator, { file, scope }: Definition, id: ExprId): ExprId {
  const expr = file.expr(id);
  if (expr.is !== "call") return NONE;
  const { callee, args } = row(file.facts.calls, expr.call);
  if (args.length !== 2 || flow.names.foreignName(file, callee) !== "builtins.getattr") return NONE;
  const name = file.expr(row(args, 1));
  const isAskedName =
    name.is === "name" && name.bindings.length === 1 && name.bindings[0] === scope.parameters[1]?.binding;
  return isAskedName ? row(args, 0) : NONE;
}
