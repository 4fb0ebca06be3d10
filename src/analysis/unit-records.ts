/** An analysis written down unit by unit, so that a later task on the same source need follow no call. */

import { getOrCreate, present } from "../contract/collections.js";
import type { Unit } from "../model/units.js";
import type { Neighbour } from "./graph/neighbours.js";
import type { Citation, Evidence } from "./obligations/evidence-builder.js";
import type { Line } from "./quoting/lines.js";
import { NO_ROWS, type UnitRows } from "./quoting/unit-rows.js";

/** All that a task asks of the analysis about one unit. */
export interface UnitRecord {
  rows: UnitRows;
  callers: Neighbour[];
  callees: Neighbour[];
  ownership: Evidence;
}

/** By unit id. A unit that the analysis never met has no record. */
export interface RecordStore {
  get(unit: string): Uint8Array | undefined;
}

const BLANK: UnitRecord = { rows: NO_ROWS, callers: [], callees: [], ownership: { obligations: [], citations: [] } };

/** A cited line is stored as its id. */
export function encodeRecord(record: UnitRecord): Uint8Array {
  return Buffer.from(
    JSON.stringify(record, (key, value) => (key === "lines" ? value.map(({ id }: Line) => id) : value)),
  );
}

export class UnitRecords {
  private readonly opened = new Map<Unit, UnitRecord>();

  constructor(
    private readonly store: RecordStore,
    private readonly linesOf: (unit: string) => readonly Line[],
  ) {}

  get<Key extends keyof UnitRecord>(key: Key, unit: Unit): UnitRecord[Key] {
    const record = getOrCreate(this.opened, unit, (): UnitRecord => {
      const bytes = this.store.get(unit.id);
      return bytes ? JSON.parse(new TextDecoder().decode(bytes)) : BLANK;
    });
    return (key === "ownership" ? { ...record, ownership: this.withLines(record.ownership) } : record)[key];
  }

  private withLines({ obligations, citations }: Evidence): Evidence {
    const lineIn = (unit: string, id: unknown): Line | undefined => this.linesOf(unit).find((line) => line.id === id);
    const linesOf = ({ unit, lines }: Citation): Line[] => lines.map((id) => present(lineIn(unit, id), `${id}`));
    return { obligations, citations: citations.map((each) => ({ ...each, lines: linesOf(each) })) };
  }
}
