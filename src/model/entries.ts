import type { Diagnostic } from "../contract/diagnostic.js";
import { rowId } from "../contract/ids.js";
import type { EntryForm, Level } from "../contract/vocabulary.js";
import type { Unit } from "./units.js";

/** A unit in which control can begin. */
export interface Root {
  unit: Unit;
  /** From 0 to 1: how likely it is to. It only ranks. */
  closeness: number;
}

export interface Entry {
  form: EntryForm;
  name: string;
  level: Level;
  unit: Unit;
  /** For an object, the statement that makes it. */
  statement?: number;
  starts: Root[];
}

/** Every way in that a front end finds. Which of them are primary is for the analysis to choose. */
export interface FoundEntries {
  all: Entry[];
  /** Scripts whose module is in the project, but could not be read. */
  unreadable: { name: string; path: string }[];
  /** Why there may be others, and the skipped file that is the cause. */
  doubt: { note: string; path?: string } | undefined;
  warnings: Diagnostic[];
  /** For each library, an entry with the public names of all its modules: for one that exports little. */
  wideApis(): Entry[];
  /** The entries of the files that stay out of the core. */
  outsideProduct(): Entry[];
  /** The entry that a setting names. If there is none, the unit finder is told. */
  configured(written: string): Entry | undefined;
}

export function entryId({ form, name, unit }: Entry): string {
  return rowId("entry", unit.id, form, name);
}

export function startingAt(...units: Unit[]): Root[] {
  return units.map((unit) => ({ unit, closeness: 1 }));
}
