/** Spends the bytes that are left on the lines that tell most for their length. */

import { sum } from "../../contract/collections.js";
import type { Line, UnitBody } from "../../contract/knowledge.js";
import { bestFirst } from "../../contract/order.js";
import { guardsOver, quoting, type Selection, shownLines, withConditions } from "../assemble/selection.js";
import type { Trial } from "./sizer.js";

/** A line worth less is not quoted even when there is room. */
const LEAST_WORTH = 0.3;
/** Each line that a block shows makes its next one worth this much less. */
const SATIATION = 0.94;
/** A reader starts with the required blocks, whatever their rank. */
const LEAST_REQUIRED_IMPORTANCE = 0.4;
const LEAST_IMPORTANCE = 0.1;
/** Far more than a core can show. Each is weighed again for every line that is taken. */
const MOST_WAITING = 1000;

export interface Appetite {
  importance: ReadonlyMap<string, number>;
  /** The blocks that may gain lines. */
  units: ReadonlySet<string>;
  limit: number;
}

export function addLines(selection: Selection, trial: Trial, { importance, units, limit }: Appetite): Selection {
  const blocks = new Set(selection.blocks.map(({ unit }) => unit));
  const queues = selection.blocks
    .filter(({ unit }) => units.has(unit))
    .map(({ unit, required }) => {
      const weight = Math.max(importance.get(unit) ?? 0, required ? LEAST_REQUIRED_IMPORTANCE : LEAST_IMPORTANCE);
      return new Queue(
        trial.knowledge.body(unit),
        trial.knowledge.worth(unit, blocks),
        selection.quoted,
        Math.sqrt(weight),
      );
    });
  const order: string[] = [];
  for (let room = limit - trial.bytes(selection); room > 0; ) {
    const queue = queues.reduce<Queue | null>(
      (best, each) => ((each.next?.merit ?? 0) > (best?.next?.merit ?? 0) ? each : best),
      null,
    );
    if (!queue?.next) break;
    order.push(queue.next.line.id);
    room -= queue.next.bytes;
    queue.advance();
  }
  return trial.longestFit(order.length, (count) => quoting(selection, order.slice(0, count)), limit);
}

interface Offer {
  line: Line;
  /** With the conditions that it would bring. An estimate: the trial has the last word. */
  bytes: number;
  merit: number;
}

/** One block's lines, best first. What a line costs falls once its conditions are shown. */
class Queue {
  next: Offer | null = null;
  private readonly shown: Set<Line>;
  private readonly waiting: Line[];

  constructor(
    private readonly body: UnitBody,
    private readonly worth: ReadonlyMap<string, number>,
    quoted: ReadonlySet<string>,
    private readonly weight: number,
  ) {
    this.shown = new Set(shownLines(body, quoted));
    const worthOf = ({ id }: Line): number => worth.get(id) ?? 0;
    const best = new Set(bestFirst(body.lines, worthOf).slice(0, MOST_WAITING));
    this.waiting = body.lines.filter((line) => best.has(line) && worthOf(line) >= LEAST_WORTH);
    this.findNext();
  }

  advance(): void {
    for (const line of withConditions(this.body, this.next ? [this.next.line] : [])) this.shown.add(line);
    this.findNext();
  }

  private findNext(): void {
    this.next = null;
    for (const line of this.waiting) {
      if (this.shown.has(line)) continue;
      const added = withConditions(this.body, [line]).filter((each) => !this.shown.has(each));
      const bytes = sum(added, (each) => each.text.length + 2 * guardsOver(each).length + 6);
      const merit = ((this.worth.get(line.id) ?? 0) * this.weight * SATIATION ** this.shown.size) / Math.sqrt(bytes);
      if (!this.next || merit > this.next.merit) this.next = { line, bytes, merit };
    }
  }
}
