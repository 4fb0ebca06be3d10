import { shortName } from "../../../contract/ids.js";
import { visible } from "../../../contract/masking.js";
import type { Core } from "../../../contract/pack.js";
import { code } from "../common/markdown.js";
import { BY_DESIGN, candidatesOf, openObligations } from "../common/not-known.js";
import { callKey, distinctCalls, unknownCallsOn } from "../common/unknown-calls.js";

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
    ...open.map(
      (row, index) => `- ${row.kind} (${row.state}): ${visible(row.note)}.${candidatesOf(unknownCalls[index])}`,
    ),
    ...telling.map(
      (row) => `- ${code(shortName(row.from))} calls ${code(row.call)}, ${BY_DESIGN[row.reason]}.${candidatesOf(row)}`,
    ),
    ...(new Set(others.map(callKey)).size > telling.length
      ? ["- Some other quoted calls have no proved target; pack.json lists them under `unknowns`."]
      : []),
  ];
  return [...new Set(lines)];
}
