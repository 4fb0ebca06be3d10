/** What a project says, outside any one import, about where its modules are. */

import { posix } from "node:path";
import { groupBy } from "../../contract/collections.js";
import { folderOf, isAtOrBelow } from "../../contract/paths.js";
import { type ImportRoot, importRootsOf, type Manifest, normalisedName, onPath } from "../manifests/manifest.js";
import { stemOf } from "../text/source-paths.js";
import { STANDARD_MODULES } from "./known-names.js";
import { PathChanges } from "./path-changes.js";
import { ScriptFolders } from "./script-folders.js";
import type { SourceFile } from "./source-file.js";

export interface Layout {
  roots: readonly ImportRoot[];
  /** Dotted names that are, or may be, the project's own, and behind which no source is to be found. */
  ownNames: readonly string[];
  /** The paths of the Cython modules. */
  cython: readonly string[];
  pathChanges: PathChanges;
  scriptFolders: ScriptFolders;
  /** The paths of the product's files. */
  product: ReadonlySet<string>;
}

/** Only the product counts, so that no edit to a test can move a module. */
export function layoutOf(
  manifests: readonly Manifest[],
  product: readonly SourceFile[] = [],
  cython: readonly string[] = [],
): Layout {
  const isRootAPackage = product.some(({ path }) => path === "__init__.py");
  const declared = manifests.find(({ path, name }) => !path.includes("/") && name)?.name?.replaceAll("-", "_");
  const guessed = isRootAPackage ? likelyNamesOfRoot(product) : [];
  const certain = guessed.filter((name) => name === declared);
  const roots = [...importRootsOf(manifests), ...memberRoots(manifests, product)];
  // The packages around such a folder have none of their own.
  const nested = roots.map(({ name }) => name).filter((name) => name.includes("."));
  return {
    roots: [...roots, ...certain.map((name) => ({ name, folder: "" }))],
    ownNames: [...manifests.flatMap(({ compiled }) => compiled), ...guessed, ...nested],
    cython,
    pathChanges: new PathChanges(product),
    scriptFolders: new ScriptFolders(product, manifests),
    product: new Set(product.map(({ path }) => path)),
  };
}

/** A project that another in the repository requires is installed with it, from its `src` or else from its own folder. */
function memberRoots(manifests: readonly Manifest[], product: readonly SourceFile[]): ImportRoot[] {
  const required = new Set(manifests.flatMap(({ requires = [] }) => requires));
  return manifests.flatMap(({ path, name, importRoots }) => {
    if (!path.includes("/") || !name || !required.has(normalisedName(name)) || importRoots.length > 0) return [];
    const own = product.filter((file) => isAtOrBelow(file.path, folderOf(path)));
    const source = `${folderOf(path)}/src`;
    return own.length === 0
      ? []
      : [onPath(own.some((file) => isAtOrBelow(file.path, source)) ? source : folderOf(path))];
  });
}

/**
 * A root that is itself a package has its name from the folder, which differs between clones. So only the imports
 * can suggest it: a name through which at least half of them find something in another of the project's files.
 */
function likelyNamesOfRoot(product: readonly SourceFile[]): string[] {
  const stems = new Set(product.map(({ path }) => stemOf(path)));
  const root = product.find(({ path }) => path === "__init__.py");
  // A bare `import x` would find the root under any name.
  const imports = product.flatMap((from) =>
    from.imports
      .filter(({ level, module, name }) => level === 0 && (name !== null || module.includes(".")))
      .map(({ module, name }) => ({ from, parts: module.split("."), name: name ?? "" })),
  );
  const isFound = ({ from, parts, name }: (typeof imports)[number]): boolean => {
    const stem = parts.slice(1).join("/");
    const targets = [posix.join(stem, name), ...(stem === "" ? [] : [stem])].filter((each) => stems.has(each));
    if (targets.length > 0) return targets[0] !== stemOf(from.path);
    return stem === "" && from !== root && root?.members(0).has(name) === true;
  };
  return [...groupBy(imports, ({ parts }) => parts[0] ?? "")]
    .filter(
      ([top, own]) => !STANDARD_MODULES.has(top) && !stems.has(top) && 2 * own.filter(isFound).length >= own.length,
    )
    .map(([top]) => top);
}
