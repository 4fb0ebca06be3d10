import type { Unit } from "./units.js";

/** One entry for each unit. On a large project it is much quicker than a map. */
export class UnitTable<T> {
  private readonly rows: (T | undefined)[] = [];

  get({ serial }: Unit): T | undefined {
    return serial < this.rows.length ? this.rows[serial] : undefined;
  }

  set({ serial }: Unit, entry: T): T {
    // Without gaps, or the engine would make a hash table of it.
    while (this.rows.length < serial) this.rows.push(undefined);
    this.rows[serial] = entry;
    return entry;
  }
}
