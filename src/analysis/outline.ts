/** The map: packages with their modules, and the routes, commands and tasks of each file. */

import { posix } from "node:path";
import { groupBy, sum } from "../contract/collections.js";
import { rowId } from "../contract/ids.js";
import { bestFirst } from "../contract/order.js";
import type { OutlineRow } from "../contract/pack.js";
import { folderOf } from "../contract/paths.js";
import { shorten } from "../contract/text.js";
import type { SourceFile } from "../python/link/source-file.js";
import { stemOf } from "../python/text/source-paths.js";
import type { Reach } from "./graph/reach.js";
import type { Project } from "./project.js";

const MAX_LABEL = 56;

export function outlineOf(project: Project, reach: Reach): OutlineRow[] {
  return [...registered(project), ...packages(project, reach)];
}

function registered(project: Project): OutlineRow[] {
  const viewClasses = new Set(
    project.registrations.all.flatMap(({ to, site }) => (to.scope.kind === "class" ? [site] : [])),
  );
  const listed = project.registrations.all.flatMap(({ kind, label, to, site }) => {
    const isListed = (kind === "routes" || kind === "commands" || kind === "tasks") && project.mayEnterCore(site.from);
    // A view class is listed once, not with each of its methods.
    if (!isListed || (to.scope.kind === "method" && viewClasses.has(site))) return [];
    const isOwnName = label.replace(/^.* /, "").replaceAll("-", "_") === to.scope.name;
    return [
      { kind, path: site.file.path, name: isOwnName ? label : `${shorten(label, MAX_LABEL)} -> ${to.scope.name}` },
    ];
  });
  const rows = [...groupBy(listed, ({ kind, path }) => rowId("outline", kind, path))].flatMap(
    ([id, [first, ...rest]]) =>
      first
        ? [{ id, kind: first.kind, path: first.path, names: [...new Set([first, ...rest].map(({ name }) => name))] }]
        : [],
  );
  return bestFirst(rows, ({ names }) => names.length);
}

function packages(project: Project, reach: Reach): OutlineRow[] {
  const children = new Map<string, Map<string, number>>();
  const prominence = (file: SourceFile): number =>
    sum(file.definitions, (unit) => project.sizeOf(unit) * reach.closeness(unit));
  for (const file of project.product) {
    const amount = prominence(file);
    let name = file.path.endsWith("__init__.py") ? "" : posix.basename(stemOf(file.path));
    for (let folder = folderOf(file.path); ; folder = folderOf(folder)) {
      const own = children.get(folder) ?? new Map<string, number>();
      children.set(folder, name === "" ? own : own.set(name, (own.get(name) ?? 0) + amount));
      if (folder === "") break;
      name = `${posix.basename(folder)}/`;
    }
  }
  const telling = [...children].filter(([, own]) => own.size > 1);
  return bestFirst(telling, ([, own]) => sum(own.values(), (amount) => amount)).map(([folder, own]) => ({
    id: rowId("outline", "package", folder || "."),
    kind: "package",
    path: folder || ".",
    names: bestFirst(own, ([, amount]) => amount).map(([name]) => name),
  }));
}
