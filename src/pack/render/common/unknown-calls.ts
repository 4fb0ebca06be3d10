/** A call may be written several times in one unit. To a reader, and to a declaration, those are one call. */
import { groupBy } from "../../../contract/collections.js";
import { sortedDistinct } from "../../../contract/order.js";
import type { Core, ObligationRow, UnknownRow } from "../../../contract/pack.js";

export function callKey({ from, call }: UnknownRow): string {
  return `${from}\n${call}`;
}

/** The first of `rows` for each call, with the candidates that `all` has for that call in any of its places. */
export function distinctCalls(rows: readonly UnknownRow[], all: readonly UnknownRow[]): UnknownRow[] {
  const places = groupBy(all, callKey);
  return [...groupBy(rows, callKey)].flatMap(([key, [first]]) => {
    const candidates = sortedDistinct(places.get(key)?.flatMap((row) => row.candidates) ?? []);
    return first ? [{ ...first, candidates }] : [];
  });
}

/** The unknown calls on an obligation's path, in its order. */
export function unknownCallsOn({ steps }: ObligationRow, { unknowns }: Core): UnknownRow[] {
  return distinctCalls(
    steps.flatMap((step) => unknowns.filter(({ id }) => id === step)),
    unknowns,
  );
}
