/** A call of something outside the project, as the rule for it sees it. */

import { type Call, keywordIn, NONE } from "../facts/model.js";
import type { Cell, Outcome } from "./cells.js";
import type { Evaluator } from "./evaluator.js";
import { elementsOf } from "./protocols.js";
import type { CallAt } from "./values.js";

export interface Invocation extends CallAt {
  flow: Evaluator;
  /** Calls a value with other arguments than those written, and gives its result. */
  callWith(callee: Cell, call: Call): Cell;
}

/** Gives what the call evaluates to. */
export type Intrinsic = (invocation: Invocation) => Outcome;

/** Gives what the call evaluates to, or nothing for a call that the rule does not understand. */
export type LibraryRule = (invocation: Invocation) => Outcome | undefined;

export function arg({ flow, file, call }: Invocation, index: number): Cell {
  return flow.cellOf(file, call.args[index] ?? NONE);
}

export function named({ flow, file, call }: Invocation, name: string): Cell {
  return flow.cellOf(file, keywordIn(call, name) ?? NONE);
}

export function allArgs({ flow, file, call }: Invocation): Cell[] {
  return call.args.map((id) => flow.cellOf(file, id));
}

/** All positional arguments, with the items of `*args` in its place. */
export function spreadOut(it: Invocation): Cell {
  return it.flow.solver.union(
    allArgs(it).map((each, index) => (index === it.call.spreadAt ? elementsOf(it.flow, each) : each)),
  );
}

/** Calls the argument at `index` with those that follow it. */
export function callOnward(it: Invocation, index: number): Cell {
  return it.callWith(arg(it, index), argumentsAfter(it.call, index));
}

export function argumentsAfter(call: Call, index: number): Call {
  const spreadAt = call.spreadAt > index ? call.spreadAt - index - 1 : NONE;
  return { ...call, args: call.args.slice(index + 1), spreadAt, decorates: NONE };
}
