/** The inventory, compactly. A sample ends in `…`. */

import type { ListRow } from "../../../contract/brief.js";
import { groupBy } from "../../../contract/collections.js";
import { nameOf, pathOf, shortName } from "../../../contract/ids.js";
import type { ServiceKind } from "../../../contract/inventory.js";
import { SERVICE_KINDS } from "../../../contract/inventory.js";
import { bestFirst, sortedBy } from "../../../contract/order.js";
import type { Core } from "../../../contract/pack.js";
import { code } from "../common/markdown.js";
import { unitName } from "./runs.js";
import { prose } from "./words.js";

const MORE = "…";

function isWhole(core: Core, table: ListRow["table"]): boolean {
  return core.lists.some((list) => list.table === table);
}

function sample(items: readonly string[], separator = ", "): string {
  return [...items, MORE].join(separator);
}

export function renderModels(core: Core): string[] {
  const lines = [...groupBy(core.models, ({ unit }) => pathOf(unit))].flatMap(([path, models]) => {
    const told = models.map(({ unit, refers, fields }) => {
      const related = refers.length > 0 ? ` -> ${refers.map(nameOf).join(", ")}` : "";
      return `${nameOf(unit)}${related}${fields.length > 0 ? `: ${sample(fields)}` : ""}`;
    });
    const isName = (line: string): boolean => !line.includes(" ");
    const names = told.filter(isName).join(", ");
    return [
      `${code(path)}:`,
      ...[...told.filter((line) => !isName(line)), ...(names ? [names] : [])].map((line) => `- ${prose(line)}`),
    ];
  });
  if (lines.length === 0) return [];
  return [
    "Models, with those that each refers to (`->`) and its fields:",
    ...lines,
    ...(isWhole(core, "models") ? [] : [`- ${MORE}`]),
  ];
}

export function renderRoutes({ routes }: Core): string[] {
  const lines = [...groupBy(routes, ({ handler }) => pathOf(handler ?? ""))].map(([file, own]) => {
    const prefix = sharedPrefix(own.map(({ path }) => path));
    const groups = sortedBy(
      groupBy(own, ({ guards }) => guards.map(code).join(", ")),
      ([guards]) => guards,
    ).map(([guards, rows]) => {
      const each = rows.map(({ path, methods, handler }) =>
        `${methods.join(",")} ${code(path.slice(prefix.length) || "/")} ${prose(nameOf(handler ?? ""))}`.trim(),
      );
      return `${guards && `with ${guards}: `}${each.join("; ")}`;
    });
    return `- ${code(file)}${prefix && ` under ${code(prefix)}`}: ${groups.join(". ")}`;
  });
  return lines.length > 0
    ? [...lines, `- ${MORE} \`with\` names decorators and dependencies; any route may check more.`]
    : [];
}

/** Whole segments, that leave each path one of its own. */
function sharedPrefix(paths: readonly string[]): string {
  const [first = [], ...others] = paths.map((path) => path.split("/").slice(0, -1));
  const length = first.findIndex((segment, at) => others.some((other) => other[at] !== segment));
  return others.length === 0 ? "" : first.slice(0, length < 0 ? undefined : length).join("/");
}

export function renderCommands({ commands }: Core): string[] {
  return commands.length > 0 ? [sample([...new Set(commands.map(({ name }) => code(name)))])] : [];
}

export function renderTasks({ tasks }: Core): string[] {
  const each = tasks.map(({ name, schedule }) => `${code(name)}${schedule ? ` (schedule ${code(schedule)})` : ""}`);
  return each.length > 0 ? [sample(each)] : [];
}

export function renderSettings(core: Core): string[] {
  const required = core.settings.filter((row) => row.required).map(({ name }) => code(name));
  const others = core.settings
    .filter((row) => !row.required)
    .map(({ name, default: given }) =>
      code(given === null || /^(None|""|''|)$/.test(given) ? name : `${name}=${given}`),
    );
  const [files] = bestFirst(
    groupBy(core.settings, ({ source }) => pathOf(source)),
    ([, rows]) => rows.length,
  );
  return [
    ...(required.length > 0 ? [`Required: ${isWhole(core, "settings") ? required.join(", ") : sample(required)}`] : []),
    ...(others.length > 0 ? [`${required.length > 0 ? "Others: " : ""}${sample(others)}`] : []),
    ...(files
      ? [`${files[1].length === core.settings.length ? "These" : "Several"} are read in ${code(files[0])}.`]
      : []),
  ];
}

const SERVICES: Record<ServiceKind, string> = {
  database: "Databases",
  cache: "Caches",
  queue: "Queues",
  search: "Search",
  mail: "Mail",
  storage: "Storage",
  http: "HTTP",
  program: "Programs",
  file: "Files",
};

export function renderOutside({ services, outline }: Core): string[] {
  const lines = SERVICE_KINDS.flatMap((kind) => {
    const byFile = groupBy(
      services.filter((row) => row.kind === kind),
      ({ usedIn: [user] }) => (user ? pathOf(user) : ""),
    );
    const each = [...byFile].map(([file, rows]) => {
      const names = rows.map(({ name }) => (name === MORE ? "chosen at run time" : code(name)));
      return `${names.join(", ")}${file && ` (${prose(file)})`}`;
    });
    return each.length > 0 ? `- ${SERVICES[kind]}: ${each.join("; ")}` : [];
  });
  const [imports] = outline.filter(({ kind }) => kind === "imports");
  const last = imports ? `Libraries: ${prose(sample(imports.names))}` : MORE;
  return lines.length > 0 || imports ? [...lines, `- ${last}`] : [];
}

export function renderExtensions({ extensions }: Core): string[] {
  return [...groupBy(extensions, ({ unit }) => pathOf(unit))].map(([file, rows]) => {
    const each = rows.map(({ name, implementers }) => {
      const names = [...new Set(implementers.map((unit) => shortName(unitName(unit))))];
      return `${code(name)}${names.length > 0 && names.join() !== name ? ` (${prose(sample(names))})` : ""}`;
    });
    const [example] = rows.flatMap(({ implementers }) => implementers.map(pathOf)).filter((path) => path !== file);
    return `- ${code(file)}: ${each.join(", ")}${example ? `; see ${code(example)}` : ""}`;
  });
}

export function renderChecks({ checks }: Core): string[] {
  const byFile = [...groupBy(checks, ({ declaredIn }) => declaredIn)];
  return byFile.map(([file, rows]) => `- ${rows.map(({ command }) => code(command)).join(", ")} (${prose(file)})`);
}
