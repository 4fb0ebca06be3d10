import { posix } from "node:path";

/** What a project's packaging files declare. Folders are relative to the manifest. */
export interface Manifest {
  path: string;
  name: string | null;
  scripts: Script[];
  /** The manifest has more scripts, which it computes or takes from another file. */
  hasUnreadScripts: boolean;
  importRoots: ImportRoot[];
  /** The dotted names of modules that are built from another language. */
  compiled: string[];
}

/** A folder on the path, or with a `name`, a folder that is itself the package of that name. */
export interface ImportRoot {
  folder: string;
  name: string;
}

export interface Script {
  name: string;
  /** `package.module:function`. */
  target: string;
}

export const SCRIPT_GROUPS = ["console_scripts", "gui_scripts"];

/** The scripts in lines of `name = package.module:function [extra]`. */
export function scriptsIn(lines: readonly string[]): Script[] {
  return lines.flatMap((line) => {
    const [name, target] =
      line
        .split(/[#;]/)[0]
        ?.split("=", 2)
        .map((part) => part.trim()) ?? [];
    return name && target ? [{ name, target }] : [];
  });
}

/** The folders that these manifests put on the path, relative to the project's root. */
export function importRootsOf(manifests: readonly Manifest[]): ImportRoot[] {
  return manifests.flatMap(({ path, importRoots }) =>
    importRoots.map(({ folder, name }) => ({
      name,
      folder: posix.join(posix.dirname(path), folder).replace(/^\.\/?$|\/$/, ""),
    })),
  );
}

export function onPath(folder: string): ImportRoot {
  return { folder, name: "" };
}

export function foldersOnPath(roots: readonly ImportRoot[]): string[] {
  return roots.filter(({ name }) => name === "").map(({ folder }) => folder);
}
