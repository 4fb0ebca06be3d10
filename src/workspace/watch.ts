import { lstatSync, type Stats } from "node:fs";
import { join } from "node:path";
import type { ListOptions } from "./listing.js";
import { stillHolds, type Trace, traced } from "./trace.js";
import type { Tree } from "./tree.js";

/** The coarsest clock of a common file system. Within it, a second edit could leave the times as they were. */
const CLOCK_TICK_MS = 2000;
const STAMPED = ["dev", "ino", "size", "mtimeMs", "ctimeMs"] as const;

/** A trace that is checked again and again, and so skips each file that has not been touched since it last held. */
export class Watch {
  /** What is read through this is watched. */
  readonly tree: Tree;
  private readonly trace: Trace;
  private stamps: (Stats | null)[] = [];

  constructor(
    private readonly root: string,
    private readonly source: Tree,
    private readonly wanted: ListOptions["wanted"],
  ) {
    ({ tree: this.tree, trace: this.trace } = traced(source));
  }

  hasChanged(): boolean {
    // Taken before the contents are read, so that an edit in between shows next time.
    const stamps = this.trace.map(([question]) => (question[0] === "bytes" ? this.stampOf(question[1]) : null));
    const touched = this.trace.filter((_, at) => !isUntouched(this.stamps[at], stamps[at]));
    if (!stillHolds(touched, this.source, this.wanted)) return true;
    this.stamps = stamps;
    return false;
  }

  /** A program can set a file's mtime back, but not its ctime. Null when only the content can tell. */
  private stampOf(path: string): Stats | null {
    try {
      const stats = lstatSync(join(this.root, path));
      return stats.isFile() && Date.now() - stats.ctimeMs >= CLOCK_TICK_MS ? stats : null;
    } catch {
      return null;
    }
  }
}

function isUntouched(before: Stats | null | undefined, now: Stats | null | undefined): boolean {
  return before && now ? STAMPED.every((field) => before[field] === now[field]) : false;
}
