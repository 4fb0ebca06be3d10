/** A parameter that defaults to FastAPI's `Depends(f)` is given what `f` returns or yields. */

import { type Binding, NONE, row } from "../../facts/model.js";
import type { Cell } from "../../flow/cells.js";
import type { Evaluator, LibraryValues } from "../../flow/evaluator.js";
import { arg, type Invocation } from "../../flow/invocation.js";
import type { SourceFile } from "../../link/source-file.js";

const DEPENDS = /^fastapi\.(Depends|Security)$/;

function isInjected({ names }: Evaluator, file: SourceFile, binding: Binding): boolean {
  const { bindings, expressions, calls, scopes } = file.facts;
  const parameter = row(scopes, binding.scope).parameters.find((each) => bindings[each.binding] === binding);
  const fallback = expressions[parameter?.fallback ?? NONE];
  return fallback?.is === "call" && DEPENDS.test(names.foreignName(file, row(calls, fallback.call).callee) ?? "");
}

export const dependencyValues: LibraryValues = {
  injects: isInjected,
  call: (name) => (DEPENDS.test(name) ? injected : undefined),
};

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
