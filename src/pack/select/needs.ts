import type { Purpose } from "../../contract/vocabulary.js";

/** A stretch of source that is charged to the body budget. One id always has the same size. */
export interface BodyCharge {
  id: string;
  bytes: number;
  /** The ids of the bodies whose text contains this one. */
  within: readonly string[];
}

export interface Need {
  unit: string;
  purpose: Purpose;
  /** One for a whole definition; one for each selected statement of a module or class body. */
  bodies: readonly BodyCharge[];
}

export interface Alternatives {
  id: string;
  /** Alternative evidence, preferred first. There is at least one option, and an option may be empty. */
  options: readonly (readonly Need[])[];
}
