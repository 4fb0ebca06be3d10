import type { Diagnostic } from "../../contract/diagnostic.js";
import type { RefusalCode } from "../../contract/vocabulary.js";
import { bodyCost } from "./body-cost.js";
import { countLanes, LANE_SLOTS, laneFaults, placeRequired, TOTAL_SLOTS } from "./lanes.js";
import type { BodyCharge, Need } from "./needs.js";

export type Refusal = Diagnostic & { code: RefusalCode };

export interface Overflow {
  bytes: number;
  limit: number;
}

const REQUIRE_LESS = "choose a narrower entry with --entry, drop a --pin, or leave code out with --exclude";

/** `needs` is a choice that only the lanes forbid. */
export function policyRefusal(needs: readonly Need[]): Refusal {
  const blocks = placeRequired(needs);
  const lanes = countLanes(blocks);
  const reason =
    lanes.exception < LANE_SLOTS.exception && lanes.skeleton + lanes.context > TOTAL_SLOTS - LANE_SLOTS.exception
      ? `the ${LANE_SLOTS.exception} exception slots cannot be lent`
      : "only skeleton blocks may borrow, and only from context";
  return {
    code: "policy",
    message:
      `the required evidence needs ${lanes.skeleton} skeleton, ${lanes.context} context and ` +
      `${lanes.exception} exception slots, which the lanes forbid`,
    measured: { ...lanes, blocks: blocks.length, slots: TOTAL_SLOTS },
    notes: [...laneFaults(blocks), `${blocks.length} of ${TOTAL_SLOTS} would fit, but ${reason}`],
    help: REQUIRE_LESS,
  };
}

/** `needs` is the preferred choice; every other one has been ruled out too. */
export function capacityRefusal(needs: readonly Need[], held: readonly BodyCharge[], bodyLimit: number): Refusal {
  const blocks = placeRequired(needs);
  const lanes = countLanes(blocks);
  const bodyBytes = bodyCost([...held, ...needs.flatMap(({ bodies }) => bodies)]);
  const excesses = [
    ...(blocks.length > TOTAL_SLOTS ? [`${blocks.length} slots, and there are ${TOTAL_SLOTS}`] : []),
    ...(bodyBytes > bodyLimit ? [`${bodyBytes} bytes of bodies, and the budget is ${bodyLimit}`] : []),
  ];
  return {
    code: "capacity",
    message: `the required evidence needs ${excesses.join("; it also needs ")}`,
    measured: { ...lanes, blocks: blocks.length, slots: TOTAL_SLOTS, bodyBytes, bodyLimit },
    notes: [
      `${lanes.skeleton} skeleton + ${lanes.context} context + ${lanes.exception} exception = ${blocks.length} ` +
        `of ${TOTAL_SLOTS} slots, with ${bodyBytes} of ${bodyLimit} body bytes`,
      "these figures are for the preferred evidence; no alternative fits either",
    ],
    // A larger budget is offered only when it would let these blocks in.
    help: laneFaults(blocks).length > 0 ? REQUIRE_LESS : `allow it with --body-bytes ${bodyBytes}, or ${REQUIRE_LESS}`,
  };
}

export function messageRefusal({ bytes, limit }: Overflow): Refusal {
  return {
    code: "message-budget",
    message: `the required evidence takes ${bytes} bytes in a message, and the limit is ${limit}`,
    measured: { bytes, limit },
    notes: [`it fits the slots and the body budget, but its shortest form is ${bytes - limit} bytes too long`],
    help: `raise --core-bytes as far as one message allows, or ${REQUIRE_LESS}`,
  };
}

/** `smallest` is the shortest of the renderings that were tried and found too long, if any. */
export function incompleteRefusal(states: number, smallest: Overflow | null): Refusal {
  const notes = [`all ${states} states were used before a fit was found or the cause of a refusal was proved`];
  if (smallest) notes.push(`the shortest form tried takes ${smallest.bytes} bytes, and the limit is ${smallest.limit}`);
  return {
    code: "search-incomplete",
    message: `the search for required evidence reached its cap of ${states} states`,
    measured: { states, ...smallest },
    notes,
    help: `raise ${smallest ? "--core-bytes or " : ""}--search-states, or ${REQUIRE_LESS}`,
  };
}

export function timeoutRefusal(states: number): Refusal {
  return {
    code: "timeout",
    message: "time ran out during the search for required evidence",
    measured: { states },
    notes: [`${states} states were searched; settling for another core would make the pack depend on the machine`],
    help: `raise --timeout, or ${REQUIRE_LESS}`,
  };
}
