/** The whole product as one reach, in which the primary entries stand nearest and unused code farthest. */

import { type Definition, isFunction } from "../../python/link/source-file.js";
import type { Entries } from "../entries/choose.js";
import { ANY_EDGE } from "../graph/indexed-graph.js";
import type { Reach, Root } from "../graph/reach.js";
import type { Project } from "../project.js";
import type { Proofs } from "../roles/roles.js";

const REGISTERED = 0.65;
const SIDE_ENTRY = 0.45;
const SIDE_GUARD = 0.2;
const UNCALLED = 0.15;

export function prominence(project: Project, proofs: Proofs, { all, primary }: Entries): Reach {
  const sizes = primary.map(({ starts }) => project.reach(starts, ANY_EDGE).size);
  const widest = Math.max(...sizes);
  const scaled = (roots: readonly Root[], factor: number): Root[] =>
    roots.map(({ unit, closeness }) => ({ unit, closeness: closeness * factor }));
  const units = project.product.flatMap((file) => file.definitions);
  const storedOrRun = proofs.withRoles(["persistence", "entry"]);
  const isCalledByFramework = (unit: Definition): boolean =>
    project.registrations.of(unit).length > 0 ||
    ((unit.scope.kind === "class" || unit.scope.name === "handle") && storedOrRun(unit).length > 0);
  const isUncalled = (unit: Definition): boolean => isFunction(unit) && project.code.of(unit).callers.length === 0;
  const roots = [
    ...primary.flatMap(({ starts }, index) => scaled(starts, ((sizes[index] ?? 0) / widest) ** 0.25)),
    ...all
      .filter((entry) => !primary.includes(entry))
      .flatMap(({ starts, form }) => scaled(starts, form === "main-guard" ? SIDE_GUARD : SIDE_ENTRY)),
    ...units.filter(isCalledByFramework).map((unit) => ({ unit, closeness: REGISTERED })),
    ...units.filter(isUncalled).map((unit) => ({ unit, closeness: UNCALLED })),
  ];
  return project.reach(roots, ANY_EDGE);
}
