import { mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { CannotRun } from "../contract/diagnostic.js";
import { ATTRIBUTES_PATH, FACTS_FOLDER, PACK_FOLDER, PACK_PATH, PREFIX_PATH } from "../contract/paths.js";
import { scratchFolder, writeAtomically } from "./atomic-write.js";
import { statsOf, writing } from "./io-error.js";
import { readBytes } from "./read.js";
import type { Tree } from "./tree.js";

export interface PackTexts {
  pack: string;
  prefix: string;
}

export const ATTRIBUTES = "* text eol=lf\n";

/** Each text is null when its file is absent. */
export function readPackFiles(tree: Tree): { pack: string | null; prefix: string | null } {
  return { pack: tree.text(PACK_PATH), prefix: tree.text(PREFIX_PATH) };
}

export function textsByPath({ pack, prefix }: PackTexts): Map<string, string> {
  return new Map<string, string>().set(PACK_PATH, pack).set(PREFIX_PATH, prefix);
}

export function factPaths(tree: Tree): string[] {
  return tree.inside(FACTS_FOLDER).filter((path) => path.endsWith(".json"));
}

export function writePackFiles(root: string, { pack, prefix }: PackTexts): void {
  // Everything is checked first, so that a refusal leaves the sealed pack as it was.
  checkPlace(root, PACK_FOLDER, "folder");
  checkPlace(root, PREFIX_PATH, "file");
  checkPlace(root, PACK_PATH, "file");
  const hasAttributes = checkPlace(root, ATTRIBUTES_PATH, "file");

  writing(PACK_FOLDER, () => mkdirSync(join(root, PACK_FOLDER), { recursive: true }));
  if (!hasAttributes) replace(root, ATTRIBUTES_PATH, ATTRIBUTES);
  // pack.json holds the seal, so it goes last: an interrupted write cannot seal a prefix that is not there.
  replace(root, PREFIX_PATH, prefix);
  replace(root, PACK_PATH, pack);
}

export function writeFactFile(root: string, path: string, text: string): void {
  checkPlace(root, PACK_FOLDER, "folder");
  checkPlace(root, FACTS_FOLDER, "folder");
  checkPlace(root, path, "file");
  writing(FACTS_FOLDER, () => mkdirSync(join(root, FACTS_FOLDER), { recursive: true }));
  replace(root, path, text);
}

export function removeFactFile(root: string, path: string): void {
  checkPlace(root, PACK_FOLDER, "folder");
  checkPlace(root, FACTS_FOLDER, "folder");
  writing(path, () => rmSync(join(root, path)));
}

/** Whether `path` exists. Throws if it is anything but a real file or folder, as expected. */
function checkPlace(root: string, path: string, expected: "file" | "folder"): boolean {
  const stats = statsOf(join(root, path), path);
  if (!stats) return false;
  if (expected === "file" ? stats.isFile() : stats.isDirectory()) return true;
  throw new CannotRun({
    code: "io",
    message: `cannot write ${path}: it is ${stats.isSymbolicLink() ? "a symbolic link" : `not a ${expected}`}`,
    location: { path },
    help: "move it out of the way, then run the command again",
  });
}

function replace(root: string, path: string, text: string): void {
  const current = readBytes(root, path);
  if ("bytes" in current && current.bytes.equals(Buffer.from(text))) return;
  writing(path, () => writeAtomically(join(root, path), text, { scratch: scratchFolder(root) }));
}
