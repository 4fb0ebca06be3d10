/** What the first part of an absolute import stands for, and whether the path at run time could change that. */

import { posix } from "node:path";
import { append, getOrCreate, put } from "../../contract/collections.js";
import { folderOf } from "../../contract/paths.js";
import { foldersOnPath } from "../manifests/manifest.js";
import { stemOf } from "../text/source-paths.js";
import { PRELOADED_MODULES, STANDARD_MODULES } from "./known-names.js";
import type { Layout } from "./layout.js";
import { isWritten, type Module, type ModuleIndex, within } from "./module-index.js";

export class TopLevels {
  private readonly packagesByName = new Map<string, Module[]>();
  /** Modules in a folder that is no package. */
  private readonly looseModulesByName = new Map<string, Module[]>();
  private readonly searchPaths = new Map<string, string[]>();
  /** The modules found, by the importing file or its folder, then by name. */
  private readonly known = new Map<string, Map<string, Module[]>>();

  constructor(
    private readonly index: ModuleIndex,
    private readonly layout: Layout,
  ) {
    for (const module of index.all()) {
      if (index.isRegularPackage(folderOf(module.stem))) continue;
      if (index.isRegularPackage(module.stem)) append(this.packagesByName, posix.basename(module.stem), module);
      if (module.stem.includes("/") && !index.isInsidePackage(folderOf(module.stem)))
        append(this.looseModulesByName, posix.basename(module.stem), module);
    }
  }

  /** The modules that a top-level name can mean, in the order of the search. Null if only the run can tell. */
  find(fromPath: string, name: string): Module[] | null {
    // Files in one folder get one answer, but for a namesake, and for those outside the product.
    const isAlone = fromPath.includes(`${name}.py`) || !this.layout.product.has(fromPath);
    const importer = isAlone ? fromPath : folderOf(fromPath);
    const known = this.known.get(importer) ?? put(this.known, importer, new Map<string, Module[]>());
    const found = known.get(name) ?? put(known, name, this.search(fromPath, name));
    if (STANDARD_MODULES.has(name)) return found;
    return this.mayBeRedirected(fromPath, name, found) || this.mayMeanNeighbour(fromPath, name, found) ? null : found;
  }

  /** Packages that are not on the path, but may be installed. The product never means a test's double. */
  packagesElsewhere(fromPath: string, name: string): Module[] {
    const { product } = this.layout;
    const all = this.packagesByName.get(name) ?? [];
    return product.has(fromPath) ? all.filter(({ file }) => !file || product.has(file.path)) : all;
  }

  private search(fromPath: string, name: string): Module[] {
    const renamed = this.layout.roots.flatMap((root) => (root.name === name && this.index.at(root.folder)) || []);
    if (renamed.length > 0) return renamed;
    if (PRELOADED_MODULES.has(name)) return [];
    const beside = this.besideScript(fromPath, name);
    if (beside) return [beside];
    const isStandard = STANDARD_MODULES.has(name);
    const roots = isStandard ? this.shadowingRoots(fromPath) : this.searchPath(folderOf(fromPath));
    const found = roots.flatMap((root) => this.index.at(within(root, name)) ?? []);
    // A file does not import itself: `celery.py` with `from celery import Celery` means the dependency.
    const real = found.filter(
      (module) => isWritten(module) && (module.isPackage || (module.file?.path ?? module.skipped) !== fromPath),
    );
    if (real.length > 0 || isStandard) return real;
    const elsewhere = this.packagesElsewhere(fromPath, name);
    // A project's folder often has the name of the package inside it, and is then no namespace package.
    const [only] = elsewhere;
    const isMeant = only && elsewhere.length === 1 && found.every(({ stem }) => only.stem.startsWith(`${stem}/`));
    return isMeant ? elsewhere : found.filter((module) => !module.file);
  }

  private besideScript(fromPath: string, name: string): Module | undefined {
    for (let folder = folderOf(fromPath); folder !== ""; folder = folderOf(folder)) {
      const module = this.index.at(within(folder, name));
      if (!module || !isWritten(module)) continue;
      return !this.importsItsNamesake(module) && this.layout.scriptFolders.isOnPath(folder) ? module : undefined;
    }
    return undefined;
  }

  /** Away from a script, a file shadows the standard library only from the top of the project. */
  private shadowingRoots(fromPath: string): string[] {
    return this.index.isRegularPackage("") ? [] : this.searchPath(folderOf(fromPath)).filter((root) => root === "");
  }

  /** The path, nearest first: each enclosing non-package folder, its `src` and `lib`, then the manifests' roots. */
  private searchPath(folder: string): string[] {
    return getOrCreate(this.searchPaths, folder, () => {
      const roots: string[] = [];
      for (let at = folder; ; at = folderOf(at)) {
        if (at === "" || !this.index.isInsidePackage(at)) {
          roots.push(
            at,
            ...["src", "lib"].map((name) => within(at, name)).filter((root) => !this.index.isRegularPackage(root)),
          );
        }
        if (at === "") return [...new Set([...roots, ...foldersOnPath(this.layout.roots)])];
      }
    });
  }

  /** The project has another module of this name, and only the path at run time can tell whether that is meant. */
  private mayBeRedirected(fromPath: string, name: string, found: readonly Module[]): boolean {
    const { pathChanges } = this.layout;
    const added = pathChanges.added(found.length > 0 ? folderOf(fromPath) : undefined);
    if (added.some((folder) => this.competesWith(this.index.at(within(folder, name)), fromPath, found))) return true;
    return (this.looseModulesByName.get(name) ?? []).some((module) => {
      if (found.includes(module) || module.stem === stemOf(fromPath)) return false;
      // What was found is given up only for a folder that is named, and never for a namespace package.
      if (found.length > 0) return isWritten(module) && pathChanges.names(folderOf(module.stem));
      return pathChanges.mayAdd(folderOf(module.stem));
    });
  }

  /** A package's file may be run as a script, and then imports those beside it by their bare names. */
  private mayMeanNeighbour(fromPath: string, name: string, found: readonly Module[]): boolean {
    const folder = folderOf(fromPath);
    const neighbour = this.index.at(within(folder, name));
    return this.competesWith(neighbour, fromPath, found) && this.layout.scriptFolders.mayBeOnPath(folder);
  }

  /** The package around the importer is loaded already, and so has no rival. */
  private competesWith(module: Module | undefined, fromPath: string, found: readonly Module[]): boolean {
    if (!module || !isWritten(module) || found.includes(module) || this.importsItsNamesake(module)) return false;
    return !found.some(({ stem }) => fromPath.startsWith(`${stem}/`));
  }

  /** A `celery.py` with `from celery import Celery` shows that its own name is also a dependency's. */
  private importsItsNamesake({ stem, file, isPackage }: Module): boolean {
    if (isPackage || !file || !this.layout.product.has(file.path)) return false;
    return file.imports.some(({ level, module }) => level === 0 && module.split(".")[0] === posix.basename(stem));
  }
}
