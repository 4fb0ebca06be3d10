/** A pack from older rules answers for the rows that it has, and not for what today's rules would add. */

import type { Knowledge } from "../../analysis/knowledge.js";
import type { Core, EntryRow, FactRow } from "../../contract/pack.js";
import { rowsById, TABLE_NAMES } from "../../contract/rows.js";
import type { Effect } from "../../model/effects.js";
import type { Selection } from "../assemble/selection.js";
import { lineFor } from "../compare/block-changes.js";
import type { CoreSizer } from "../compile/sizer.js";

/** Which entries are primary is a choice, and a phrase that says less than today's is still true. */
export function underOlderRules(sealed: Core, today: Knowledge): Knowledge {
  const isListedToday = (row: EntryRow): boolean =>
    today.entries.some(({ id, primary }) => id === row.id && primary === row.primary);
  const primary = sealed.entries.filter((row) => row.primary).map(({ id }) => id);
  const said = new Set(sealed.roles.map(({ unit, says }) => `${unit} ${says}`));
  return today.asSealed(sealed.entries.every(isListedToday) ? null : primary, (phraseOf) => (effect, unit) => {
    const phrases = looserForms(effect).map((each) => phraseOf(each, unit));
    return phrases.find((phrase) => said.has(`${unit.id} ${phrase}`)) ?? phraseOf(effect, unit);
  });
}

/** Rules 1 said "for each item" of any call in a `for`, and "conditionally" only of a branch. */
function looserForms(effect: Effect): Effect[] {
  if (effect.kind === "loop" && (effect.action === "while" || effect.action === "once"))
    return [{ ...effect, action: "each" }];
  const { released: _, ...unreleased } = effect;
  return [effect, unreleased].flatMap((each) => [
    each,
    ...(each.via ? [{ ...each, via: { ...each.via, isConditional: false } }] : []),
  ]);
}

/**
 * Today's form of the sealed rows alone. It is derived from the sealed blocks and lines, because what today's rules
 * require besides would change the owners, spans and lanes of rows that are still true.
 */
export function deriveSealedRows(sealed: Core, current: Selection, facts: readonly FactRow[], sizer: CoreSizer): Core {
  const { knowledge } = sizer;
  const blocks = sealed.blocks.filter(({ unit }) => knowledge.unit(unit));
  const lines = sealed.sources.map((row) => knowledge.unit(row.unit) && lineFor(row, knowledge.body(row.unit)));
  const quoted = new Set(lines.flatMap((line) => line?.id ?? []));
  const obligations = current.obligations.filter(({ id }) => sealed.obligations.some((row) => row.id === id));
  // Today's required part may leave less room for facts than the sealed one did.
  const kept = facts.filter((fact) => current.facts.includes(fact) || sealed.facts.some(({ id }) => id === fact.id));
  const derived = sizer.core({ ...current, obligations, blocks, quoted, facts: kept });
  // No rule adds a fact, so a new one is a change under any version.
  const trimmed = TABLE_NAMES.filter((name) => name !== "facts").map((name) => {
    const rows = rowsById(name, derived);
    const sealedFields = [...rowsById(name, sealed)].flatMap(([id, before]) => {
      const row = rows.get(id);
      return row ? Object.fromEntries(Object.entries(row).filter(([field]) => field in before)) : [];
    });
    return [name, sealedFields];
  });
  const core: Core = { ...derived, ...Object.fromEntries(trimmed) };
  // A candidate that today's rules add makes no sealed one false.
  const before = new Map(sealed.unknowns.map(({ id, candidates }) => [id, candidates]));
  const unknowns = core.unknowns.map((row) => ({
    ...row,
    candidates: row.candidates.filter((unit) => before.get(row.id)?.includes(unit)),
  }));
  // A weight only orders the phrases of a heading.
  const weights = new Map(sealed.roles.map(({ id, weight }) => [id, weight]));
  const roles = core.roles.map((row) => ({ ...row, weight: weights.get(row.id) ?? row.weight }));
  return { ...core, unknowns, roles };
}
