/** Re-proves a sealed selection against today's source, changing as little as it can. */

import type { Knowledge } from "../../analysis/knowledge.js";
import type { Line } from "../../analysis/quoting/lines.js";
import type { BriefTable } from "../../contract/brief.js";
import { isSame } from "../../contract/digest.js";
import { bestFirst, sortedBy } from "../../contract/order.js";
import type { BlockRow, Core, Tables } from "../../contract/pack.js";
import { allTables, BRIEF_TABLES, fieldsOf, REGISTRY, rowsById } from "../../contract/rows.js";
import type { Row } from "../../contract/tables.js";
import { briefStillTrue } from "../assemble/brief.js";
import { quoting, type Selection } from "../assemble/selection.js";
import { lineFor } from "../compare/block-changes.js";
import { settingChanges, versionChanges } from "../compare/policy-changes.js";
import { addSuggestedBlocks, firstLines, withBlock } from "../compile/blocks.js";
import { addBrief } from "../compile/brief.js";
import { blocked, compile, failed, finish, type Inputs, type Outcome, policyOf } from "../compile/compile.js";
import { addLines } from "../compile/lines.js";
import { addOutline } from "../compile/outline.js";
import { type RequiredPart, selectEvidence } from "../compile/required.js";
import { CoreSizer } from "../compile/sizer.js";
import { laneFaults } from "../select/lanes.js";
import { stillTrue, withSealedChoices } from "../verify/verify.js";
import { describeChanges } from "./changes.js";
import { findMoves, type Moves, movedObligations } from "./moves.js";

export interface Recertified extends Outcome {
  /** The change in knowledge, a sentence each. */
  changes: string[];
}

/** A sealed block that still exists, under today's id. */
interface KeptBlock extends BlockRow {
  /** The lines that the block quoted and still has, best first. */
  lines: Line[];
  lostLines: boolean;
}

/** `sealed` need only have the shape of a core, as one taken from a merge conflict does. */
export function recertify(sealed: Core, inputs: Inputs): Recertified {
  const { knowledge } = inputs;
  if (knowledge.faults.length > 0) return { ...failed(knowledge.faults), changes: [] };
  const sizer = new CoreSizer(knowledge, policyOf(inputs));
  if (sealed.policy.renderer !== sizer.policy.renderer) {
    // What was chosen for one form is no guide to another.
    const outcome = compile(inputs);
    return { ...outcome, changes: outcome.sealed ? versionChanges(sealed.policy, sizer.policy) : [] };
  }
  const moves = findMoves(sealed, knowledge);
  // Other settings may leave more room, so the pack takes in as much as a new one would.
  const hasNewRoom = settingChanges(sealed.policy.settings, inputs.settings).length > 0;
  const select = (searches: boolean): ReturnType<typeof selectEvidence> =>
    selectEvidence(sizer, inputs, knowledge.requirements(movedObligations(sealed.obligations, moves), searches));
  let required = select(hasNewRoom);
  // The sealed paths may hold and yet no longer fit.
  if ("refusal" in required && !hasNewRoom) required = select(true);
  if ("refusal" in required) return { ...blocked(required.refusal), changes: [] };

  const same = withSealedChoices(required.selection, sealed, knowledge);
  const outcome =
    !hasNewRoom && keepsAll(same, sealed, sizer)
      ? finish(
          same,
          sealed.blocks.map(({ unit }) => unit),
          sizer,
        )
      : mend(required, sealed, moves, hasNewRoom, sizer);
  const core = outcome.sealed?.pack.core;
  return { ...outcome, changes: core ? describeChanges(sealed, core, moves, knowledge) : [] };
}

/** Whether every sealed choice still stands, as after most edits. Then nothing has to be ranked. */
function keepsAll(selection: Selection, sealed: Core, sizer: CoreSizer): boolean {
  const choices = ({ blocks, sources, entries, outline }: Core): unknown => [
    sortedBy(blocks, ({ unit }) => unit),
    [sources, entries].map((rows) => rows.map(({ id }) => id)),
    outline,
  ];
  const core = sizer.core(selection);
  return (
    isSame(choices(core), choices(sealed)) &&
    dwindled(sealed, core).length === 0 &&
    laneFaults(core.blocks).length === 0 &&
    sizer.isWithinBudgets(core)
  );
}

function mend(required: RequiredPart, sealed: Core, moves: Moves, hasNewRoom: boolean, sizer: CoreSizer): Outcome {
  const { knowledge } = sizer;
  const keptBlocks = keptBlocksOf(sealed, moves, knowledge);
  const briefed = hasNewRoom ? addBrief(required.selection, sizer) : keepBrief(required.selection, sealed, sizer);
  const blocks = keepBlocks({ ...required, selection: briefed }, keptBlocks, sizer);
  const kept = keepLines(keepOutline(blocks, sealed, sizer), keptBlocks, sizer);
  const vacancies = hasNewRoom ? Infinity : sealed.blocks.length - kept.blocks.length;
  const { selection, importance } = addSuggestedBlocks({ ...required, selection: kept }, sizer, vacancies);
  const intact = new Set(keptBlocks.filter(({ lostLines }) => !lostLines && !hasNewRoom).map(({ unit }) => unit));
  const units = new Set(selection.blocks.map(({ unit }) => unit).filter((unit) => !intact.has(unit)));
  const full = addLines(selection, sizer, { importance, units, limit: sizer.limit });
  return finish(full, orderOf(full, keptBlocks, knowledge), sizer);
}

function keptBlocksOf(sealed: Core, moves: Moves, knowledge: Knowledge): KeptBlock[] {
  const units = new Set(sealed.blocks.map(({ unit }) => moves.get(unit) ?? unit));
  return sealed.blocks.flatMap((block) => {
    const unit = moves.get(block.unit) ?? block.unit;
    if (!knowledge.unit(unit)) return [];
    const body = knowledge.body(unit);
    const scores = knowledge.lineScores(unit, units);
    const own = sealed.sources.filter((row) => row.unit === block.unit);
    const needed = new Set([
      ...own.flatMap((row) => row.conditions),
      ...sealed.conditions.flatMap(({ after }) => after),
    ]);
    // A line that was there only as another's condition comes back with that one, or goes with it.
    const lines = own
      .filter(({ opens }) => opens === null || !needed.has(opens))
      .flatMap((row) => lineFor(row, body) ?? []);
    const lostLines = own.some((row) => !lineFor(row, body));
    return [{ ...block, unit, lines: bestFirst(lines, ({ id }) => scores.get(id) ?? 0), lostLines }];
  });
}

/** Keeps the most important blocks first, so that the least give way to what is newly required. */
function keepBlocks(
  { selection: start, schedule }: RequiredPart,
  keptBlocks: readonly KeptBlock[],
  sizer: CoreSizer,
): Selection {
  const { knowledge } = sizer;
  const units = keptBlocks.map(({ unit }) => unit);
  const importance = new Map(
    knowledge.suggest(units, start.brief.flows ?? [], () => "full").map((each) => [each.unit, each.importance]),
  );
  let selection = start;
  for (const { unit, purpose, lines } of bestFirst(keptBlocks, (each) => importance.get(each.unit) ?? 0)) {
    const purposes = bestFirst(knowledge.purposesOf(unit), (each) => (each === purpose ? 1 : 0));
    const first = lines.length > 0 ? lines.slice(0, 1) : firstLines(unit, selection, knowledge);
    selection = withBlock(selection, schedule, { unit, purposes, lines: first }, sizer) ?? selection;
  }
  return selection;
}

/** A table that has lost a row or an item is chosen again, so that it does not dwindle. */
function keepBrief(selection: Selection, sealed: Core, sizer: CoreSizer): Selection {
  const brief = briefStillTrue(sealed, sizer.knowledge);
  const lost = dwindled(sealed, allTables(brief));
  const lists = (brief.lists ?? []).filter(({ table }) => !lost.includes(table));
  const kept = { ...selection, brief: { ...brief, ...Object.fromEntries(lost.map((table) => [table, []])), lists } };
  return sizer.fits(kept) ? addBrief(kept, sizer, lost) : addBrief(selection, sizer);
}

/** The tables of the brief that no longer have all that was sealed. */
function dwindled(sealed: Core, current: Tables): BriefTable[] {
  return BRIEF_TABLES.filter((table) => {
    const rows = rowsById(table, current);
    const lists = table === "flows" ? ["steps"] : (REGISTRY[table].sampled ?? []);
    const sizes = (row: Row | undefined): unknown =>
      row && lists.map((field) => (fieldsOf(row)[field] as unknown[]).length);
    return sealed[table].some((row) => !isSame(sizes(row) ?? null, sizes(rows.get(row.id)) ?? null));
  });
}

/** An outline that has lost a name is drawn again, so that it does not dwindle. */
function keepOutline(selection: Selection, sealed: Core, sizer: CoreSizer): Selection {
  const entries = sealed.entries.map(({ id }) => id);
  const kept = { ...selection, entries, outline: stillTrue(sealed.outline, sizer.knowledge) };
  const isWhole =
    isSame(kept.outline, sealed.outline) &&
    entries.every((id) => sizer.knowledge.entries.some((entry) => entry.id === id));
  return isWhole && sizer.fits(kept) ? kept : addOutline(selection, sizer);
}

/** If the sealed lines no longer all fit, each block's last lines go first. */
function keepLines(selection: Selection, keptBlocks: readonly KeptBlock[], sizer: CoreSizer): Selection {
  const ranked = keptBlocks.flatMap(({ lines }) =>
    lines.map(({ id }, rank) => ({ id, lateness: rank / lines.length })),
  );
  const order = bestFirst(ranked, ({ lateness }) => -lateness);
  return sizer.longestFit(order.length, (count) => quoting(selection, order.slice(0, count)));
}

/** The sealed order, with each new block after the one that it follows in today's. */
function orderOf({ blocks }: Selection, keptBlocks: readonly KeptBlock[], knowledge: Knowledge): string[] {
  const current = knowledge.readingOrder(blocks.map(({ unit }) => unit));
  const order = [...new Set(keptBlocks.map(({ unit }) => unit))].filter((unit) => current.includes(unit));
  for (const [index, unit] of current.entries()) {
    if (!order.includes(unit)) order.splice(order.indexOf(current[index - 1] ?? "") + 1, 0, unit);
  }
  return order;
}
