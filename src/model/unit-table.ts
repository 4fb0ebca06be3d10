import type { Definition } from "../python/link/source-file.js";

/** One entry for each unit. On a large project it is much quicker than a map. */
export class UnitTable<T> {
  private readonly rows: (T | undefined)[] = [];

  get({ serial }: Definition): T | undefined {
    return serial < this.rows.length ? this.rows[serial] : undefined;
  }

  set({ serial }: Definition, entry: T): T {
    // Without gaps, or the engine would make a hash table of it.
    while (this.rows.length < serial) this.rows.push(undefined);
    this.rows[serial] = entry;
    return entry;
  }
}
