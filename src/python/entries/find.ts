/** Every way into a Python project. */

import { PAST_PROJECT_LIMIT, type SkippedFile } from "../../contract/diagnostic.js";
import { folderOf, isAtOrBelow } from "../../contract/paths.js";
import { type Entry, type FoundEntries, startingAt } from "../../model/entries.js";
import type { Registration } from "../../model/findings.js";
import type { UnitFinder } from "../../model/unit-finder.js";
import type { Program } from "../graph/program.js";
import { sidePaths } from "../link/areas.js";
import type { Definition, SourceFile } from "../link/source-file.js";
import type { Manifest } from "../manifests/manifest.js";
import { isSourcePath } from "../text/source-paths.js";
import { moduleEntries } from "./modules.js";
import { libraryRoots, publicApi } from "./public-api.js";
import { findScripts } from "./scripts.js";

export interface EntrySearch {
  files: readonly SourceFile[];
  skipped: readonly SkippedFile[];
  product: readonly SourceFile[];
  /** Those of the product. */
  manifests: readonly Manifest[];
  name: string | null;
  program: Program;
  finder: UnitFinder<Definition>;
}

export function findEntries(search: EntrySearch, registrations: readonly Registration[]): FoundEntries {
  const { files, product, program } = search;
  const holders = new Set(registrations.filter(isHeld).map(({ from }) => from));
  /** Loading an entry's module, or the one that holds its application object, registers that object's handlers. */
  const withHolders = (entry: Entry): Entry => {
    const file = program.file(entry.unit.file.path);
    if (!file || entry.form === "public-api") return entry;
    const modules = [file, ...program.filesImportedBy(file)].map(({ module }) => module);
    const added = modules.filter((unit) => holders.has(unit) && entry.starts.every((start) => start.unit !== unit));
    return { ...entry, starts: [...entry.starts, ...startingAt(...added)] };
  };
  const { all: scripts, unreadable, warnings } = findScripts(search.manifests, program);
  const roots = libraryRoots(product, search.name);
  const all = [
    ...scripts,
    ...product.flatMap((file) => moduleEntries(file, program)),
    ...roots.flatMap((root) => publicApi(root, program) ?? []),
  ].map(withHolders);
  const modulesOf = ({ path: root }: SourceFile): SourceFile[] =>
    root.endsWith("__init__.py") ? product.filter(({ path }) => isAtOrBelow(path, folderOf(root))) : [];
  return {
    all,
    unreadable,
    warnings,
    doubt: doubtOn(search),
    wideApis: () => roots.flatMap((root) => publicApi(root, program, modulesOf(root)) ?? []),
    outsideProduct() {
      const inside = new Set(product);
      return files.filter((file) => !inside.has(file)).flatMap((file) => moduleEntries(file, program));
    },
    configured(written) {
      const name = written.replaceAll("\\", "/").replace(/^\.\//, "");
      const known = all.find((entry) => entry.name === name) ?? all.find((entry) => entry.unit.id === name);
      const entry = known ? undefined : entryNamed(name, search);
      return entry ? withHolders(entry) : known;
    },
  };
}

/** A hook or a queued task makes no application of the unit in which it is registered. */
function isHeld({ effect }: Registration): boolean {
  return effect.kind !== "hook" && (effect.kind !== "wire" || effect.action === "mount");
}

/** By a file's path, a unit's id, or `module:function` as a manifest writes it. */
function entryNamed(name: string, { program, finder }: EntrySearch): Entry | undefined {
  const [, dotted, member] = /^([\w.]+):([\w.]+)$/.exec(name) ?? [];
  const module = dotted === undefined ? "missing" : program.modules.find("", dotted, 0);
  const path = typeof module === "string" ? undefined : module.file?.path;
  const unit = finder.require(
    path ? `${path}::${member}` : isSourcePath(name) ? `${name}::<module>` : name,
    "the entry",
  );
  if (!unit) return undefined;
  const own = program.isLinked(unit.file) ? moduleEntries(unit.file, program) : [];
  const found = own.find((each) => each.unit === unit || each.name === name);
  return found ?? { form: "configured", name: unit.id, level: "declared", unit, starts: startingAt(unit) };
}

/** A file that was never read may hold the entry that matters most. */
function doubtOn({ files, skipped, manifests }: EntrySearch): FoundEntries["doubt"] {
  const missing = "so entries may be missing";
  const side = sidePaths([...files, ...skipped].map(({ path }) => path));
  if (skipped.some(({ path, reason }) => reason === PAST_PROJECT_LIMIT && !side.has(path)))
    return { note: `the project is too large to read whole, ${missing}; name them in the configuration` };
  const unread = skipped.find(
    ({ path }) =>
      /^(pyproject\.toml|setup\.(cfg|py))$/.test(path) || (/(^|\/)__main__\.py$/.test(path) && !side.has(path)),
  );
  if (unread) return { note: `${unread.path} was skipped, ${missing}`, path: unread.path };
  const manifest = manifests.find(({ hasUnreadScripts }) => hasUnreadScripts);
  return (
    manifest && { note: `${manifest.path} does not spell out its scripts, ${missing}; name them in the configuration` }
  );
}
