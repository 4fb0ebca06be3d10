import { closeSync, openSync, readFileSync, readSync, realpathSync, statSync } from "node:fs";
import { createRequire } from "node:module";
import { isAbsolute, join, relative, sep } from "node:path";
import { ABSENT, cannotRead, causeOf } from "./io-error.js";

const MAX_FILE_MB = 16;
export const MAX_FILE_BYTES = MAX_FILE_MB * 2 ** 20;
/** As many bytes as a kernel reads to find a script's interpreter. */
export const FIRST_LINE_BYTES = 256;

export const TOO_LARGE = `it is larger than ${MAX_FILE_MB} MB`;
export const OUTSIDE = "it leads outside the project";
export const NOT_A_FILE = "it is not a regular file";

export type Content = { bytes: Buffer } | { reason: string };

/** Reads a regular file inside the root. `path` may come from a pack, so it is not trusted to stay there. */
export function readBytes(root: string, path: string, most?: number): Content {
  try {
    const file = realpathSync.native(join(root, path));
    // `file` is a real path, so a root that it begins with is real too, and needs no look-up.
    if (!file.startsWith(root + sep) && !isInside(realpathSync.native(root), file)) return { reason: OUTSIDE };
    // Checked before opening, since opening a pipe would wait for a writer.
    const stats = statSync(file);
    if (!stats.isFile()) return { reason: NOT_A_FILE };
    if (stats.size > MAX_FILE_BYTES) return { reason: TOO_LARGE };
    return { bytes: most === undefined ? readFileSync(file) : readStart(file, most) };
  } catch (error) {
    return { reason: causeOf(error) };
  }
}

function readStart(file: string, most: number): Buffer {
  const descriptor = openSync(file, "r");
  try {
    const bytes = Buffer.alloc(most);
    return bytes.subarray(0, readSync(descriptor, bytes));
  } finally {
    closeSync(descriptor);
  }
}

export function firstLineOf(file: Content): string {
  return "bytes" in file ? (file.bytes.toString("latin1", 0, FIRST_LINE_BYTES).split(/[\r\n]/, 1)[0] ?? "") : "";
}

export function isInside(folder: string, file: string): boolean {
  const way = relative(folder, file);
  return way.split(sep)[0] !== ".." && !isAbsolute(way);
}

/** The text with LF line ends and no byte order mark, or null if the file is absent. */
export function readText(root: string, path: string): string | null {
  return textOf(readBytes(root, path), path);
}

export function textOf(file: Content, path: string): string | null {
  if ("bytes" in file) return decode(file.bytes).replaceAll("\r\n", "\n");
  if (file.reason === ABSENT) return null;
  throw cannotRead(path, file.reason);
}

/** Windows PowerShell writes UTF-16 with a byte order mark. */
function decode(bytes: Buffer): string {
  const mark = bytes.toString("hex", 0, 2);
  if (mark !== "fffe" && mark !== "feff") return bytes.toString("utf8").replace(/^\ufeff/, "");
  return iconv().decode(bytes, mark === "fffe" ? "utf-16le" : "utf-16be");
}

/** The library is loaded on first use, since nearly every file is UTF-8. */
export function iconv(): typeof import("iconv-lite") {
  return createRequire(import.meta.url)("iconv-lite");
}
