import { sortedBy } from "../../contract/order.js";
import type { Entry } from "../../model/entries.js";
import type { Unit } from "../../model/units.js";
import type { CallGraph } from "../graph/call-graph.js";
import type { Reach } from "../graph/reach.js";

/** The way to a unit from an entry, as the place of each call in its caller, sorts into the order of a walk. */
export function inReadingOrder(
  units: readonly Unit[],
  primary: readonly Entry[],
  reach: Reach,
  graph: CallGraph,
): Unit[] {
  const starts = primary.flatMap((entry) => entry.starts.map(({ unit }) => unit));
  const place = (index: number): string => String(index).padStart(6, "0");
  return sortedBy(units, (unit) => {
    const path = reach.pathTo(unit);
    const root = starts.indexOf(path[0] as Unit);
    const calls = path.slice(1).map((to, index) => graph.from(path[index] as Unit).findIndex((edge) => edge.to === to));
    return [root < 0 ? `~${path[0]?.id} ` : place(root), ...calls.map(place)].join("");
  });
}
