/** Finds the file behind an import, as Python would with the project installed. */

import { posix } from "node:path";
import { append, getOrCreate, put } from "../../contract/collections.js";
import { folderOf, isSourcePath, stemOf } from "../files.js";
import type { ImportRoot } from "../manifests/manifest.js";
import { STANDARD_MODULES } from "./known-names.js";
import type { Layout } from "./layout.js";
import type { SourceFile } from "./source-file.js";

export interface Module {
  /** The path without `.py` or `/__init__.py`. */
  readonly stem: string;
  /** Null for a namespace package, and for a file that was skipped. */
  readonly file: SourceFile | null;
  readonly skipped: string | null;
  readonly isPackage: boolean;
  /** It is written in Cython. */
  readonly isCompiled?: boolean;
}

function within(folder: string, name: string): string {
  return folder === "" ? name : `${folder}/${name}`;
}

/** Unlike a namespace package, it has code, whether or not that was read. */
function isWritten({ file, skipped, isCompiled }: Module): boolean {
  return file !== null || skipped !== null || isCompiled === true;
}

export class Modules {
  private readonly byStem = new Map<string, Module>();
  private readonly packagesByName = new Map<string, Module[]>();
  /** Modules in a folder that is no package. */
  private readonly straysByName = new Map<string, Module[]>();
  /** Folders that were skipped whole, by name. */
  private readonly unread = new Map<string, Module>();
  /** The folders that manifests put on the path. */
  private readonly projectRoots: readonly string[];
  private readonly renamed: readonly ImportRoot[];
  private readonly searchPaths = new Map<string, string[]>();
  /** By the importing file or its folder, then by name. */
  private readonly topLevels = new Map<string, Map<string, Module[]>>();

  constructor(
    files: readonly SourceFile[],
    skipped: readonly string[],
    private readonly layout: Layout,
  ) {
    this.projectRoots = layout.roots.filter(({ name }) => name === "").map(({ folder }) => folder);
    this.renamed = layout.roots.filter(({ name }) => /^\w+$/.test(name));

    for (const path of skipped.filter((each) => !isSourcePath(each)))
      this.unread.set(posix.basename(path), { stem: path, file: null, skipped: path, isPackage: true });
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
    for (const path of layout.cython) {
      const stem = stemOf(path.slice(0, -"x".length));
      const isPackage = posix.basename(path) === "__init__.pyx";
      if (!this.byStem.has(stem))
        this.byStem.set(stem, { stem, file: null, skipped: null, isPackage, isCompiled: true });
    }
    for (const path of [...all.map((each) => each.path), ...layout.cython]) {
      for (let stem = folderOf(path); stem !== ""; stem = folderOf(stem)) {
        if (!this.byStem.has(stem)) this.byStem.set(stem, { stem, file: null, skipped: null, isPackage: true });
      }
    }
    for (const module of this.byStem.values()) {
      if (this.isRegularPackage(folderOf(module.stem))) continue;
      if (this.isRegularPackage(module.stem)) append(this.packagesByName, posix.basename(module.stem), module);
      if (module.stem.includes("/") && !this.isInsidePackage(folderOf(module.stem)))
        append(this.straysByName, posix.basename(module.stem), module);
    }
  }

  all(): Iterable<Module> {
    return this.byStem.values();
  }

  of(file: SourceFile): Module {
    return (
      (isSourcePath(file.path) && this.byStem.get(stemOf(file.path))) || {
        stem: stemOf(file.path),
        file,
        skipped: null,
        isPackage: false,
      }
    );
  }

  child(parent: Module, name: string): Module | undefined {
    return parent.isPackage ? this.byStem.get(within(parent.stem, name)) : undefined;
  }

  /** The name under which a module is imported. */
  dottedName(module: Module): string {
    const renamed = this.renamed.find(({ folder }) => folder === "" || `${module.stem}/`.startsWith(`${folder}/`));
    if (renamed)
      return [renamed.name, ...module.stem.slice(renamed.folder.length).split("/").filter(Boolean)].join(".");
    const folder = folderOf(module.stem);
    let root = folder;
    for (let at = folder; at !== ""; at = folderOf(at)) if (this.isRegularPackage(at)) root = folderOf(at);
    const declared = this.projectRoots.filter((each) => each !== "" && `${root}/`.startsWith(`${each}/`));
    const isSourceFolder = root.startsWith("src/") && !this.isRegularPackage("src");
    root = declared.sort((a, b) => b.length - a.length)[0] ?? (isSourceFolder ? "src" : root);
    return module.stem.slice(root === "" ? 0 : root.length + 1).replaceAll("/", ".");
  }

  /** "outside" is a module of Python or of a dependency; "missing" one that the project should have. */
  find(fromPath: string, dotted: string, level: number): Module | "outside" | "missing" {
    const parts = dotted === "" ? [] : dotted.split(".");
    if (level > 0) {
      let folder = folderOf(fromPath);
      for (let up = 1; up < level; up++) {
        if (folder === "") return "missing";
        folder = folderOf(folder);
      }
      const base = this.byStem.get(folder) ?? { stem: folder, file: null, skipped: null, isPackage: true };
      return this.descend({ ...base, isPackage: true }, parts, base) ?? "missing";
    }
    const [top = "", ...rest] = parts;
    // Only for a file that has the name itself can the answer differ from that for its neighbours.
    const asker = fromPath.includes(`${top}.py`) ? fromPath : folderOf(fromPath);
    const known = this.topLevels.get(asker) ?? put(this.topLevels, asker, new Map<string, Module[]>());
    const tops = known.get(top) ?? put(known, top, this.topLevel(fromPath, top));
    if (this.mayBeRedirected(fromPath, top, tops)) return "missing";
    for (const module of tops) {
      const found = this.descend(module, rest, module);
      if (found) return found;
      // Only a namespace package can go on in another folder, or in a dependency.
      if (isWritten(module)) return "missing";
    }
    if (STANDARD_MODULES.has(top)) return "outside";
    const isAmbiguous = tops.length === 0 && (this.packagesByName.get(top)?.length ?? 0) > 1;
    return this.unread.get(top) ?? (isAmbiguous || this.isOwnName(dotted) ? "missing" : "outside");
  }

  /** It is no dependency, although the project has no source for it. */
  isOwnName(dotted: string): boolean {
    return this.layout.ownNames.some((own) => `${dotted}.`.startsWith(`${own}.`) || own.startsWith(`${dotted}.`));
  }

  /** The packages whose `__init__` runs before this module does, innermost first. */
  around(module: Module): Module[] {
    const parent = module.stem.includes("/") ? this.byStem.get(folderOf(module.stem)) : undefined;
    return parent ? [parent, ...this.around(parent)] : [];
  }

  importedBy(file: SourceFile): Module[] {
    const modules = new Set<Module>();
    for (const expr of file.imports) {
      const module = this.find(file.path, expr.module, expr.level);
      if (typeof module !== "string")
        modules.add(module).add((expr.name !== null && this.child(module, expr.name)) || module);
    }
    return [...modules];
  }

  /** The project has another module of this name, and only the path at run time can tell whether that is meant. */
  private mayBeRedirected(fromPath: string, name: string, found: readonly Module[]): boolean {
    const strays = this.straysByName.get(name);
    if (!strays || STANDARD_MODULES.has(name)) return false;
    const { pathChanges } = this.layout;
    return strays.some((module) => {
      if (found.includes(module) || module.stem === stemOf(fromPath)) return false;
      // What was found is given up only for a folder that is named, and never for a namespace package.
      if (found.length > 0) return isWritten(module) && pathChanges.names(folderOf(module.stem));
      return pathChanges.mayAdd(folderOf(module.stem));
    });
  }

  private descend(from: Module, parts: string[], itself: Module): Module | undefined {
    if (parts.length === 0) return itself;
    return parts.reduce<Module | undefined>((module, part) => module && this.child(module, part), from);
  }

  private topLevel(fromPath: string, name: string): Module[] {
    const renamed = this.renamed.flatMap((root) => (root.name === name && this.byStem.get(root.folder)) || []);
    if (renamed.length > 0) return renamed;
    const isStandard = STANDARD_MODULES.has(name);
    const roots = isStandard ? this.shadowingRoots(fromPath) : this.searchPath(folderOf(fromPath));
    const found = roots.flatMap((root) => this.byStem.get(within(root, name)) ?? []);
    // A file does not import itself: `celery.py` with `from celery import Celery` means the dependency.
    const real = found.filter(
      (module) => isWritten(module) && (module.isPackage || (module.file?.path ?? module.skipped) !== fromPath),
    );
    if (real.length > 0 || isStandard) return real;
    const elsewhere = this.packagesByName.get(name) ?? [];
    // A project's folder often has the name of the package inside it, and is then no namespace package.
    const [only] = elsewhere;
    const isMeant = only && elsewhere.length === 1 && found.every(({ stem }) => only.stem.startsWith(`${stem}/`));
    return isMeant ? elsewhere : found.filter((module) => !module.file);
  }

  /** A file shadows the standard library only from the top of the project, and only for the scripts beside it. */
  private shadowingRoots(fromPath: string): string[] {
    return this.isRegularPackage("") ? [] : this.searchPath(folderOf(fromPath)).filter((root) => root === "");
  }

  /** Nearest first: each enclosing folder that is no package, its `src` and `lib`, then the manifests' roots. */
  private searchPath(folder: string): string[] {
    return getOrCreate(this.searchPaths, folder, () => {
      const roots: string[] = [];
      for (let at = folder; ; at = folderOf(at)) {
        if (at === "" || !this.isInsidePackage(at)) {
          roots.push(
            at,
            ...["src", "lib"].map((name) => within(at, name)).filter((root) => !this.isRegularPackage(root)),
          );
        }
        if (at === "") return [...new Set([...roots, ...this.projectRoots])];
      }
    });
  }

  private isInsidePackage(folder: string): boolean {
    return (
      folder !== "" &&
      (this.isRegularPackage(folder) || (this.isRegularPackage(folderOf(folder)) && folderOf(folder) !== ""))
    );
  }

  private isRegularPackage(stem: string): boolean {
    const module = this.byStem.get(stem);
    return module?.isPackage === true && isWritten(module);
  }
}
