/** Turns an annotation into the values that it promises. */

import { words } from "../../contract/collections.js";
import { type ExprId, NONE, row } from "../facts/model.js";
import type { Named } from "../link/named.js";
import type { SourceFile } from "../link/source-file.js";
import { type Cell, fixedCell } from "./cells.js";
import { tupleOf } from "./container-methods.js";
import type { Evaluator } from "./evaluator.js";
import { holder, isHolder } from "./holders.js";
import { TEXT, type Value } from "./values.js";

const TYPING = /^(?:typing|typing_extensions|collections\.abc|collections|builtins)\.(\w+)$/;
const TRANSPARENT = words("Annotated ClassVar Final Required NotRequired ReadOnly Awaitable");
const SEQUENCES = words(`list List Sequence MutableSequence Iterable Iterator Collection Generator AsyncIterable
  AsyncIterator AsyncGenerator Deque deque set Set frozenset FrozenSet AbstractSet MutableSet Reversible`);
const MAPPINGS = words("dict Dict Mapping MutableMapping DefaultDict defaultdict OrderedDict ChainMap");
const SCALARS = words("str bytes bytearray int float bool complex");

/** Null when part of the annotation is too vague, as `Any` or a protocol is: then the flow of values knows better. */
export function valuesOfAnnotation(flow: Evaluator, file: SourceFile, id: ExprId): Value[] | null {
  if (id === NONE) return null;
  const expr = file.expr(id);
  const anyOf = (parts: readonly ExprId[]): Value[] | null =>
    allOf(parts.map((part) => valuesOfAnnotation(flow, file, part)));
  switch (expr.is) {
    case "constant":
      return expr.text === "None" ? [] : null;
    case "either":
      return anyOf(expr.options);
    case "sequence":
      return anyOf(expr.items);
    case "operation":
      return expr.operator === "|" ? anyOf(expr.operands) : null;
    case "call": {
      const { callee, args } = row(file.facts.calls, expr.call);
      return flow.names.foreignName(file, callee)?.endsWith(".NewType")
        ? valuesOfAnnotation(flow, file, args[1] ?? NONE)
        : null;
    }
    case "item":
      return valuesOfGeneric(flow, file, expr.of, argumentsOf(file, expr.index));
    default: {
      const found = flow.names.resolveAsType(file, id);
      return found.length === 0 ? null : allOf(found.map((named) => valuesOfName(flow, named)));
    }
  }
}

/** `Optional` for `typing.Optional`, `list` for the built-in; undefined for any other name. */
export function typingWord(flow: Evaluator, file: SourceFile, id: ExprId): string | undefined {
  return TYPING.exec(flow.names.foreignName(file, id) ?? "")?.[1];
}

/** The annotation without `Optional[…]` or `| None` around it. */
export function withoutNone(flow: Evaluator, file: SourceFile, id: ExprId): ExprId {
  const expr = file.expr(id);
  if (expr.is === "item" && typingWord(flow, file, expr.of) !== "Optional") return id;
  const operands = expr.is === "either" ? expr.options : expr.is === "operation" ? expr.operands : [];
  const parts = expr.is === "item" ? [expr.index] : operands;
  const [only, ...others] = parts.filter((part) => file.expr(part).is !== "constant");
  return only !== undefined && others.length === 0 ? withoutNone(flow, file, only) : id;
}

export function isSequence(word: string | undefined): boolean {
  return SEQUENCES.has(word ?? "");
}

export function argumentsOf(file: SourceFile, index: ExprId): ExprId[] {
  const expr = file.expr(index);
  return expr.is === "sequence" ? expr.items : [index];
}

function allOf(parts: (Value[] | null)[]): Value[] | null {
  return parts.includes(null) ? null : [...new Set(parts.flatMap((part) => part ?? []))];
}

function valuesOfName(flow: Evaluator, named: Named): Value[] | null {
  if (named.is === "definition" && named.definition.scope.kind === "class") {
    const info = flow.hierarchy.of(named.definition);
    const isShape = info.isProtocol || info.foreignBases.some((base) => base.endsWith(".TypedDict"));
    return isShape ? null : [flow.values.ofClass("instance", info, false)];
  }
  if (named.is === "variable") return flow.annotated(named.file, named.binding.value)?.values ?? null;
  if (named.is !== "foreign" || named.name.startsWith("types.")) return null;
  const word = TYPING.exec(named.name)?.[1];
  // A bare queue says nothing of its items, and the one that was made may.
  if (isHolder(named.name)) return null;
  if (word === undefined) return [flow.values.foreign(`${named.name}()`)];
  return SCALARS.has(word) ? [flow.values.foreign(TEXT)] : null;
}

function valuesOfGeneric(flow: Evaluator, file: SourceFile, of: ExprId, args: ExprId[]): Value[] | null {
  const type = flow.names.standard(flow.names.foreignName(file, of));
  const word = TYPING.exec(type)?.[1];
  if (isHolder(type)) {
    const held = valuesOfAnnotation(flow, file, args[0] ?? NONE);
    return held && [holder(flow, `${type}()`, fixedCell(held))];
  }
  if (word === undefined) return valuesOfAnnotation(flow, file, of);
  const parts = args.map((arg) => valuesOfAnnotation(flow, file, arg));
  const [first = null, second = null] = parts;
  const cell = (values: Value[] | null): Cell => fixedCell(values ?? [flow.values.unknown("untraced-value")]);
  if (word === "Optional" || word === "Union") return allOf(parts);
  if (TRANSPARENT.has(word)) return first;
  if (word === "Literal") return [flow.values.foreign(TEXT)];
  if (word === "type" || word === "Type") {
    return (
      first &&
      allOf(first.map((value) => (value.is === "instance" ? [flow.values.ofClass("class", value.of, false)] : null)))
    );
  }
  if (word.endsWith("ContextManager")) return first && [{ is: "context", result: cell(first) }];
  if (SEQUENCES.has(word)) return first && [flow.container("list", cell(first))];
  if (MAPPINGS.has(word) && second) {
    const mapping = flow.container("dict", cell(second));
    flow.solver.flow(cell(first), mapping.keys);
    return [mapping];
  }
  if (word !== "tuple" && word !== "Tuple") return null;
  const last = file.facts.expressions[args.at(-1) ?? NONE];
  if (last?.is === "constant" && last.text === "...") return first && [flow.container("tuple", cell(first))];
  if (parts.every((part) => part === null)) return null;
  return [tupleOf(flow, parts.map(cell))];
}
