import { sum } from "../../contract/collections.js";
import type { Body } from "./needs.js";

/** Each body is charged once, and one that lies inside another selected body is free. */
export function bodyCost(bodies: Iterable<Body>): number {
  const selected = new Map<string, Body>();
  for (const body of bodies) selected.set(body.id, body);
  return sum(selected.values(), (body) => (liesInside(body, selected) ? 0 : body.bytes));
}

export function liesInside(body: Body, ids: { has(id: string): boolean }): boolean {
  return body.within.some((id) => id !== body.id && ids.has(id));
}
