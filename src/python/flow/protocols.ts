/** What iterating, indexing and entering give, for built-in containers and for classes with the special methods. */

import { type ExprId, row } from "../facts/model.js";
import { fieldsOf } from "../link/records.js";
import type { SourceFile } from "../link/source-file.js";
import { asCell, type Cell, fixedCell, NOTHING, type Outcome } from "./cells.js";
import type { Container } from "./containers.js";
import type { Evaluator } from "./evaluator.js";
import { ANY_FOREIGN, type FunctionValue, TEXT, type Value } from "./values.js";

/** A string or whole number written as such, else null. */
export function literalKey(file: SourceFile, id: ExprId | undefined): string | null {
  const expr = id === undefined ? undefined : file.facts.expressions[id];
  return expr?.is === "constant" && /^\d+$/.test(expr.text) ? expr.text : file.literal(id);
}

export function resultOfSpecial(flow: Evaluator, owner: Value, name: string): Cell {
  return flow.attributes.derived(owner, name, () =>
    flow.solver.map(flow.attribute(owner, name), (method) =>
      method.is === "function" ? returnedByAny(flow, method) : opaquePart(flow, method),
    ),
  );
}

export function returnedByAny(flow: Evaluator, { definition, overrides }: FunctionValue): Cell {
  return overrides.length === 0
    ? flow.returned(definition)
    : flow.solver.union([definition, ...overrides].map((each) => flow.returned(each)));
}

/** An instance that leaves a special method to the built-in collection that it extends is that collection. */
export function asCollection(flow: Evaluator, value: Value, method: string): Value {
  if (value.is === "foreign") return value.behaviour?.contents ?? value;
  return (value.is === "instance" && flow.backing.behind(value.of, method)) || value;
}

/** A part of something that is not followed is not followed either. */
function opaquePart(flow: Evaluator, value: Value): Outcome {
  if (value.is === "unknown") return value.origin ? flow.values.unknown("untraced-value") : value;
  if (value.is !== "foreign") return NOTHING;
  return value.name === TEXT ? value : flow.values.foreign(ANY_FOREIGN);
}

export function elementsOf(flow: Evaluator, iterable: Cell, isIterator = false): Cell {
  return flow.solver.map(iterable, (given) => {
    const value = asCollection(flow, given, "__iter__");
    if (value.is === "container") return value.type === "dict" ? value.keys : value.items;
    if (value.is === "class" && value.of.isEnum) return flow.values.ofClass("instance", value.of, value.exact);
    if (value.is !== "instance") return opaquePart(flow, value);
    const has = (name: string): boolean => flow.hierarchy.find(value.of.order, name).owner !== null;
    if (isIterator) return resultOfSpecial(flow, value, has("__anext__") ? "__anext__" : "__next__");
    return flow.attributes.derived(value, "elements", () =>
      elementsOf(flow, resultOfSpecial(flow, value, has("__aiter__") ? "__aiter__" : "__iter__"), true),
    );
  });
}

export function unpacked(flow: Evaluator, whole: Cell, position: number): Cell {
  const key = String(position);
  return flow.solver.map(whole, (given) => {
    const value = (given.is === "foreign" && given.behaviour?.contents) || given;
    if (value.is === "container") return value.type === "dict" ? value.keys : value.read(key);
    if (value.is !== "instance") return opaquePart(flow, value);
    return flow.attributes.derived(value, key, () => {
      const name = fieldsOf(flow.names, value.of)?.[position];
      return name === undefined ? elementsOf(flow, asCell(value)) : flow.attribute(value, name);
    });
  });
}

/** Code that is picked from a table by a computed key is chosen at run time, however few entries are seen. */
export function readFromTable(flow: Evaluator, table: Container, key: string | null): Cell {
  if (key !== null) return table.read(key);
  return flow.attributes.derived(table, "any key", () =>
    flow.solver.map(table.items, (value) =>
      isCode(value) ? fixedCell([value, flow.values.unknown("table-lookup")]) : value,
    ),
  );
}

function isCode(value: Value): boolean {
  const { is } = value;
  return is === "function" || is === "module" || is === "lambda" || is === "partial" || (is === "class" && value.exact);
}

/** Slicing or joining a tuple moves its items, so no position is certain afterwards. */
function shifted(value: Value): Value {
  return value.is === "container" && value.type === "tuple" ? value.unordered() : value;
}

export function sliced(flow: Evaluator, whole: Cell): Cell {
  return flow.solver.map(whole, shifted);
}

const OPERATOR_METHODS: Readonly<Record<string, string>> = {
  "+": "__add__",
  "-": "__sub__",
  "*": "__mul__",
  "/": "__truediv__",
  "//": "__floordiv__",
  "%": "__mod__",
  "**": "__pow__",
  "@": "__matmul__",
  "<<": "__lshift__",
  ">>": "__rshift__",
  "^": "__xor__",
  "|": "__or__",
  "&": "__and__",
};

/** Joined containers hold the items of each; text stays text, and a path stays a path. */
export function operated(flow: Evaluator, file: SourceFile, operator: string, operands: readonly ExprId[]): Cell {
  const { solver } = flow;
  if (operator === "and") return flow.cellOf(file, row(operands, operands.length - 1));
  if (operator === "await") return awaited(flow, flow.cellOf(file, row(operands, 0)));
  const method = OPERATOR_METHODS[operator];
  if (method === undefined) return NOTHING;
  const joined = operator === "+" || operator === "|" ? operands : operands.slice(0, 1);
  return solver.map(solver.union(joined.map((operand) => flow.cellOf(file, operand))), (value) => {
    if (value.is === "container" || value.is === "foreign") return shifted(value);
    return value.is === "instance" ? resultOfSpecial(flow, value, method) : opaquePart(flow, value);
  });
}

export function itemOf(flow: Evaluator, owner: Cell, key: string | null): Cell {
  return flow.solver.map(owner, (given) => {
    const value = asCollection(flow, given, "__getitem__");
    if (value.is === "container") return readFromTable(flow, value, key);
    if (value.is === "instance") return resultOfSpecial(flow, value, "__getitem__");
    if (value.is !== "class") return opaquePart(flow, value);
    return value.of.isEnum ? flow.values.ofClass("instance", value.of, value.exact) : value;
  });
}

/** A coroutine already stands for its result, so only a task or a future changes. */
export function awaited(flow: Evaluator, awaitable: Cell): Cell {
  return flow.solver.map(awaitable, (value) => (value.is === "foreign" && value.behaviour?.awaited) || value);
}

export function entered(flow: Evaluator, manager: Cell): Cell {
  const { solver } = flow;
  return solver.map(manager, (value) => {
    if (value.is === "context") return value.result;
    if (value.is !== "instance") return value.is === "foreign" || value.is === "unknown" ? value : NOTHING;
    const names = ["__enter__", "__aenter__"].filter((name) => flow.hierarchy.find(value.of.order, name).owner);
    if (names.length === 0) return value;
    // `return self` gives the manager itself, which may be of a narrower class.
    return solver.map(solver.union(names.map((name) => resultOfSpecial(flow, value, name))), (result) =>
      result.is === "instance" && !result.exact && value.of.extends(result.of) ? value : result,
    );
  });
}
