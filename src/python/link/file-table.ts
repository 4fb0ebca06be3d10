import type { SourceFile } from "./source-file.js";

/** One entry for each row of each file. On a large project, much quicker than a map keyed by the rows. */
export class FileTable<T> {
  private readonly byFile = new Map<SourceFile, (T | undefined)[]>();
  private lastFile: SourceFile | undefined;
  private lastRows: (T | undefined)[] = [];

  constructor(private readonly table: "bindings" | "expressions" | "calls") {}

  of(file: SourceFile): (T | undefined)[] {
    if (file === this.lastFile) return this.lastRows;
    let rows = this.byFile.get(file);
    if (!rows) {
      rows = new Array(file.facts[this.table].length);
      this.byFile.set(file, rows);
    }
    this.lastFile = file;
    this.lastRows = rows;
    return rows;
  }
}

export function store<T>(rows: (T | undefined)[], index: number, entry: T): T {
  rows[index] = entry;
  return entry;
}
