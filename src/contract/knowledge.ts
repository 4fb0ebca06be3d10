/** What a language front end tells the compiler. Nothing here knows of any one language. */
import type { Catalogue } from "./catalogue.js";
import type { Diagnostic, Location, SkippedFile } from "./diagnostic.js";
import type { EntryRow, ObligationRow, OutlineRow, RelationRow, RoleRow, UnknownRow } from "./pack.js";
import type { ConditionKind, Purpose, RelationKind, UnitKind } from "./vocabulary.js";

export interface Unit {
  id: string;
  kind: UnitKind;
  parent: string | null;
  startLine: number;
  endLine: number;
}

/** Offsets into the file's text, in UTF-16 units. */
export interface Range {
  start: number;
  end: number;
}

export interface Guard extends Range {
  /** The id of its condition row. */
  id: string;
  kind: ConditionKind;
  text: string;
  polarity: boolean;
  parent: Guard | null;
  after: Guard[];
}

/** A statement that can be quoted, with the rows that quoting it brings into the pack. */
export interface Line extends Range {
  /** The id of its source row, which survives edits to other statements. */
  id: string;
  number: number;
  text: string;
  guard: Guard | null;
  /** Set when it is the first line of a clause. */
  opens: Guard | null;
  /** It is the unit's own header. */
  heads: boolean;
  relations: Omit<RelationRow, "source" | "conditions">[];
  unknowns: Omit<UnknownRow, "source">[];
}

/** The range covers whole lines. */
export interface UnitBody extends Range {
  unit: Unit;
  fileText: string;
  /** False for module and class code, of which only the quoted statements are owned. */
  whole: boolean;
  syntax: string[];
  /** Offsets in the file at which parsing failed. */
  errors: readonly number[];
  lines: Line[];
  /** A role enters the pack when all of its sources are quoted. */
  roles: RoleRow[];
}

export interface Citation {
  unit: string;
  purpose: Purpose;
  lines: Line[];
}

/** One way to discharge a duty: the obligations as they then stand, and what must be shown for them. */
export interface Evidence {
  obligations: ObligationRow[];
  citations: Citation[];
}

export interface Duty {
  id: string;
  /** Preferred first. All give the duty the same state, so that no budget can change a status. */
  options: Evidence[];
}

/** A way in which control may pass from one unit to another. */
export interface Step {
  from: string;
  to: string;
  kind: RelationKind;
  /** `unknown`: `to` is only a candidate. */
  trust: "proven" | "declared" | "unknown";
}

export interface Suggestion {
  unit: string;
  /** Against the best suggestion's 1. */
  importance: number;
}

export interface Knowledge {
  readonly name: string;
  readonly language: string;
  readonly rulesVersion: number;
  /** The digest of all that was read. */
  readonly snapshot: string;
  readonly skipped: readonly SkippedFile[];
  /** The files on whose contents no answer so far depends, as long as they are not skipped. */
  readonly unconsulted: readonly string[];
  /** Worth a word to the user, but no reason to stop. */
  readonly warnings: readonly Diagnostic[];
  /** Settings that name something that is not there. */
  readonly mistakes: readonly Diagnostic[];
  /** Required sources that could not be read. */
  readonly faults: readonly Diagnostic[];
  /** Primary ones first, the widest of them first. */
  readonly entries: readonly EntryRow[];
  readonly catalogue: Catalogue;
  unit(id: string): Unit | undefined;
  /** The unit that a user may mean by this, or why there is none. */
  lookUp(written: string): Unit | Diagnostic;
  /** Units that have this one's name or hold one of these lines: where it may have moved. */
  lookalikes(id: string, lines: readonly string[]): Unit[];
  body(id: string): UnitBody;
  locate(unit: string, line?: number): Location;
  stepsFrom(unit: string): Step[];
  stepsTo(unit: string): Step[];
  /** Where evidence that was sealed earlier still holds, it is the first option. */
  duties(sealed?: readonly ObligationRow[]): Duty[];
  /** The purposes for which a unit may be an optional block, preferred first. */
  purposesOf(unit: string): Purpose[];
  /** Optional blocks, best first, given those already chosen. `accept` says whether each was taken. */
  suggest(chosen: readonly string[], accept: (unit: string) => "taken" | "refused" | "full"): Suggestion[];
  /** How much each line of a unit tells a reader who is also shown `blocks`, by line id. */
  worth(unit: string, blocks: ReadonlySet<string>): Map<string, number>;
  /** Callers before their callees, from the primary entries on. */
  readingOrder(units: readonly string[]): string[];
  /** The whole map. Rows and names come most telling first; a pack holds what fits. */
  outline(): OutlineRow[];
}
