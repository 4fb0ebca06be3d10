/** All that a search needs of a set of files. It is plain data, so that it can be stored. */

import { getOrCreate } from "../contract/collections.js";
import { nameOf, pathOf } from "../contract/ids.js";
import type { Project } from "../model/project.js";
import type { CodeFile } from "../model/units.js";
import { type Passage, passagesIn, textOf } from "./passages.js";
import { type Grouping, groupingOf, indexOf, type TextIndex } from "./text-index.js";

export interface IndexedUnit extends Passage {
  path: string;
  name: string;
  /** The class or function around the unit; empty at the top of a file. */
  outer: string;
  /** The last two names of its file as a module, outermost first. */
  module: string[];
}

export interface SearchIndex {
  /** The units of one file stand together. */
  entries: IndexedUnit[];
  bodies: TextIndex;
  names: TextIndex;
  outers: TextIndex;
  paths: TextIndex;
  /** The bodies by file, and by the top-level class or function that holds them. */
  files: Grouping;
  families: Grouping;
  pathsByFile: Grouping;
}

export function indexFiles(sources: readonly CodeFile[], project: Project): SearchIndex {
  const entries = sources.flatMap((file) => passagesIn(file, project)).map(indexedUnit);
  const index = (text: (entry: IndexedUnit) => string): TextIndex => indexOf(entries.map(text));
  const bodies = index((entry) => textOf(entry, project));
  const pathWords = index(({ kind, path }) => (kind === "module" ? withoutExtension(path) : ""));
  const files = numbered(entries.map(({ path }) => path));
  return {
    entries,
    bodies,
    names: index(({ name }) => name),
    outers: index(({ outer }) => outer),
    paths: pathWords,
    files: groupingOf(bodies, files),
    families: groupingOf(bodies, numbered(entries.map(({ unit, path }) => `${path} ${nameOf(unit).split(".")[0]}`))),
    pathsByFile: groupingOf(pathWords, files),
  };
}

function indexedUnit(passage: Passage): IndexedUnit {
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
