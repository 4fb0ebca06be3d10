import type { BlockRow } from "../../contract/pack.js";
import { LANE_OF_PURPOSE, type Lane, type Purpose } from "../../contract/vocabulary.js";
import type { Need } from "./needs.js";

export const LANE_SLOTS: Readonly<Record<Lane, number>> = { skeleton: 16, context: 12, exception: 4 };
export const TOTAL_SLOTS: number = LANE_SLOTS.skeleton + LANE_SLOTS.context + LANE_SLOTS.exception;

const PURPOSES = Object.keys(LANE_OF_PURPOSE) as Purpose[];

/** Whether a unit that is needed for both purposes is placed for `a`. */
export function outranks(a: Purpose, b: Purpose): boolean {
  return PURPOSES.indexOf(a) < PURPOSES.indexOf(b);
}

/** One block for each unit, in order of first need. The result may break the lane rules. */
export function placeRequired(needs: Iterable<Pick<Need, "unit" | "purpose">>): BlockRow[] {
  const blocks = new Map<string, BlockRow>();
  for (const { unit, purpose } of needs) {
    const held = blocks.get(unit);
    if (!held || outranks(purpose, held.purpose)) {
      blocks.set(unit, { unit, purpose, lane: LANE_OF_PURPOSE[purpose], required: true });
    }
  }
  return [...blocks.values()];
}

export function countLanes(blocks: readonly { lane: Lane }[]): Record<Lane, number> {
  const counts = { skeleton: 0, context: 0, exception: 0 };
  for (const { lane } of blocks) counts[lane]++;
  return counts;
}

/** Each required skeleton block past its lane borrows one context slot. Nothing else borrows. */
export function laneFaults(blocks: readonly { lane: Lane; required: boolean }[]): string[] {
  const { skeleton, context, exception } = countLanes(blocks);
  const borrowed = Math.max(0, skeleton - LANE_SLOTS.skeleton);
  const faults: string[] = [];
  if (borrowed > 0 && blocks.some(({ lane, required }) => lane === "skeleton" && !required)) {
    faults.push(
      `${skeleton} skeleton blocks exceed their ${LANE_SLOTS.skeleton} slots, and an optional one cannot borrow`,
    );
  }
  if (context + borrowed > LANE_SLOTS.context) {
    faults.push(
      borrowed > 0
        ? `${skeleton} skeleton blocks fill their ${LANE_SLOTS.skeleton} slots and borrow ${borrowed} from context, ` +
            `which needs ${context} of its ${LANE_SLOTS.context} for itself`
        : `${context} context blocks exceed their ${LANE_SLOTS.context} slots, and cannot borrow`,
    );
  }
  if (exception > LANE_SLOTS.exception) {
    faults.push(`${exception} exception blocks exceed their ${LANE_SLOTS.exception} slots, and cannot borrow`);
  }
  return faults;
}
