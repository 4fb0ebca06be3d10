/** What a pack chooses. Every other row follows from this and from the source. */

import type { Evidence } from "../../analysis/obligations/evidence-builder.js";
import type { Guard, Line, UnitBody } from "../../analysis/quoting/lines.js";
import { present } from "../../contract/collections.js";
import type { BlockRow, FactRow, ObligationRow, OutlineRow, SourceRow } from "../../contract/pack.js";
import { placeRequired } from "../select/lanes.js";
import type { BriefSelection } from "./brief.js";

export interface Selection {
  obligations: readonly ObligationRow[];
  /** In reading order. */
  blocks: readonly BlockRow[];
  /** Line ids. */
  quoted: ReadonlySet<string>;
  /** The ids of the entries that are listed without being primary. */
  entries: readonly string[];
  outline: readonly OutlineRow[];
  brief: BriefSelection;
  /** By line, for a selection that was read from a pack. */
  sealedGaps?: ReadonlyMap<string, SourceRow["gap"]>;
  facts: readonly FactRow[];
}

/** The smallest selection that shows this evidence. */
export function selectionFor(evidence: readonly Evidence[], facts: readonly FactRow[]): Selection {
  const citations = evidence.flatMap((each) => each.citations);
  // Two requirements that cite one block both claim what it acquires.
  const obligations = new Map(evidence.flatMap((each) => each.obligations.map((row) => [row.id, row] as const)));
  return {
    obligations: [...obligations.values()],
    blocks: placeRequired(citations),
    quoted: new Set(citations.flatMap(({ lines }) => lines.map(({ id }) => id))),
    entries: [],
    outline: [],
    brief: {},
    facts,
  };
}

export function quoting(selection: Selection, lines: readonly { id: string }[]): Selection {
  return { ...selection, quoted: new Set([...selection.quoted, ...lines.map(({ id }) => id)]) };
}

/** The lines, and every clause's first line and other line without which one of them would mislead. In source order. */
export function withConditions(body: UnitBody, lines: Iterable<Line>): Line[] {
  const shown = new Set(lines);
  for (const { guard, opens, needs } of shown) {
    for (const line of needs) shown.add(line);
    for (const needed of [...(guard ? [guard] : []), ...(opens?.after ?? [])]) shown.add(headerOf(body, needed));
  }
  return [...shown].sort((a, b) => a.start - b.start);
}

export function shownLines(body: UnitBody, quoted: ReadonlySet<string>): Line[] {
  const lines = body.lines.filter(({ id }) => quoted.has(id));
  return withConditions(body, lines);
}

/** The guards over a line, outermost first. */
export function guardsOver(line: Line): Guard[] {
  const guards: Guard[] = [];
  for (let guard = line.guard; guard; guard = guard.parent) guards.unshift(guard);
  return guards;
}

const headers = new WeakMap<UnitBody, Map<Guard | null, Line>>();

function headerOf(body: UnitBody, guard: Guard): Line {
  const known = headers.get(body) ?? new Map(body.lines.map((line) => [line.opens, line]));
  headers.set(body, known);
  return present(known.get(guard), `first line of ${guard.id}`);
}
