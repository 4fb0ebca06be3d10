/** Re-proves a sealed selection against today's source, changing as little as it can. */
import { isSame } from "../../contract/digest.js";
import type { Knowledge, Line } from "../../contract/knowledge.js";
import { bestFirst } from "../../contract/order.js";
import type { BlockRow, Core } from "../../contract/pack.js";
import { quoting, type Selection } from "../assemble/selection.js";
import { lineFor } from "../compare/block-changes.js";
import { addSuggestedBlocks, firstLines, withBlock } from "../compile/blocks.js";
import { blocked, failed, finish, type Inputs, type Outcome, policyOf } from "../compile/compile.js";
import { addLines } from "../compile/lines.js";
import { addOutline } from "../compile/outline.js";
import { type Required, selectEvidence } from "../compile/required.js";
import { Trial } from "../compile/sizer.js";
import { stillTrue } from "../verify/verify.js";
import { newsOf } from "./changes.js";
import { findMoves, movedObligations } from "./moves.js";

export interface Recertified extends Outcome {
  /** The change in knowledge, a sentence each. */
  changes: string[];
}

/** A sealed block that still exists, under today's id. */
interface Survivor extends BlockRow {
  /** What it quoted and still has, best first. */
  lines: Line[];
  lostLines: boolean;
}

/** `sealed` need only have the shape of a core, as one taken from a merge conflict does. */
export function recertify(sealed: Core, inputs: Inputs): Recertified {
  const { knowledge } = inputs;
  if (knowledge.faults.length > 0) return { ...failed(knowledge.faults), changes: [] };
  const trial = new Trial(knowledge, policyOf(inputs));
  const moves = findMoves(sealed, knowledge);
  const required = selectEvidence(trial, inputs, movedObligations(sealed.obligations, moves));
  if ("refusal" in required) return { ...blocked(required.refusal), changes: [] };

  const survivors = survivorsOf(sealed, moves, knowledge);
  const kept = keepLines(keepMap(keepBlocks(required, survivors, trial), sealed, trial), survivors, trial);
  // A pack that had more room than code, or now has a larger budget, takes in as much as a new one would.
  const hasNewRoom = !isSame(sealed.policy.settings, inputs.settings);
  const vacancies = hasNewRoom ? Infinity : sealed.blocks.length - kept.blocks.length;
  const { selection, importance } = addSuggestedBlocks({ ...required, selection: kept }, trial, vacancies);
  const intact = new Set(survivors.filter(({ lostLines }) => !lostLines && !hasNewRoom).map(({ unit }) => unit));
  const units = new Set(selection.blocks.map(({ unit }) => unit).filter((unit) => !intact.has(unit)));
  const full = addLines(selection, trial, { importance, units, limit: trial.limit });
  const outcome = finish(full, orderOf(full, survivors, knowledge), trial);
  return { ...outcome, changes: outcome.sealed ? newsOf(sealed, outcome.sealed.pack.core, moves, knowledge) : [] };
}

function survivorsOf(sealed: Core, moves: ReadonlyMap<string, string>, knowledge: Knowledge): Survivor[] {
  const units = new Set(sealed.blocks.map(({ unit }) => moves.get(unit) ?? unit));
  return sealed.blocks.flatMap((block) => {
    const unit = moves.get(block.unit) ?? block.unit;
    if (!knowledge.unit(unit)) return [];
    const body = knowledge.body(unit);
    const worth = knowledge.worth(unit, units);
    const own = sealed.sources.filter((row) => row.unit === block.unit);
    const needed = new Set([
      ...own.flatMap((row) => row.conditions),
      ...sealed.conditions.flatMap(({ after }) => after),
    ]);
    // A line that was there only as another's condition comes back with that one, or goes with it.
    const lines = own
      .filter(({ opens }) => opens === null || !needed.has(opens))
      .flatMap((row) => lineFor(row, body) ?? []);
    return [
      {
        ...block,
        unit,
        lines: bestFirst(lines, ({ id }) => worth.get(id) ?? 0),
        lostLines: own.some((row) => !lineFor(row, body)),
      },
    ];
  });
}

/** The most important first, so that the least give way to what is newly required. */
function keepBlocks({ selection: start, schedule }: Required, survivors: readonly Survivor[], trial: Trial): Selection {
  const { knowledge } = trial;
  const importance = new Map(
    knowledge
      .suggest(
        survivors.map(({ unit }) => unit),
        () => "full",
      )
      .map((each) => [each.unit, each.importance]),
  );
  let selection = start;
  for (const { unit, purpose, lines } of bestFirst(survivors, (each) => importance.get(each.unit) ?? 0)) {
    const purposes = bestFirst(knowledge.purposesOf(unit), (each) => (each === purpose ? 1 : 0));
    const first = lines.length > 0 ? lines.slice(0, 1) : firstLines(unit, purposes, selection, knowledge);
    selection = withBlock(selection, schedule, { unit, purposes, lines: first }, trial) ?? selection;
  }
  return selection;
}

/** A map that has lost a name is drawn again, so that it does not dwindle. */
function keepMap(selection: Selection, sealed: Core, trial: Trial): Selection {
  const entries = sealed.entries.map(({ id }) => id);
  const kept = { ...selection, entries, outline: stillTrue(sealed.outline, trial.knowledge) };
  const isWhole =
    isSame(kept.outline, sealed.outline) &&
    entries.every((id) => trial.knowledge.entries.some((entry) => entry.id === id));
  return isWhole && trial.fits(kept) ? kept : addOutline(selection, trial);
}

/** If they no longer all fit, each block's last lines go first. */
function keepLines(selection: Selection, survivors: readonly Survivor[], trial: Trial): Selection {
  const ranked = survivors.flatMap(({ lines }) => lines.map(({ id }, rank) => ({ id, lateness: rank / lines.length })));
  const order = bestFirst(ranked, ({ lateness }) => -lateness).map(({ id }) => id);
  return trial.longestFit(order.length, (count) => quoting(selection, order.slice(0, count)));
}

/** The sealed order, with each new block after the one that it follows in today's. */
function orderOf({ blocks }: Selection, survivors: readonly Survivor[], knowledge: Knowledge): string[] {
  const today = knowledge.readingOrder(blocks.map(({ unit }) => unit));
  const order = [...new Set(survivors.map(({ unit }) => unit))].filter((unit) => today.includes(unit));
  for (const [index, unit] of today.entries()) {
    if (!order.includes(unit)) order.splice(order.indexOf(today[index - 1] ?? "") + 1, 0, unit);
  }
  return order;
}
