import { shortName } from "../../../contract/ids.js";
import { visible } from "../../../contract/masking.js";
import type { Core, ObligationRow, UnknownRow } from "../../../contract/pack.js";
import type { UnknownReason } from "../../../contract/vocabulary.js";
import { code, shortIds } from "../common/markdown.js";
import { callKey, distinctCalls, unknownCallsOn } from "../common/unknown-calls.js";

const MOST_CANDIDATES = 3;

/** The reasons that are the program's own design, and so tell a reader something. */
const BY_DESIGN: Partial<Record<UnknownReason, string>> = {
  "table-lookup": "looked up in a table",
  "computed-name": "by a computed name",
  "imported-by-name": "from code imported by name",
  "skipped-file": "in a file that was skipped",
};

export function openObligations({ obligations }: Core): ObligationRow[] {
  return obligations.filter(({ required, state }) => required && (state === "unmet" || state === "unknown"));
}

export function renderNotKnown(core: Core): string[] {
  const open = openObligations(core);
  const unknownCalls = open.map((row) => unknownCallsOn(row, core)[0]);
  const told = new Set(unknownCalls.flatMap((unknownCall) => (unknownCall ? callKey(unknownCall) : [])));
  const choosing = core.roles
    .filter(({ role, weight }) => (role === "dispatch" || role === "assembly") && weight > 1)
    .flatMap(({ sources }) => sources);
  const others = core.unknowns.filter((row) => !told.has(callKey(row)));
  const telling = distinctCalls(
    others.filter(
      ({ reason, source }) => reason in BY_DESIGN && (choosing.includes(source) || reason === "skipped-file"),
    ),
    core.unknowns,
  );
  const ruledOut = core.obligations.some(({ kind, state }) => kind === "persistence" && state === "not-applicable");
  const lines = [
    ...(ruledOut
      ? ["- No write was found in the code that the entries reach. What dependencies write is not read."]
      : []),
    ...open.map((row, index) => `- ${row.kind} (${row.state}): ${visible(row.note)}.${leads(unknownCalls[index])}`),
    ...telling.map(
      (row) => `- ${code(shortName(row.from))} calls ${code(row.call)}, ${BY_DESIGN[row.reason]}.${leads(row)}`,
    ),
    ...(new Set(others.map(callKey)).size > telling.length
      ? ["- Some other quoted calls have no proved target; pack.json lists them under `unknowns`."]
      : []),
  ];
  return [...new Set(lines)];
}

function leads(unknown: UnknownRow | undefined): string {
  const candidates = unknown?.candidates ?? [];
  const more = candidates.length - MOST_CANDIDATES;
  if (candidates.length === 0) return "";
  return ` Candidates: ${code(shortIds(candidates.slice(0, MOST_CANDIDATES)).join(", "))}${more > 0 ? ` and ${more} more` : ""}`;
}
