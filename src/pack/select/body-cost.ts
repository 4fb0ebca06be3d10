import { sum } from "../../contract/collections.js";
import type { BodyCharge } from "./needs.js";

/** Each body is charged once, and one that lies inside another selected body is free. */
export function bodyCost(bodies: Iterable<BodyCharge>): number {
  const selected = new Map<string, BodyCharge>();
  for (const body of bodies) selected.set(body.id, body);
  return sum(selected.values(), (body) => (liesInside(body, selected) ? 0 : body.bytes));
}

export function liesInside(body: BodyCharge, ids: { has(id: string): boolean }): boolean {
  return body.within.some((id) => id !== body.id && ids.has(id));
}
