/** What a parameter holds when its callers are not seen. An annotation too vague to replace them may still help. */
import { type Binding, type ExprId, keywordIn, NONE, row } from "../facts/model.js";
import type { ClassInfo } from "../link/hierarchy.js";
import type { SourceFile } from "../link/source-file.js";
import { argumentsOf, typingWord, withoutNone } from "./annotations.js";
import { type Cell, fixedCell } from "./cells.js";
import type { Evaluator } from "./evaluator.js";
import { typeVariableOf } from "./generics.js";
import { isHolder } from "./holders.js";
import type { Value } from "./values.js";

export function unseenValues(flow: Evaluator, file: SourceFile, binding: Binding): readonly Value[] {
  if (flow.libraries.some(({ injects }) => injects?.(flow, file, binding))) return [];
  const { annotation } = binding;
  const hinted = annotation === NONE ? null : hintedBy(flow, file, withoutNone(flow, file, annotation));
  return hinted?.values ?? [flow.values.unknown("parameter")];
}

function hintedBy(flow: Evaluator, file: SourceFile, id: ExprId): Cell | null {
  const expr = file.expr(id);
  const head = expr.is === "item" ? expr.of : id;
  const type = flow.names.foreignName(file, head) ?? "";
  if (isHolder(type)) return fixedCell([flow.values.foreign(`${type}()`)]);
  if (expr.is === "item" && typingWord(flow, file, head) === "Callable") {
    const result = flow.annotated(file, argumentsOf(file, expr.index)[1] ?? NONE);
    return result && fixedCell([{ is: "unknown", reason: "parameter", origin: null, steps: [], result }]);
  }
  const variable = typeVariableOf(flow, file, id);
  if (variable) return boundOf(flow, variable.file, keywordIn(variable.call, "bound") ?? NONE);
  const [named] = flow.names.resolve(file, id);
  if (named?.is !== "definition" || named.definition.scope.kind !== "class") return null;
  const info = flow.hierarchy.of(named.definition);
  return info.foreignBases.some((base) => base.endsWith(".TypedDict")) ? typedDict(flow, info) : null;
}

function boundOf(flow: Evaluator, file: SourceFile, bound: ExprId): Cell | null {
  const name = file.literal(bound);
  if (name === null) return flow.annotated(file, bound);
  const [named, ...others] = flow.names.member(flow.names.modules.of(file), name);
  if (named?.is !== "definition" || named.definition.scope.kind !== "class" || others.length > 0) return null;
  const info = flow.hierarchy.of(named.definition);
  return info.isProtocol ? null : fixedCell([flow.values.ofClass("instance", info, false)]);
}

function typedDict(flow: Evaluator, info: ClassInfo): Cell {
  const dict = flow.container("dict");
  const untraced = fixedCell([flow.values.unknown("parameter")]);
  for (const { members, definition } of info.ancestors) {
    const { file } = definition;
    for (const [key, [binding = NONE]] of members)
      flow.solver.flow(flow.annotated(file, row(file.facts.bindings, binding).annotation) ?? untraced, dict.slot(key));
  }
  return fixedCell([dict]);
}
