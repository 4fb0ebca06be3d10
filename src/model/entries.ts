import type { Root } from "../analysis/graph/reach.js";
import { rowId } from "../contract/ids.js";
import type { EntryRow } from "../contract/pack.js";
import type { EntryForm, Level } from "../contract/vocabulary.js";
import type { Definition } from "../python/link/source-file.js";

export interface Entry {
  form: EntryForm;
  name: string;
  level: Level;
  unit: Definition;
  /** For an object, the statement that makes it. */
  statement?: number;
  /** Where control can begin. */
  starts: Root[];
}

export function entryId({ form, name, unit }: Entry): string {
  return rowId("entry", unit.id, form, name);
}

export function startingAt(...units: Definition[]): Root[] {
  return units.map((unit) => ({ unit, closeness: 1 }));
}

/** The primary ones first. */
export function entryRows(primary: readonly Entry[], all: readonly Entry[]): EntryRow[] {
  const entries = new Map([...primary, ...all].map((entry) => [entryId(entry), entry]));
  const primaryIds = new Set(primary.map(entryId));
  return Array.from(entries, ([id, { unit, form, name, level }]) => ({
    id,
    unit: unit.id,
    form,
    name,
    level,
    primary: primaryIds.has(id),
  }));
}
