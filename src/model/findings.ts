/** What rules find in a unit's code. Slots, status and wording are decided elsewhere. */

import { bestFirst } from "../contract/order.js";
import type { Level, Role } from "../contract/vocabulary.js";
import type { CallSite } from "./calls.js";
import type { Effect } from "./effects.js";
import type { Unit } from "./units.js";

/** How much a finding says about the program. */
export const MINOR = 1;
export const NOTABLE = 2;
export const MAJOR = 3;

export interface Finding {
  role: Role;
  /** Only for the reader of a pack. Behaviour hangs on `effect`. */
  rule: string;
  effect: Effect;
  /** The statements that prove it, the telling one first. */
  statements: number[];
  weight: number;
  level: Level;
  /** Further statements that are worth quoting with it. */
  highlights?: number[];
  /** The call that it is about. */
  site?: CallSite;
  /** Set for wiring that puts the program together, and so is evidence of its assembly. */
  assembles?: boolean;
  /** Set when the call acquires something that must be given back. */
  fate?: (() => Fate) | undefined;
}

/** The first of the findings that weigh most. */
export function strongest(findings: readonly Finding[]): Finding | undefined {
  return bestFirst(findings, ({ weight }) => weight)[0];
}

export interface Release {
  unit: Unit;
  statement: number;
  /** In a `handler`, it runs only after a failure. */
  how: "with" | "finally" | "call" | "handler";
}

/** What becomes of an acquired resource. */
export interface Fate {
  /** The surest release. Null also if the resource is returned to several callers, and one of them releases nothing. */
  release: Release | null;
  /** Surest first. */
  all: Release[];
  /** The resource went somewhere that is not followed, so a release may exist unseen. */
  escapes: boolean;
  /** A loop acquires it again and again, and a release after the loop gets only the last. That release is not in `all`. */
  releasesLast: boolean;
}

/** Code that is handed to a framework, which calls it. */
export interface Registration {
  rule: string;
  /** An endpoint, a hook, an error handler, or the wiring that leads to other registrations. */
  effect: Effect;
  level: Level;
  /** The unit that holds the application, group or table. */
  from: Unit;
  to: Unit;
  /** The unit that is quoted to show it. */
  home: Unit;
  site: CallSite;
  assembles: boolean;
}
