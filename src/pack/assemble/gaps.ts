/** Where an excerpt leaves out statements that do something. */

import type { Line, UnitBody } from "../../analysis/quoting/lines.js";
import type { SourceRow } from "../../contract/pack.js";
import type { Selection } from "./selection.js";
import { guardsOver } from "./selection.js";

export type Gaps = Pick<SourceRow, "gap" | "goesOn">;

/** A clause of which only the first line is shown needs no entry: a renderer ends that line with a mark. */
export function gapsIn(
  { lines, whole }: UnitBody,
  shown: readonly Line[],
  sealed?: Selection["sealedGaps"],
): Map<Line, Gaps> {
  const isShown = new Set(shown);
  const filled = new Set(shown.map(({ guard }) => guard));
  const gaps = new Map<Line, Gaps>();
  let last: Line | undefined;
  let isLeftOut = false;
  for (const line of lines) {
    if (isShown.has(line)) {
      if (isLeftOut) gaps.set(line, { gap: line.opens?.after.length ? "clause" : "siblings" });
      [last, isLeftOut] = [line, false];
    } else if (line.works) {
      const open = last?.opens;
      isLeftOut ||= !(open && !filled.has(open) && guardsOver(line).includes(open));
    }
  }
  // A class or a module is only ever sampled, so that a new field or route between its lines leaves the pack true.
  for (const line of whole
    ? []
    : shown.filter(({ id, guard, opens }) => !guard && !opens?.after.length && sealed?.has(id))) {
    const gap = sealed?.get(line.id);
    gaps.set(line, gap ? { gap } : {});
  }
  if (last && (isLeftOut || !whole)) gaps.set(last, { ...gaps.get(last), goesOn: true });
  return gaps;
}
