import type { Reason } from "./pack.js";

export interface Location {
  /** Relative to the root, with forward slashes. */
  path: string;
  line?: number;
  /** Set when the place is known only to lie between `line` and this. */
  endLine?: number;
  /** That line's text, with credentials masked. */
  excerpt?: string;
}

/** One value for the terminal and for JSON: what is wrong, where, and what to do. */
export interface Diagnostic extends Reason {
  location?: Location;
  notes?: string[];
  help?: string;
  /** The id of the fact that the diagnostic is about. */
  fact?: string;
}

/** kpack could not run: bad usage, configuration or I/O. Exit code 2. */
export class CannotRun extends Error {
  constructor(readonly diagnostic: Diagnostic) {
    super(diagnostic.message);
  }
}

export interface SkippedFile {
  path: string;
  reason: string;
}

/** The reason for each file that was left unread because the project as a whole is too large. */
export const PAST_PROJECT_LIMIT = "the project is past the limit of analysis";

/** The reason for each notebook. */
export const UNREAD_NOTEBOOK = "it is a notebook, and notebooks are not read";
