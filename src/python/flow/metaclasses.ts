/** A metaclass's instances are the classes that name it, and its members are theirs. */
import type { ClassInfo } from "../link/hierarchy.js";
import { type Cell, fixedCell, NOTHING } from "./cells.js";
import type { Evaluator } from "./evaluator.js";

export function classesMadeBy(flow: Evaluator, metaclass: ClassInfo): Cell {
  return fixedCell(metaclass.made.map((info) => flow.values.ofClass("class", info, false)));
}

export function metaclassMember(flow: Evaluator, { metaclass }: ClassInfo, name: string): Cell {
  if (!metaclass || !flow.hierarchy.find(metaclass.order, name).owner) return NOTHING;
  return flow.attribute(flow.values.ofClass("instance", metaclass, true), name);
}
