/** Every way into a Python project. */

import { PAST_PROJECT_LIMIT, type SkippedFile } from "../../contract/diagnostic.js";
import { folderOf, isAtOrBelow } from "../../contract/paths.js";
import type { Deployment } from "../../model/deployment.js";
import { type Entry, type FoundEntries, startingAt } from "../../model/entries.js";
import type { Registration } from "../../model/findings.js";
import { RuntimePaths } from "../../model/runtime-paths.js";
import type { UnitFinder } from "../../model/unit-finder.js";
import type { Program } from "../graph/program.js";
import { sidePaths } from "../link/areas.js";
import type { Definition, SourceFile } from "../link/source-file.js";
import type { Manifest } from "../manifests/manifest.js";
import type { InventoryContext } from "../rules/inventory.js";
import { isSourcePath } from "../text/source-paths.js";
import { moduleEntries } from "./modules.js";
import { findPlugIns } from "./plug-ins.js";
import { findProcesses } from "./processes.js";
import { libraryRoots, publicApi } from "./public-api.js";
import { findScripts } from "./scripts.js";
import { withStandings } from "./standing.js";
import { topLevelEntries } from "./top-level.js";
import { workerEntries } from "./workers.js";

export interface EntrySearch {
  files: readonly SourceFile[];
  skipped: readonly SkippedFile[];
  product: readonly SourceFile[];
  /** Those of the product. */
  manifests: readonly Manifest[];
  name: string | null;
  deployment: Deployment;
  program: Program;
  finder: UnitFinder<Definition>;
}

export function findEntries(
  search: EntrySearch,
  registrations: readonly Registration[],
  context: InventoryContext,
): FoundEntries {
  const { files, product, manifests, program } = search;
  const holders = new Set(registrations.filter(isHeld).map(({ from }) => from));
  /** Loading an entry's module, or the one that holds its application object, registers that object's handlers. */
  const withHolders = (entry: Entry): Entry => {
    const file = program.file(entry.unit.file.path);
    if (!file || entry.form === "public-api" || entry.form === "plug-in") return entry;
    const modules = [file, ...program.filesImportedBy(file)].map(({ module }) => module);
    const added = modules.filter((unit) => holders.has(unit) && entry.starts.every((start) => start.unit !== unit));
    return { ...entry, starts: [...entry.starts, ...startingAt(...added)] };
  };
  const { all: scripts, unreadable, warnings } = findScripts(manifests, program);
  const roots = libraryRoots(product, search.name);
  const plugIns = findPlugIns(manifests, program);
  const project = { ...context, registrations, product, declared: [...scripts, ...plugIns] };
  const paths = new RuntimePaths(search.deployment.processes.length > 0 ? files.map(({ path }) => path) : []);
  const processes = findProcesses(search.deployment.processes, { ...project, manifests, paths }, withHolders);
  const started = [...new Set(processes.flatMap(({ entry }) => entry ?? []))];
  const written = [
    ...scripts,
    ...product.flatMap((file) => moduleEntries(file, program)),
    ...roots.flatMap((root) => publicApi(root, program) ?? []),
    ...plugIns,
    ...workerEntries(project),
  ];
  const imported = new Set(product.flatMap((file) => program.filesImportedBy(file).filter((other) => other !== file)));
  const entered = new Set(written.filter(({ form }) => form !== "public-api").map(({ unit }) => unit.file));
  const undeclared = [
    ...written,
    ...topLevelEntries(
      product.filter((file) => !imported.has(file) && !entered.has(file)),
      program,
    ),
  ].map(withHolders);
  const all = [...withStandings(undeclared, processes, imported, program), ...started];
  const modulesOf = ({ path: root }: SourceFile): SourceFile[] =>
    root.endsWith("__init__.py") ? product.filter(({ path }) => isAtOrBelow(path, folderOf(root))) : [];
  return {
    all,
    processes,
    unreadable,
    warnings,
    doubt: doubtOn(search),
    wideApis: () => roots.flatMap((root) => publicApi(root, program, modulesOf(root)) ?? []),
    outsideProduct() {
      const inside = new Set(product);
      return files.filter((file) => !inside.has(file)).flatMap((file) => moduleEntries(file, program));
    },
    configured(setting) {
      const name = setting.replaceAll("\\", "/").replace(/^\.\//, "");
      const known =
        all.find((entry) => entry.name === name) ?? [...started, ...all].find((entry) => entry.unit.id === name);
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
  const isSupplied = ({ path }: Manifest): boolean =>
    manifests.some((other) => folderOf(other.path) === folderOf(path) && /setup\.(py|cfg)$/.test(other.path));
  const manifest = manifests.find((each) => each.hasUnreadScripts || (each.hasDynamicScripts && !isSupplied(each)));
  return (
    manifest && { note: `${manifest.path} does not spell out its scripts, ${missing}; name them in the configuration` }
  );
}
