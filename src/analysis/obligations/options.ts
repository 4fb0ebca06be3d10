import type { Evidence } from "./evidence-builder.js";

/**
 * Keeps the options that leave the requirement's own obligations as the best one does, the sealed one first. So neither
 * a budget nor a forged path can choose a better status. Ownership is left out: it follows from the blocks.
 */
export function sameStateAsBest(options: readonly (Evidence | null)[], sealed: Evidence | null): Evidence[] {
  const found = options.filter((option) => option !== null);
  const [best] = found;
  return best ? [...(sealed ? [sealed] : []), ...found].filter((option) => outcomeOf(option) === outcomeOf(best)) : [];
}

function outcomeOf({ obligations }: Evidence): string {
  const own = obligations.filter(({ kind }) => kind !== "ownership");
  return own.map(({ id, state }) => `${id} ${state}`).join("\n");
}
