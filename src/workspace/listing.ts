/** Which files count as a project's source. The work tree and the index share these rules, so that they agree. */
import { posix } from "node:path";
import type { Ignore } from "ignore";
import { getOrCreate } from "../contract/collections.js";
import type { SkippedFile } from "../contract/diagnostic.js";
import { sortedBy, sortedDistinct } from "../contract/order.js";
import { matcher } from "./ignore-rules.js";
import { NOT_A_FILE } from "./read.js";

/**
 * `if-plain`: the file may be of no use, so nothing is said if it cannot be listed.
 * `unread`: the file may hold code, but is only named, with this reason.
 */
export type Interest = boolean | "if-plain" | { unread: string };

export interface ListOptions {
  wanted(path: string): Interest;
  /** Patterns in gitignore syntax, relative to the root. */
  exclude: string[];
}

export interface Listed {
  paths: string[];
  skipped: SkippedFile[];
}

export type FileKind = "file" | "folder" | "link" | "other";

export const NOT_CHECKED_OUT = "it is a submodule that is not checked out; run `git submodule update --init`";
export const NOT_UTF8 = "its name is not UTF-8";

/** What the rules need to know of a place. Paths are relative to the root. */
export interface Layout {
  /** The kind of the path itself, even if it is a link. Null if it is absent. */
  kindOf(path: string): FileKind | { reason: string } | null;
  /** Follows links. With a final slash, only a folder counts. */
  exists(path: string): boolean;
}

export class Listing {
  private readonly paths: string[] = [];
  private readonly skipped = new Map<string, SkippedFile>();
  private readonly excluded: Ignore;
  private readonly entered = new Map<string, boolean>([[".", true]]);

  constructor(
    private readonly layout: Layout,
    private readonly options: ListOptions,
  ) {
    this.excluded = matcher(options.exclude);
  }

  result(): Listed {
    return { paths: sortedDistinct(this.paths), skipped: sortedBy(this.skipped.values(), ({ path }) => path) };
  }

  /** Adds a path that git lists, unless it is a folder. Null if it is absent, or in a folder that is left out. */
  addListed(path: string): FileKind | null {
    const kind = this.mayEnter(posix.dirname(path)) ? this.kindOf(path) : null;
    if (kind !== null && kind !== "folder") this.addFile(path, kind);
    return kind;
  }

  addFile(path: string, kind: FileKind): void {
    const isFolderLink = kind === "link" && this.layout.exists(`${path}/`);
    if (kind === "file") {
      const interest = this.options.wanted(path);
      if (!interest || this.isExcluded(path)) return;
      if (typeof interest === "object") this.skip(path, interest.unread);
      else this.paths.push(path);
    } else if (isFolderLink ? !this.isExcluded(`${path}/`) : this.isWanted(path))
      this.skip(path, kind === "link" ? "it is a symbolic link" : NOT_A_FILE);
  }

  /** Decided once for each folder, outermost first, so that a folder left out is reported once. */
  mayEnter(path: string): boolean {
    return getOrCreate(this.entered, path, () => {
      if (!this.mayEnter(posix.dirname(path)) || this.isExcluded(`${path}/`)) return false;
      const kind = this.kindOf(path);
      if (kind === "link") this.addFile(path, kind);
      if (kind !== "folder") return false;
      // An environment made in the root itself cannot be left out whole.
      const isEnvironment = this.holdsEnvironment(posix.basename(path) === "site-packages" ? "." : path);
      if (isEnvironment) this.skip(path, "it is a virtual environment");
      return !isEnvironment;
    });
  }

  /** Unlike a deleted file, a file outside the sparse checkout is still part of the project. */
  skipSparse(path: string): void {
    if (this.isWanted(path)) this.skip(path, "it lies outside the sparse checkout");
  }

  skip(path: string, reason: string): void {
    this.skipped.set(path, { path, reason });
  }

  private holdsEnvironment(path: string): boolean {
    return this.layout.exists(`${path}/pyvenv.cfg`) || this.layout.exists(`${path}/conda-meta`);
  }

  private isWanted(path: string): boolean {
    return this.options.wanted(path) === true && !this.isExcluded(path);
  }

  private isExcluded(path: string): boolean {
    return this.options.exclude.length > 0 && this.excluded.ignores(path);
  }

  private kindOf(path: string): FileKind | null {
    const kind = this.layout.kindOf(path);
    if (kind === null || typeof kind === "string") return kind;
    if (this.isWanted(path)) this.skip(path, kind.reason);
    return null;
  }
}
