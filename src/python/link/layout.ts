/** What a project says, outside any one import, about where its modules are. */

import { posix } from "node:path";
import { groupBy } from "../../contract/collections.js";
import { folderOf, stemOf } from "../files.js";
import { type ImportRoot, importRootsOf, type Manifest } from "../manifests/manifest.js";
import { STANDARD_MODULES } from "./known-names.js";
import type { SourceFile } from "./source-file.js";

export interface Layout {
  roots: readonly ImportRoot[];
  /** Top-level names that are the project's own, whether or not Python source stands behind them. */
  ownNames: ReadonlySet<string>;
  /** The product's files that change the path, and so change it for every file that is imported later. */
  pathChangers(): readonly SourceFile[];
}

const CHANGES_PATH = /\bsys\.path(\.(insert|append|extend)\(|(\[[^\]\n]*\])? *\+?= )|\baddsitedir\(/;
const PACKAGE_FILE = "__init__.py";

/** Only the product counts, so that no edit to a test can move a module. */
export function layoutOf(
  manifests: readonly Manifest[],
  product: readonly SourceFile[] = [],
  cython: readonly string[] = [],
): Layout {
  const packages = new Set(product.filter(isPackage).map(({ path }) => folderOf(path)));
  const names = [
    ...manifests.flatMap(({ compiled }) => compiled),
    ...cython.filter((path) => !packages.has(folderOf(path))).map((path) => posix.basename(path)),
  ];
  let changers: SourceFile[] | undefined;
  return {
    roots: [...importRootsOf(manifests), ...namesOfRoot(product).map((name) => ({ name, folder: "" }))],
    ownNames: new Set(names.map(topOf)),
    pathChangers: () => {
      changers ??= product.filter(changesPath);
      return changers;
    },
  };
}

export function changesPath({ text }: SourceFile): boolean {
  return CHANGES_PATH.test(text);
}

/**
 * A root that is itself a package has its name from the folder, which differs between clones. So the name is taken
 * from the imports: one through which every import finds what it asks for, in another of the project's files.
 */
function namesOfRoot(product: readonly SourceFile[]): string[] {
  if (!product.some(({ path }) => path === PACKAGE_FILE)) return [];
  const byStem = new Map(product.map((file) => [stemOf(file.path), file]));
  const absolute = product.flatMap((from) =>
    from.imports.filter(({ level }) => level === 0).map(({ module, name }) => ({ from, module, name })),
  );
  const isFound = ({ from, module, name }: (typeof absolute)[number]): boolean => {
    const stem = module.split(".").slice(1).join("/");
    const child = name === null ? undefined : byStem.get(posix.join(stem, name));
    const file = child ?? byStem.get(stem);
    return file !== undefined && file !== from && (child !== undefined || name === null || file.members(0).has(name));
  };
  // A bare `import x` finds the root under any name.
  const isTelling = ({ module, name }: (typeof absolute)[number]): boolean => module.includes(".") || name !== null;
  return [...groupBy(absolute, ({ module }) => topOf(module))]
    .filter(([top]) => !STANDARD_MODULES.has(top) && !byStem.has(top))
    .filter(([, imports]) => imports.some(isTelling) && imports.filter(isTelling).every(isFound))
    .map(([top]) => top);
}

function isPackage({ path }: SourceFile): boolean {
  return posix.basename(path) === PACKAGE_FILE;
}

function topOf(dotted: string): string {
  return dotted.split(".")[0] ?? "";
}
