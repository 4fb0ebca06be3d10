/** What a front end tells of any unit, chosen for a core or not. Asking changes nothing that is proved. */
import type { Evidence } from "./knowledge.js";
import type { Level, RelationKind, UnitKind, UnknownReason } from "./vocabulary.js";

/** `side` is all else that stays out of a core: examples, documentation, vendored code. */
export type Area = "product" | "test" | "side";

/** A unit's own text, without the definitions inside it. */
export interface Passage {
  unit: string;
  kind: UnitKind;
  /** Where each piece of it starts and ends in its file. */
  bounds: number[];
  statements: number;
}

/** A place that a text names: a file, or a frame of a stack trace. */
export interface Mention {
  path: string;
  unit: string | null;
  /** Null unless it lies inside the unit today. */
  line: number | null;
}

export interface Neighbour {
  unit: string;
  kind: RelationKind;
  level: Level;
  /** The unit in which the call is written, and the line there. */
  writtenIn: string;
  line: number;
}

export interface UnknownCall {
  call: string;
  line: number;
  reason: UnknownReason;
  candidates: string[];
}

export interface Catalogue {
  /** By path, in order. */
  readonly areas: ReadonlyMap<string, Area>;
  passages(path: string): Passage[];
  /** Not masked, so it is for searching and never for showing. */
  textOf(passage: Passage): string;
  /** In the order of the text. */
  mentions(text: string): Mention[];
  /** Proven or declared, a call of a method that this one overrides included. */
  callers(unit: string): Neighbour[];
  callees(unit: string): Neighbour[];
  unknownCalls(unit: string): UnknownCall[];
  /** The tests that call it, surest first. `named` where only a method's name and class match. */
  tests(unit: string): Neighbour[];
  /** Its lines as they are laid out in the file, with credentials masked and control characters spelled out. */
  listing(unit: string): string[];
  /** An obligation for each resource that it acquires, and the lines that acquire and release it. */
  ownership(unit: string): Evidence;
}
