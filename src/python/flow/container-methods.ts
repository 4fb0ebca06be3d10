/** The methods of lists, sets and dicts that put items in or take them out. */

import { NONE } from "../facts/model.js";
import { asCell, type Cell, NOTHING, type Outcome } from "./cells.js";
import type { Container } from "./containers.js";
import type { Evaluator } from "./evaluator.js";
import { arg, type Invocation, named, spreadOut } from "./invocation.js";
import { asCollection, elementsOf, literalKey, readFromTable, unpacked } from "./protocols.js";
import type { Value } from "./values.js";

export function tupleOf(flow: Evaluator, parts: Cell[]): Container {
  const tuple = flow.container("tuple");
  parts.forEach((part, position) => {
    flow.solver.flow(part, tuple.slot(String(position)));
  });
  return tuple;
}

export function mergeInto(flow: Evaluator, dict: Container, other: Cell): void {
  flow.solver.flow(other, (given) => {
    const value = asCollection(flow, given, "__getitem__");
    if (value.is !== "container") flow.solver.add(dict.slot(null), flow.values.unknown("untraced-value"));
    else if (value.type === "dict") {
      flow.solver.flow(value.keys, dict.keys);
      value.copyInto(dict, (key) => key);
    } else {
      flow.solver.flow(unpacked(flow, value.items, 0), dict.keys);
      flow.solver.flow(unpacked(flow, value.items, 1), dict.slot(null));
    }
  });
}

export function update(dict: Container, { flow, file, call }: Invocation): void {
  mergeInto(flow, dict, flow.cellOf(file, call.args[0] ?? NONE));
  for (const [key, value] of call.keywords) {
    if (key === "") mergeInto(flow, dict, flow.cellOf(file, value));
    else flow.solver.flow(flow.cellOf(file, value), dict.slot(key));
  }
}

export function callContainerMethod(container: Container, name: string, it: Invocation): Outcome {
  const { flow, file, call } = it;
  const { solver } = flow;
  const key = container.type === "dict" ? literalKey(file, call.args[0]) : null;
  switch (name) {
    case "append":
    case "appendleft":
    case "add":
    case "insert":
      solver.flow(arg(it, name === "insert" ? 1 : 0), container.slot(null));
      return NOTHING;
    case "sort":
      flow.calls.apply(named(it, "key"), [container.items]);
      return NOTHING;
    case "__setitem__":
    case "setdefault":
      solver.flow(arg(it, 0), container.keys);
      solver.flow(arg(it, 1), container.slot(key));
      return name === "setdefault" ? readFromTable(flow, container, key) : NOTHING;
    case "__init__":
    case "extend":
    case "extendleft":
    case "update":
      if (container.type === "dict") update(container, it);
      else solver.flow(elementsOf(flow, spreadOut(it)), container.slot(null));
      return NOTHING;
    case "__getitem__":
    case "get":
    case "pop":
    case "popleft":
      return solver.either(readFromTable(flow, container, key), arg(it, 1));
    case "__iter__":
    case "copy":
    case "difference":
    case "intersection":
      return container;
    case "union":
      return solver.either(asCell(container), spreadOut(it));
    default:
      return viewOf(flow, container, name);
  }
}

const VIEWS = new Map<string, (flow: Evaluator, dict: Container) => Value>([
  ["popitem", (flow, { keys, items }) => tupleOf(flow, [keys, items])],
  ["values", (flow, { items }) => flow.container("list", items)],
  ["keys", (flow, { keys }) => flow.container("list", keys)],
  ["items", (flow, { keys, items }) => flow.container("list", asCell(tupleOf(flow, [keys, items])))],
]);

function viewOf(flow: Evaluator, container: Container, method: string): Cell {
  const make = VIEWS.get(method.startsWith("iter") ? method.slice("iter".length) : method);
  return make ? flow.attributes.derived(container, method, () => asCell(make(flow, container))) : NOTHING;
}
