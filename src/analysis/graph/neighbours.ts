/** Links and edges by the ids of their units. */

import type { Level, RelationKind, UnknownReason } from "../../contract/vocabulary.js";
import type { Link } from "../../model/calls.js";
import type { Unit } from "../../model/units.js";
import type { Edge } from "./call-graph.js";

export interface Neighbour {
  unit: string;
  kind: RelationKind;
  level: Level;
  /** The unit in which the call is written, and the line there. */
  writtenIn: string;
  line: number;
}

export interface UnknownCall {
  call: string;
  line: number;
  reason: UnknownReason;
  candidates: string[];
}

/** A way in which control may pass from one unit to another. */
export interface Step {
  from: string;
  to: string;
  kind: RelationKind;
  /** `unknown`: `to` is only a candidate. */
  trust: "proven" | "declared" | "unknown";
}

export function neighbour(other: Unit, { kind, level, home, at }: Link): Neighbour {
  return { unit: other.id, kind, level, writtenIn: home.id, line: home.file.lineAt(at) };
}

export function stepOf(edge: Edge): Step {
  const [from, to] = [edge.from.id, edge.to.id];
  if (edge.is !== "proven") return { from, to, kind: "call", trust: "unknown" };
  return { from, to, kind: edge.link.kind, trust: edge.link.level === "declared" ? "declared" : "proven" };
}
