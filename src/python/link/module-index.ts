/** The project's modules by their paths, whoever imports them. */

import { posix } from "node:path";
import { folderOf } from "../../contract/paths.js";
import { isSourcePath, stemOf } from "../text/source-paths.js";
import type { SourceFile } from "./source-file.js";

export interface Module {
  /** The path without `.py` or `/__init__.py`. */
  readonly stem: string;
  /** Null for a namespace package, and for a file that was skipped. */
  readonly file: SourceFile | null;
  readonly skipped: string | null;
  readonly isPackage: boolean;
  /** The module is written in Cython. */
  readonly isCompiled?: boolean;
}

export function within(folder: string, name: string): string {
  return folder === "" ? name : `${folder}/${name}`;
}

/** Whether a module has code, read or not. A namespace package has none. */
export function isWritten({ file, skipped, isCompiled }: Module): boolean {
  return file !== null || skipped !== null || isCompiled === true;
}

export class ModuleIndex {
  private readonly byStem = new Map<string, Module>();

  constructor(files: readonly SourceFile[], skipped: readonly string[], cython: readonly string[]) {
    const all = [
      // A script with no suffix cannot be imported.
      ...files.filter(({ path }) => isSourcePath(path)).map((file) => ({ path: file.path, file })),
      ...skipped.filter(isSourcePath).map((path) => ({ path, file: null })),
    ];
    for (const { path, file } of all) {
      const stem = stemOf(path);
      const isPackage = posix.basename(path) === "__init__.py";
      if (isPackage || !this.byStem.has(stem))
        this.byStem.set(stem, { stem, file, skipped: file ? null : path, isPackage });
    }
    for (const path of cython) {
      const stem = stemOf(path.slice(0, -"x".length));
      const isPackage = posix.basename(path) === "__init__.pyx";
      if (!this.byStem.has(stem))
        this.byStem.set(stem, { stem, file: null, skipped: null, isPackage, isCompiled: true });
    }
    for (const path of [...all.map((each) => each.path), ...cython]) {
      for (let stem = folderOf(path); stem !== ""; stem = folderOf(stem)) {
        if (!this.byStem.has(stem)) this.byStem.set(stem, { stem, file: null, skipped: null, isPackage: true });
      }
    }
  }

  at(stem: string): Module | undefined {
    return this.byStem.get(stem);
  }

  all(): Iterable<Module> {
    return this.byStem.values();
  }

  of(file: SourceFile): Module {
    const stem = stemOf(file.path);
    return (isSourcePath(file.path) && this.byStem.get(stem)) || { stem, file, skipped: null, isPackage: false };
  }

  child(parent: Module, name: string): Module | undefined {
    return parent.isPackage ? this.byStem.get(within(parent.stem, name)) : undefined;
  }

  /** The packages whose `__init__` runs before this module does, innermost first. */
  around(module: Module): Module[] {
    const parent = module.stem.includes("/") ? this.byStem.get(folderOf(module.stem)) : undefined;
    return parent ? [parent, ...this.around(parent)] : [];
  }

  isInsidePackage(folder: string): boolean {
    return [folder, folderOf(folder)].some((each) => each !== "" && this.isRegularPackage(each));
  }

  isRegularPackage(stem: string): boolean {
    const module = this.byStem.get(stem);
    return module?.isPackage === true && isWritten(module);
  }
}
