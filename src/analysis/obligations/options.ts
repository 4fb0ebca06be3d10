import type { ObligationRow } from "../../contract/pack.js";
import type { Context, Evidence } from "./evidence-builder.js";

/**
 * A requirement's options. Evidence along a sealed path that leaves each obligation in its sealed state is the only
 * one: it is true, so no other is searched for, and no ranking has a say.
 */
export function optionsOf(sealed: Evidence | null, search: () => (Evidence | null)[], context: Context): Evidence[] {
  if (sealed && !context.searchesAlways && keepsStates(sealed, context)) return [sealed];
  const found = search().filter((option) => option !== null);
  const [best] = found;
  // All options give one outcome, so that no budget can choose a better status.
  return best ? [...(sealed ? [sealed] : []), ...found].filter((option) => outcomeOf(option) === outcomeOf(best)) : [];
}

export function keepsStates(evidence: Evidence | null, { sealed }: Context): boolean {
  return evidence !== null && ownObligations(evidence).every(({ id, state }) => sealed.get(id)?.state === state);
}

function outcomeOf(evidence: Evidence): string {
  return ownObligations(evidence)
    .map(({ id, state }) => `${id} ${state}`)
    .join("\n");
}

/** Ownership is left out: it follows from the blocks. */
function ownObligations({ obligations }: Evidence): ObligationRow[] {
  return obligations.filter(({ kind }) => kind !== "ownership");
}
