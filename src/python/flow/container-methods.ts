/** The methods of lists, sets and dicts that put items in or take them out. */
import { keywordIn, NONE } from "../facts/model.js";
import { type Cell, fixedCell } from "./cells.js";
import type { Container } from "./containers.js";
import type { Evaluator } from "./evaluator.js";
import { type Invocation, spreadOut } from "./invocation.js";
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

export function callContainerMethod(container: Container, name: string, invocation: Invocation): void {
  const { flow, file, call, out } = invocation;
  const { solver } = flow;
  const arg = (index: number): Cell => flow.cellOf(file, call.args[index] ?? NONE);
  const key = container.type === "dict" ? literalKey(file, call.args[0]) : null;
  const view = (make: () => Value): void =>
    solver.flow(
      flow.attributes.derived(container, name, () => fixedCell(make())),
      out,
    );
  switch (name) {
    case "append":
    case "appendleft":
    case "add":
    case "insert":
      solver.flow(arg(name === "insert" ? 1 : 0), container.slot(null));
      break;
    case "sort":
      flow.calls.apply(flow.cellOf(file, keywordIn(call, "key") ?? NONE), [container.items]);
      break;
    case "popitem":
      view(() => tupleOf(flow, [container.keys, container.items]));
      break;
    case "__setitem__":
      solver.flow(arg(0), container.keys);
      solver.flow(arg(1), container.slot(key));
      break;
    case "__iter__":
      solver.add(out, container);
      break;
    case "__init__":
    case "extend":
    case "extendleft":
    case "update":
      if (container.type === "dict") update(container, invocation);
      else solver.flow(elementsOf(flow, spreadOut(invocation)), container.slot(null));
      break;
    case "setdefault":
      solver.flow(arg(0), container.keys);
      solver.flow(arg(1), container.slot(key));
      readFromTable(flow, container.read(key), key, out);
      break;
    case "__getitem__":
    case "get":
    case "pop":
    case "popleft":
      readFromTable(flow, container.read(key), key, out);
      solver.flow(arg(1), out);
      break;
    case "values":
    case "itervalues":
      view(() => flow.container("list", container.items));
      break;
    case "keys":
    case "iterkeys":
      view(() => flow.container("list", container.keys));
      break;
    case "items":
    case "iteritems":
      view(() => flow.container("list", fixedCell(tupleOf(flow, [container.keys, container.items]))));
      break;
    case "copy":
    case "difference":
    case "intersection":
      solver.add(out, container);
      break;
    case "union":
      solver.add(out, container);
      solver.flow(spreadOut(invocation), out);
      break;
  }
}
