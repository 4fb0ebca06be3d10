import { sum } from "../../contract/collections.js";
import type { Diagnostic } from "../../contract/diagnostic.js";
import { bestFirst } from "../../contract/order.js";
import { folderOf } from "../../contract/paths.js";
import { type Entry, startingAt } from "../../model/entries.js";
import { moduleEntries } from "../../python/entries/modules.js";
import { libraryRoots, publicApi } from "../../python/entries/public-api.js";
import { findScripts } from "../../python/entries/scripts.js";
import type { Definition } from "../../python/link/source-file.js";
import { isSourcePath } from "../../python/text/source-paths.js";
import { ANY_EDGE } from "../graph/indexed-graph.js";
import type { Reach } from "../graph/reach.js";
import type { Project } from "../project.js";
import { MOST_PRIMARY, primaryEntries } from "./primary.js";

export interface Entries {
  all: Entry[];
  primary: Entry[];
  warnings: Diagnostic[];
}

/** Entries that reach less of a sizeable project than this, counting distant code for less, do not explain it. */
const EXPLAINING_SHARE = 0.1;
const SIZEABLE = 300;

export function findEntries(project: Project, configured: readonly string[]): Entries {
  const { program, product, code, finder } = project;
  const scripts = findScripts(project.manifests, program);
  const roots = libraryRoots(product, project.name);
  let all = [
    ...scripts.entries,
    ...product.flatMap((file) => moduleEntries(file, program)),
    ...roots.flatMap((root) => publicApi(root, code) ?? []),
  ].map((entry) => withRegistrations(entry, project));
  const wideApi = (root: Definition["file"]): Entry | null =>
    publicApi(
      root,
      code,
      product.filter(
        ({ path }) =>
          root.path.endsWith("__init__.py") && `/${path}`.startsWith(`/${folderOf(root.path)}`.replace(/\/?$/, "/")),
      ),
    );

  if (configured.length > 0) {
    const primary = [...new Set(configured.flatMap((name) => configuredEntry(name, all, project) ?? []))];
    return { all: [...new Set([...primary, ...all])], primary, warnings: scripts.warnings };
  }
  const reachOf = ({ starts }: Entry): Reach => project.reach(starts, ANY_EDGE);
  let { primary, covered } = primaryEntries(all, reachOf);
  const whole = sum(
    product.flatMap((file) => file.definitions),
    (unit) => project.sizeOf(unit),
  );

  if (primary.length === 0 || (whole > SIZEABLE && covered < whole * EXPLAINING_SHARE)) {
    const [widest] = bestFirst(
      roots.flatMap((root) => wideApi(root) ?? []),
      ({ starts }) => starts.length,
    );
    if (widest) all = [...all.filter(({ form, unit }) => form !== "public-api" || unit !== widest.unit), widest];
    ({ primary } = primaryEntries(all, reachOf));
  }
  // How far an unreadable script reaches is not known, so it may be a primary one while there is room.
  const hasRoom = primary.filter(({ form }) => form === "script").length < MOST_PRIMARY;
  for (const { name, path } of hasRoom ? scripts.unreadable : []) finder.failIfSkipped(path, `the script \`${name}\``);
  return { all, primary, warnings: scripts.warnings };
}

/** By a script's or package's name, a file's path, a unit's id, or `module:function` as a manifest writes it. */
function configuredEntry(written: string, found: readonly Entry[], project: Project): Entry | undefined {
  const name = written.replaceAll("\\", "/").replace(/^\.\//, "");
  const known = found.find((entry) => entry.name === name) ?? found.find((entry) => entry.unit.id === name);
  if (known) return known;
  const [, dotted, member] = /^([\w.]+):([\w.]+)$/.exec(name) ?? [];
  const module = dotted === undefined ? "missing" : project.program.modules.find("", dotted, 0);
  const path = typeof module === "string" ? undefined : module.file?.path;
  const id = path ? `${path}::${member}` : isSourcePath(name) ? `${name}::<module>` : name;
  const unit = project.finder.require(id, "the entry");
  if (!unit) return undefined;
  const own = project.program.isLinked(unit.file) ? moduleEntries(unit.file, project.program) : [];
  const entry = own.find((each) => each.unit === unit || each.name === name) ?? {
    form: "configured",
    name: unit.id,
    level: "declared",
    unit,
    starts: startingAt(unit),
  };
  return withRegistrations(entry, project);
}

/** Loading an entry's module, or the one that holds its application object, registers that object's handlers. */
function withRegistrations(entry: Entry, { program, registrations }: Project): Entry {
  if (entry.form === "public-api") return entry;
  const loaded = [entry.unit.file, ...program.importsOf(entry.unit.file).flatMap(({ file }) => file ?? [])];
  const holders = loaded.map((file) => file.module).filter((module) => registrations.areHeldBy(module));
  return {
    ...entry,
    starts: [
      ...entry.starts,
      ...startingAt(...holders.filter((unit) => entry.starts.every((start) => start.unit !== unit))),
    ],
  };
}
