/** Objects that have no attributes but those that the project gives them. */

import { getOrCreate, words } from "../../contract/collections.js";
import type { Names } from "../link/names.js";
import { Cell } from "./cells.js";
import type { Invocation, LibraryRule } from "./invocation.js";
import type { Foreign } from "./values.js";

const NAMESPACES = words("threading.local types.SimpleNamespace");

export function namespaceRule(name: string, names: Names): LibraryRule | undefined {
  return NAMESPACES.has(names.standard(name)) ? (it) => madeNamespace(name, it) : undefined;
}

function madeNamespace(name: string, { flow, file, call }: Invocation): Foreign | undefined {
  if (call.args.length > 0 || call.keywords.some(([key]) => key === "")) return undefined;
  const slot = slots();
  for (const [key, value] of call.keywords) flow.solver.flow(flow.cellOf(file, value), slot(key));
  const attribute = (key: string): Cell | undefined => (key.startsWith("__") ? undefined : slot(key));
  return { is: "foreign", name: `${name}()`, behaviour: { attribute, slot } };
}

/** A namespace that a library makes itself, and the project imports. */
export function sharedNamespace(name: string, methods: readonly string[]): Foreign {
  const slot = slots();
  const attribute = (key: string): Cell | undefined => (methods.includes(key) ? undefined : slot(key));
  return { is: "foreign", name, behaviour: { attribute, slot } };
}

function slots(): (name: string) => Cell {
  const cells = new Map<string, Cell>();
  return (name) => getOrCreate(cells, name, () => new Cell());
}
