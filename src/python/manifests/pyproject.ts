import { parseToml } from "../../workspace/toml.js";
import { type Manifest, onPath, SCRIPT_GROUPS, type Script } from "./manifest.js";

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
  const mapped = Object.entries(isTable(packageDir) ? packageDir : {}).flatMap(([name, folder]) =>
    isText(folder) ? [{ name, folder }] : [],
  );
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
  return {
    path,
    name:
      [at(project, "name"), at(tool, "poetry", "name"), at(tool, "flit", "metadata", "module")].find(isText) ?? null,
    scripts: tables.flatMap(scriptsOf),
    hasUnreadScripts: at(tool, "setuptools", "dynamic", "entry-points") !== undefined,
    importRoots: [...mapped, ...importRoots.filter(isText).map(onPath)],
    compiled: [
      ...list(at(tool, "setuptools", "ext-modules")).map((entry) => at(entry, "name")),
      ...list(at(tool, "setuptools-rust", "ext-modules")).map((entry) => at(entry, "target")),
      at(tool, "maturin", "module-name"),
    ].filter(isText),
  };
}

function scriptsOf(table: unknown): Script[] {
  return Object.entries(isTable(table) ? table : {}).flatMap(([name, value]) => {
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
