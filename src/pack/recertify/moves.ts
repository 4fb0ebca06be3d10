/** Follows sealed blocks that were renamed or moved. A wrong guess costs only relevance: every row is derived anew. */

import type { Knowledge } from "../../analysis/knowledge.js";
import { nameOf, ownName, pathOf, unitId } from "../../contract/ids.js";
import { bestFirst } from "../../contract/order.js";
import type { Core, ObligationRow } from "../../contract/pack.js";
import { wholeOwner } from "../assemble/owners.js";

/** Out of 1 for all quoted lines, 0.5 for the name, and 0.5 for a length that only the name has changed. */
const LEAST_LIKENESS = 0.9;

/** Today's id for each sealed block that has another. */
export type Moves = ReadonlyMap<string, string>;

export function findMoves(sealed: Core, knowledge: Knowledge): Moves {
  const moves = new Map<string, string>();
  const taken = new Set(sealed.units.map(({ id }) => id));
  for (const { unit } of sealed.blocks.filter((block) => !knowledge.unit(block.unit))) {
    const texts = sealed.sources.filter((row) => row.unit === unit && !row.heads).map(({ text }) => text);
    const length = sealed.owners.find((owner) => owner.unit === unit && owner.whole)?.length;
    const isClass = sealed.units.some(({ id, kind }) => id === unit && kind === "class");
    const likeness = (id: string): number => {
      const body = knowledge.body(id);
      const shared = texts.filter((text) => body.lines.some((line) => line.text === text)).length;
      const isSameLength = wholeOwner(body).row.length - ownName(id).length + ownName(unit).length === length;
      // One common line, such as `return None`, proves little by itself.
      return shared / Math.max(texts.length, 2) + (ownName(id) === ownName(unit) ? 0.5 : 0) + (isSameLength ? 0.5 : 0);
    };
    const candidates = knowledge
      .lookalikes(unit, texts)
      .filter(({ id, kind }) => !taken.has(id) && (kind === "class") === isClass);
    const [best] = bestFirst(candidates, ({ id }) => likeness(id));
    if (!best || likeness(best.id) < LEAST_LIKENESS) continue;
    moves.set(unit, best.id);
    taken.add(best.id);
  }
  return moves;
}

/** Today's id of any unit. A unit that is no block went where its file's blocks did. */
export function movedId(unit: string, moves: Moves, knowledge: Knowledge): string {
  const along = [...moves]
    .filter(([from]) => pathOf(from) === pathOf(unit))
    .map(([, to]) => unitId(pathOf(to), nameOf(unit)));
  return moves.get(unit) ?? [unit, ...along].find((id) => knowledge.unit(id)) ?? unit;
}

/** Obligations under the new ids, so that evidence which has only moved is still preferred. */
export function movedObligations(obligations: readonly ObligationRow[], moves: Moves): ObligationRow[] {
  return obligations.map((row) => ({
    ...row,
    id: [...moves].reduce((id, [from, to]) => id.replace(`@${from}@`, () => `@${to}@`), row.id),
    path: row.path.map((unit) => moves.get(unit) ?? unit),
  }));
}
