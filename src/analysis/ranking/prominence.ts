/** The whole product as one reach, in which the primary entries stand nearest and unused code farthest. */

import type { Root } from "../../model/entries.js";
import { isFunction, type Unit } from "../../model/units.js";
import type { Entries } from "../entries/primary.js";
import type { CallGraph } from "../graph/call-graph.js";
import { ANY_EDGE } from "../graph/indexed-graph.js";
import type { Reach, Walks } from "../graph/reach.js";
import type { Roles } from "../roles/roles.js";

const REGISTERED = 0.65;
const SIDE_ENTRY = 0.45;
const SIDE_GUARD = 0.2;
const UNCALLED = 0.15;

export function prominence({ project, semantics }: CallGraph, walks: Walks, roles: Roles, entries: Entries): Reach {
  const { all, primary } = entries;
  const sizes = primary.map(({ starts }) => walks.from(starts, ANY_EDGE).size);
  const widest = Math.max(...sizes);
  const scaled = (roots: readonly Root[], factor: number): Root[] =>
    roots.map(({ unit, closeness }) => ({ unit, closeness: closeness * factor }));
  const units = project.product.flatMap((file) => file.definitions);
  const storedOrRun = roles.withRoles(["persistence", "entry"]);
  // Frameworks make the classes of models, and `handle` is their usual name for the method that they call.
  const isCalledByFramework = (unit: Unit): boolean =>
    roles.isRegistered(unit) || ((unit.kind === "class" || unit.name === "handle") && storedOrRun(unit).length > 0);
  const isUncalled = (unit: Unit): boolean => isFunction(unit) && semantics.links.writtenTo(unit).length === 0;
  const roots = [
    ...primary.flatMap(({ starts }, index) => scaled(starts, ((sizes[index] ?? 0) / widest) ** 0.25)),
    ...all
      .filter((entry) => !primary.includes(entry))
      .flatMap(({ starts, form }) =>
        scaled(starts, form === "main-guard" || form === "top-level" ? SIDE_GUARD : SIDE_ENTRY),
      ),
    ...units.filter(isCalledByFramework).map((unit) => ({ unit, closeness: REGISTERED })),
    ...units.filter(isUncalled).map((unit) => ({ unit, closeness: UNCALLED })),
  ];
  return walks.from(roots, ANY_EDGE);
}
