import { countUpTo } from "../../python/text/lines.js";

interface Level<T> {
  closeness: number;
  items: T[];
  taken: number;
}

/** A queue by closeness, in which equals keep their order. Thousands may be equal, so they share a level. */
export class ClosestFirst<T> {
  /** Farthest first. */
  private readonly levels: Level<T>[] = [];

  add(item: T, closeness: number): void {
    const at = countUpTo(this.levels, (level) => level.closeness < closeness);
    const level = this.levels[at];
    if (level?.closeness === closeness) level.items.push(item);
    else this.levels.splice(at, 0, { closeness, items: [item], taken: 0 });
  }

  take(): T | undefined {
    const level = this.levels.at(-1);
    if (level && level.taken + 1 === level.items.length) this.levels.pop();
    return level?.items[level.taken++];
  }
}
