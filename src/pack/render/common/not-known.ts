/** The parts of "Not known" that renderers 1 and 2 word alike. Sealed packs hold these words. */
import type { Core, ObligationRow, UnknownRow } from "../../../contract/pack.js";
import type { UnknownReason } from "../../../contract/vocabulary.js";
import { code, shortIds } from "./markdown.js";

const MOST_CANDIDATES = 3;

/** The reasons that are the program's own design, and so tell a reader something. */
export const BY_DESIGN: Partial<Record<UnknownReason, string>> = {
  "table-lookup": "looked up in a table",
  "computed-name": "by a computed name",
  "imported-by-name": "from code imported by name",
  "skipped-file": "in a file that was skipped",
};

export function openObligations({ obligations }: Core): ObligationRow[] {
  return obligations.filter(({ required, state }) => required && (state === "unmet" || state === "unknown"));
}

export function candidatesOf(unknown: UnknownRow | undefined): string {
  const candidates = unknown?.candidates ?? [];
  const more = candidates.length - MOST_CANDIDATES;
  if (candidates.length === 0) return "";
  return ` Candidates: ${code(shortIds(candidates.slice(0, MOST_CANDIDATES)).join(", "))}${more > 0 ? ` and ${more} more` : ""}`;
}
