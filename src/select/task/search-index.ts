/** All that a search needs of a set of files. It is plain data, so that it can be stored. */

import type { Catalogue, Passage } from "../../contract/catalogue.js";
import { getOrCreate } from "../../contract/collections.js";
import { nameOf, pathOf } from "../../contract/ids.js";
import { indexOf, type TextIndex } from "./text-index.js";

export interface Entry extends Passage {
  path: string;
  name: string;
  /** The class or function around it; empty at the top of a file. */
  outer: string;
  /** The last two names of its file as a module, outermost first. */
  module: string[];
}

export interface SearchIndex {
  entries: Entry[];
  bodies: TextIndex;
  names: TextIndex;
  outers: TextIndex;
  paths: TextIndex;
  /** For each entry, the number of its file, and of the top-level class or function that holds it. */
  files: Int32Array;
  families: Int32Array;
}

export function indexFiles(paths: readonly string[], catalogue: Catalogue): SearchIndex {
  const entries = paths.flatMap((path) => catalogue.passages(path)).map(entryOf);
  const index = (text: (entry: Entry) => string): TextIndex => indexOf(entries.map(text));
  return {
    entries,
    bodies: index((entry) => catalogue.textOf(entry)),
    names: index(({ name }) => name),
    outers: index(({ outer }) => outer),
    paths: index(({ kind, path }) => (kind === "module" ? withoutExtension(path) : "")),
    files: numbered(entries.map(({ path }) => path)),
    families: numbered(entries.map(({ unit, path }) => `${path} ${nameOf(unit).split(".")[0]}`)),
  };
}

function entryOf(passage: Passage): Entry {
  const path = pathOf(passage.unit);
  const [name = "", outer = ""] = nameOf(passage.unit).replace(/#\d+/g, "").split(".").reverse();
  // A file with a name such as `__init__` stands for its folder.
  const module = withoutExtension(path)
    .split("/")
    .filter((part) => !part.startsWith("__"));
  return { ...passage, path, name: name.startsWith("<") ? "" : name, outer, module: module.slice(-2) };
}

function withoutExtension(path: string): string {
  return path.replace(/\.\w+$/, "");
}

function numbered(keys: readonly string[]): Int32Array {
  const numbers = new Map<string, number>();
  return Int32Array.from(keys, (key) => getOrCreate(numbers, key, () => numbers.size));
}
