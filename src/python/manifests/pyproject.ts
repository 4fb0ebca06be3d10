import { posix } from "node:path";
import { lineOfField, parseToml } from "../../workspace/toml.js";
import {
  type ImportRoot,
  type Manifest,
  normalisedName,
  onPath,
  plugInsIn,
  SCRIPT_GROUPS,
  type Script,
} from "./manifest.js";

/** The tables that show a checking tool to be in use, and need no argument to run it. */
const TOOL_TABLES: readonly [keys: string[], command: string][] = [
  [["pytest"], "pytest"],
  [["ruff"], "ruff check"],
  [["mypy", "files"], "mypy"],
  [["mypy", "packages"], "mypy"],
  [["pyright"], "pyright"],
];

/** Reads the standard tables, and those of Poetry, Flit, setuptools, Hatch, PDM, maturin and uv. */
export function readPyproject(path: string, text: string): Manifest {
  const toml = parseToml(text, path);
  const [project, tool] = [at(toml, "project"), at(toml, "tool")];
  const tables = [
    at(project, "scripts"),
    at(project, "gui-scripts"),
    ...SCRIPT_GROUPS.map((group) => at(project, "entry-points", group)),
    at(tool, "poetry", "scripts"),
    at(tool, "poetry", "plugins", "console_scripts"),
    at(tool, "flit", "scripts"),
  ];
  const packageDir = at(tool, "setuptools", "package-dir");
  const mapped = entriesOf(packageDir).flatMap(([name, folder]) => (isText(folder) ? [{ name, folder }] : []));
  const importRoots = [
    at(tool, "pdm", "build", "package-dir"),
    at(tool, "maturin", "python-source"),
    at(tool, "uv", "build-backend", "module-root"),
    ...list(at(tool, "setuptools", "packages", "find", "where")),
    ...list(at(tool, "poetry", "packages")).map((entry) => at(entry, "from")),
    ...list(at(tool, "hatch", "build", "targets", "wheel", "packages")).map((folder) =>
      String(folder).replace(/\/?[^/]+\/?$/, ""),
    ),
  ];
  const groups = [at(project, "entry-points"), at(tool, "poetry", "plugins")].flatMap(entriesOf);
  const dynamic = list(at(project, "dynamic"));
  const fastapi = at(tool, "fastapi", "entrypoint");
  return {
    path,
    name:
      [at(project, "name"), at(tool, "poetry", "name"), at(tool, "flit", "metadata", "module")].find(isText) ?? null,
    description: [at(project, "description"), at(tool, "poetry", "description")].find(isText),
    scripts: tables.flatMap(scriptsOf),
    hasUnreadScripts: at(tool, "setuptools", "dynamic", "entry-points") !== undefined,
    hasDynamicScripts:
      (dynamic.includes("scripts") || dynamic.includes("gui-scripts")) && !at(tool, "poetry", "scripts"),
    plugIns: groups.flatMap(([group, table]) => plugInsIn(group, scriptsOf(table))),
    requires: [
      ...list(at(project, "dependencies")).filter(isText),
      ...entriesOf(at(project, "optional-dependencies")).flatMap(([, extra]) => list(extra).filter(isText)),
      ...[at(tool, "poetry", "dependencies"), at(tool, "uv", "sources")].flatMap(entriesOf).map(([name]) => name),
    ].map(normalisedName),
    applications: { fastapi: isText(fastapi) ? fastapi : undefined },
    tools: TOOL_TABLES.filter(([keys]) => at(tool, ...keys) !== undefined).map(([keys, command]) => {
      return { command, line: lineOfField(text, ["tool", ...keys]) ?? 1 };
    }),
    importRoots: [
      ...mapped,
      ...hatchSources(at(tool, "hatch", "build")),
      ...poetryTargets(at(tool, "poetry", "packages")),
      ...importRoots.filter(isText).map(onPath),
    ],
    compiled: [
      ...list(at(tool, "setuptools", "ext-modules")).map((entry) => at(entry, "name")),
      ...list(at(tool, "setuptools-rust", "ext-modules")).map((entry) => at(entry, "target")),
      at(tool, "maturin", "module-name"),
    ].filter(isText),
  };
}

/** Hatch drops each listed prefix from a file's path, or puts another in its place. */
function hatchSources(build: unknown): ImportRoot[] {
  return [build, at(build, "targets", "wheel")].flatMap((table) => [
    ...list(at(table, "sources")).filter(isText).map(onPath),
    ...entriesOf(at(table, "sources")).flatMap(([folder, to]) => (isText(to) ? [{ folder, name: dotted(to) }] : [])),
  ]);
}

/** Poetry installs a package with `to` below that folder. */
function poetryTargets(packages: unknown): ImportRoot[] {
  return list(packages).flatMap((entry) => {
    const [include, from, to] = ["include", "from", "to"].map((key) => at(entry, key));
    if (!isText(include) || !isText(to)) return [];
    const folder = include.replace(/\/?[^/]*\*.*/, "");
    return [{ folder: posix.join(isText(from) ? from : ".", folder), name: dotted(posix.join(to, folder)) }];
  });
}

function dotted(folder: string): string {
  return folder
    .split("/")
    .filter((part) => part !== "" && part !== ".")
    .join(".");
}

function entriesOf(table: unknown): [string, unknown][] {
  return Object.entries(isTable(table) ? table : {});
}

function scriptsOf(table: unknown): Script[] {
  return entriesOf(table).flatMap(([name, value]) => {
    const reference = at(value, "type") === "file" ? undefined : at(value, "reference");
    const target = [value, at(value, "callable"), reference].find(isText);
    return target ? [{ name, target }] : [];
  });
}

function at(value: unknown, ...keys: string[]): unknown {
  return keys.reduce((table, key) => (isTable(table) ? table[key] : undefined), value);
}

function list(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [];
}

function isTable(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

function isText(value: unknown): value is string {
  return typeof value === "string";
}
