/** A parameter that defaults to FastAPI's `Depends(f)` is given what `f` returns or yields. */

import { type Binding, NONE, row } from "../../facts/model.js";
import type { SourceFile } from "../../link/source-file.js";
import type { Cell } from "../cells.js";
import type { Evaluator } from "../evaluator.js";
import { arg, type Intrinsic, type Invocation } from "../invocation.js";

const DEPENDS = /^fastapi\.(Depends|Security)$/;

/** Then the framework is its caller, and its default says what it is given. */
export function isInjected({ names }: Evaluator, file: SourceFile, binding: Binding): boolean {
  const { bindings, expressions, calls, scopes } = file.facts;
  const parameter = row(scopes, binding.scope).parameters.find((each) => bindings[each.binding] === binding);
  const fallback = expressions[parameter?.fallback ?? NONE];
  return fallback?.is === "call" && DEPENDS.test(names.foreignName(file, row(calls, fallback.call).callee) ?? "");
}

export function dependencyRule(name: string): Intrinsic | undefined {
  return DEPENDS.test(name) ? injected : undefined;
}

function injected(it: Invocation): Cell {
  const { flow } = it;
  return flow.solver.map(arg(it, 0), (source) => {
    if (source.is === "class") return flow.values.ofClass("instance", source.of, true);
    if (source.is !== "function") return flow.values.unknown("untraced-value");
    const { file, scope } = source.definition;
    if (scope.yields.length === 0) return flow.returned(source.definition);
    return flow.solver.union(scope.yields.map((yielded) => flow.cellOf(file, yielded)));
  });
}
