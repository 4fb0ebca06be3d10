/** The order in which files are read. It decides only what is left out of a project that is past its limits. */

import { bestFirst } from "../../contract/order.js";
import { folderOf } from "../../contract/paths.js";
import { sidePaths } from "../link/areas.js";
import { layoutOf } from "../link/layout.js";
import { type Imported, Modules } from "../link/modules.js";
import type { SourceFile } from "../link/source-file.js";
import type { Manifest } from "../manifests/manifest.js";

/** Reads what the settings name, the scripts, the product from the top down, then the rest; each with its imports. */
export class ReadingOrder {
  private readonly modules: Modules;
  private readonly imported = new Set<string>();
  private readonly tiers: Set<string>[];

  constructor(
    paths: readonly string[],
    private readonly unread: Set<string>,
    manifests: readonly Manifest[],
    named: readonly string[],
  ) {
    const side = sidePaths(paths);
    // Nothing is read yet, so every module counts as skipped, and tells its path in that way.
    this.modules = new Modules([], paths, layoutOf(manifests));
    const moduleOf = (name: string): string[] => pathsToLoad(this.modules.find("", name.replace(/:.*/, ""), 0));
    const scripts = manifests.flatMap((manifest) =>
      manifest.scripts.map(({ name, target }) => ({
        name,
        paths: pathsToLoad(this.modules.ofScript(manifest, target)),
      })),
    );
    const configured = named.flatMap((name) => [
      name.replaceAll("\\", "/").replace(/^\.\/|::.*/g, ""),
      ...moduleOf(name),
      ...moduleOf(`${name}.__main__`),
      ...scripts.filter((script) => script.name === name).flatMap((script) => script.paths),
    ]);
    const shallowFirst = bestFirst(paths, (path) => -path.split("/").length);
    this.tiers = [
      configured,
      scripts.flatMap((script) => script.paths),
      shallowFirst.filter((path) => !side.has(path)),
      shallowFirst,
    ].map((tier) => new Set(tier));
  }

  addImportsOf(file: SourceFile): void {
    for (const module of this.modules.importedBy(file))
      for (const path of pathsToLoad(module)) if (this.unread.has(path)) this.imported.add(path);
  }

  /** The most urgent paths. Each one that is taken leaves `unread`. */
  *next(): Iterator<string> {
    const tier = [this.imported, ...this.tiers].find(({ size }) => size > 0) ?? new Set<string>();
    for (const path of tier) {
      tier.delete(path);
      if (this.unread.delete(path)) yield path;
    }
  }
}

/** A module's own file, and the `__init__` of each package around it. */
function pathsToLoad(module: Imported): string[] {
  if (typeof module === "string") return [];
  const paths = module.skipped ? [module.skipped] : [];
  for (let folder = folderOf(module.stem); folder !== ""; folder = folderOf(folder))
    paths.push(`${folder}/__init__.py`);
  return paths;
}
