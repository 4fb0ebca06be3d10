/** Which of a name's bindings in one scope can still hold at a place in that scope. */

import { countUpTo } from "../text/lines.js";
import { type Clause, type FileFacts, NONE, row } from "./model.js";

/** `narrow` holds inside its clause only; `maybe` stands in an expression that can be skipped. */
export type BindingMode = "plain" | "narrow" | "maybe";

export interface BindingSite {
  name: string;
  binding: number;
  scope: number;
  clause: number;
  at: number;
  mode: BindingMode;
}

export interface ReachingSet {
  found: readonly BindingSite[];
  /** One of the bindings must have run. */
  certain: boolean;
  /** There were more bindings than could be looked at. */
  isTruncated: boolean;
}

/** The most bindings of a name that one search looks at, which keeps generated files linear. */
export const MAX_REACHING = 64;
const NO_CLAUSES: Clause[] = [];
const UNBOUND: ReachingSet = { found: [], certain: false, isTruncated: false };

export class Reaching {
  private readonly chains: Clause[][] = [];

  constructor(private readonly facts: FileFacts) {}

  at(all: readonly BindingSite[], clause: number, at: number): ReachingSet {
    const only = all[0];
    if (!only) return UNBOUND;
    const isPlain = all.length === 1 && only.mode === "plain" && (only.clause === NONE || only.clause === clause);
    return isPlain && only.at <= at ? { found: all, certain: true, isTruncated: false } : this.search(all, clause, at);
  }

  /** Walks back from the use to the nearest binding that must have run, then adds those a loop carries round. */
  private search(all: readonly BindingSite[], clause: number, at: number): ReachingSet {
    const around = this.chain(clause);
    const before = countUpTo(all, (bound) => bound.at <= at);
    const found: BindingSite[] = [];
    let certainAt = NONE;
    let index = before - 1;
    for (; index >= 0 && certainAt === NONE && before - index <= MAX_REACHING; index--) {
      const bound = row(all, index);
      const chain = this.chain(bound.clause);
      const apart =
        bound.clause === clause || chain === NO_CLAUSES ? NO_CLAUSES : chain.filter((each) => !around.includes(each));
      if (bound.mode === "narrow" && apart.length > 0) continue;
      if (bound.mode !== "maybe" && apart.every(({ kind }) => kind === "finally")) certainAt = bound.at;
      else if (!mayReach(chain, apart, around)) continue;
      found.push(bound);
    }
    found.reverse();
    let isTruncated = index >= 0 && certainAt === NONE;
    const loop = around.findLast(
      (each) => each.kind === "loop" && row(this.facts.statements, each.header).start >= certainAt,
    );
    for (index = before; loop && !isTruncated && index < all.length && row(all, index).at <= loop.end; index++) {
      if (row(all, index).mode !== "narrow") found.push(row(all, index));
      isTruncated = index - before >= MAX_REACHING;
    }
    return { found, certain: certainAt !== NONE, isTruncated };
  }

  /** A clause and the clauses around it, innermost first. */
  private chain(index: number): Clause[] {
    if (index === NONE) return NO_CLAUSES;
    const clause = row(this.facts.clauses, index);
    this.chains[index] ??= [clause, ...this.chain(clause.parent)];
    return this.chains[index];
  }
}

/** Whether control can pass from a binding under `chain`, of which `apart` are not `around` the use, to that use. */
function mayReach(chain: Clause[], apart: Clause[], around: Clause[]): boolean {
  if (around.some(({ kind }) => kind === "except" || kind === "finally")) return true;
  // A `break`, or an exception that is caught, gets out before the last statement.
  const canEscape = chain.some(({ kind }) => kind === "loop" || kind === "try" || kind === "with");
  if (!canEscape && apart.some((clause) => clause.leaves)) return false;
  const outermost = apart.at(-1);
  const isSibling = outermost?.kind === "if" && around.some((clause) => clause.first === outermost.first);
  return !isSibling || around.some(({ kind }) => kind === "loop");
}
