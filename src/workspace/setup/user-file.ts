/** Files that belong to the user. A change is planned first, so that a refusal comes before any write. */

import { isUtf8 } from "node:buffer";
import { existsSync, lstatSync, mkdirSync, realpathSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { CannotRun } from "../../contract/diagnostic.js";
import { scratchFolder, writeAtomically } from "../atomic-write.js";
import { ABSENT, writing } from "../io-error.js";
import { isInside, OUTSIDE, readBytes } from "../read.js";

export interface Change {
  file: string;
  action: "created" | "updated" | "unchanged";
  /** Something that the user should know about the file. */
  note?: string | undefined;
  apply(): void;
}

/** The text exactly as written, line ends and byte order mark included. Null if the file is absent. */
export function readUserFile(base: string, path: string): string | null {
  const bytes = readUserBytes(base, path);
  if (bytes === null || isUtf8(bytes)) return bytes?.toString() ?? null;
  throw cannotEdit(path, "it is not UTF-8");
}

/** A link inside `base` is written through, and stays a link. */
export function planWrite(base: string, path: string, content: string | Buffer, newMode?: number): Change {
  const file = join(base, path);
  const before = readUserBytes(base, path);
  if (before?.equals(Buffer.from(content))) return unchanged(file);
  return {
    file,
    action: before === null ? "created" : "updated",
    apply: () =>
      writing(path, () => {
        mkdirSync(dirname(file), { recursive: true });
        const [target, mode] = before === null ? [file, newMode] : [realpathSync.native(file), statSync(file).mode];
        writeAtomically(target, content, { mode, scratch: scratchFolder(base) });
      }),
  };
}

export function unchanged(file: string, note?: string): Change {
  return { file, action: "unchanged", note, apply: () => {} };
}

export function cannotEdit(path: string, reason: string, help = "mend it, then run the command again"): CannotRun {
  return new CannotRun({
    code: "init",
    message: `cannot edit ${path}: ${reason}`,
    notes: ["nothing was written"],
    help,
  });
}

function readUserBytes(base: string, path: string): Buffer | null {
  const content = readBytes(base, path);
  if ("bytes" in content) return content.bytes;
  if (content.reason !== ABSENT) throw cannotEdit(path, content.reason);
  if (existsSync(base)) checkParents(base, path);
  return null;
}

/** What already stands on the way to a new file must be a folder of the project. */
function checkParents(base: string, path: string): void {
  let way = "";
  for (const name of path.split("/")) {
    way = way === "" ? name : `${way}/${name}`;
    const place = join(base, way);
    if (!lstatSync(place, { throwIfNoEntry: false })) return;
    if (!existsSync(place)) throw cannotEdit(way, "it is a symbolic link to nothing");
    if (!isInside(realpathSync.native(base), realpathSync.native(place))) throw cannotEdit(way, OUTSIDE);
    if (!statSync(place).isDirectory()) throw cannotEdit(way, "it is not a folder");
  }
}
