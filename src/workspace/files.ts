import { type Dirent, existsSync, lstatSync, readdirSync, type Stats } from "node:fs";
import { join } from "node:path";
import { getOrCreate } from "../contract/collections.js";
import { CannotRun } from "../contract/diagnostic.js";
import { findRepository, gitPaths } from "./git.js";
import { IgnoreRules } from "./ignore-rules.js";
import { ABSENT, causeOf } from "./io-error.js";
import {
  type FileKind,
  type Layout,
  type Listed,
  Listing,
  type ListOptions,
  NOT_CHECKED_OUT,
  NOT_UTF8,
} from "./listing.js";
import { readBytes } from "./read.js";
import { orNull } from "./system.js";

/** Outside git, there may be no ignore file to say that these folders hold no source of the project. */
const NEVER_WALKED = [".git", "node_modules", "__pycache__"];

/** The wanted files that git would track, relative to the root, with forward slashes, sorted. */
export function listFiles(root: string, options: ListOptions): Listed {
  const listing = new Listing(diskLayout(root), options);
  new DiskSearch(root, listing).addTree("");
  return listing.result();
}

/** One look at a folder answers for all that is in it, which is much quicker than to ask after each path. */
function diskLayout(root: string): Layout {
  const folders = new Map<string, Map<string, Dirent> | null>();
  /** Null if the path's folder cannot be read, and undefined if the folder has no such name. */
  const entryAt = (path: string): Dirent | null | undefined => {
    const cut = path.lastIndexOf("/") + 1;
    const entries = getOrCreate(folders, path.slice(0, cut), () => entriesByName(join(root, path.slice(0, cut))));
    return entries ? entries.get(path.slice(cut)) : null;
  };
  return {
    exists: (path) => (path.endsWith("/") || entryAt(path) !== undefined) && existsSync(join(root, path)),
    kindOf(path) {
      const entry = path.includes("\uFFFD") ? null : entryAt(path);
      if (entry) return kindOf(entry);
      // The file system may know the path under another case or form of its name.
      try {
        return kindOf(lstatSync(join(root, path)));
      } catch (error) {
        const reason = causeOf(error);
        if (reason !== ABSENT) return { reason };
        // A name that is not UTF-8 comes back with replacement characters, and then names no file.
        return path.includes("\uFFFD") ? { reason: NOT_UTF8 } : null;
      }
    },
  };
}

function entriesByName(folder: string): Map<string, Dirent> | null {
  return orNull(() => new Map(readdirSync(folder, { withFileTypes: true }).map((entry) => [entry.name, entry])));
}

function kindOf(type: Stats | Dirent): FileKind {
  if (type.isSymbolicLink()) return "link";
  return type.isDirectory() ? "folder" : type.isFile() ? "file" : "other";
}

/** A `folder` is empty for the root, and otherwise ends in a slash. */
class DiskSearch {
  constructor(
    private readonly root: string,
    private readonly listing: Listing,
  ) {}

  addTree(folder: string): void {
    const repository = findRepository(join(this.root, folder));
    const listed = repository && gitPaths(repository);
    if (!listed) {
      this.walk(folder, new IgnoreRules());
      return;
    }
    for (const path of listed.paths) this.addListed(folder + path);
    for (const path of listed.sparse)
      if (!existsSync(join(this.root, folder, path))) this.listing.skipSparse(folder + path);
    for (const path of listed.unreadableFolders) this.skipFolder(folder + path, "the folder cannot be read");
  }

  /** Git lists what its index holds, which may since have been deleted or replaced by something else. */
  private addListed(path: string): void {
    if (path.endsWith("/")) {
      this.skipFolder(path.slice(0, -1), "it is a separate git repository");
      return;
    }
    if (this.listing.addListed(path) !== "folder") return;
    const names = this.listing.mayEnter(path) ? this.entriesOf(`${path}/`).map(({ name }) => name) : null;
    if (names?.includes(".git")) this.addTree(`${path}/`);
    else if (names?.length === 0) this.listing.skip(path, NOT_CHECKED_OUT);
  }

  private walk(folder: string, outer: IgnoreRules): void {
    const entries = this.entriesOf(folder);
    const hasRules = entries.some((entry) => entry.name === ".gitignore" && entry.isFile());
    const gitignore = hasRules ? readBytes(this.root, `${folder}.gitignore`) : null;
    const rules = outer.inside(
      folder,
      gitignore && "bytes" in gitignore ? new TextDecoder().decode(gitignore.bytes) : "",
    );
    for (const entry of entries) {
      const path = folder + entry.name;
      if (NEVER_WALKED.includes(entry.name) || rules.ignores(entry.isDirectory() ? `${path}/` : path)) continue;
      // A name that was not UTF-8 may name no file, which only a second look can tell.
      if (!entry.isDirectory() && entry.name.includes("\uFFFD")) this.listing.addListed(path);
      else if (!entry.isDirectory()) this.listing.addFile(path, kindOf(entry));
      else if (this.listing.mayEnter(path)) this.walk(`${path}/`, rules);
    }
  }

  private entriesOf(folder: string): Dirent[] {
    try {
      return readdirSync(join(this.root, folder), { withFileTypes: true });
    } catch (error) {
      if (folder === "") throw new CannotRun({ code: "io", message: `cannot read ${this.root}: ${causeOf(error)}` });
      this.listing.skip(folder.slice(0, -1), "the folder cannot be read");
      return [];
    }
  }

  private skipFolder(path: string, reason: string): void {
    if (this.listing.mayEnter(path)) this.listing.skip(path, reason);
  }
}
