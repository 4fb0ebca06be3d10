import { readdirSync, readFileSync } from "node:fs";
import { join, relative, sep } from "node:path";
import { fileURLToPath } from "node:url";
import { project } from "../pack/project.js";

export const RELEASE = fileURLToPath(new URL("0.1.0", import.meta.url));
export const PROJECTS = ["shop", "linkcheck", "flags", "configured", "facts"];

export function filesUnder(folder: string): Record<string, Buffer> {
  const paths = readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => relative(folder, join(entry.parentPath, entry.name)).replaceAll(sep, "/"));
  return Object.fromEntries(paths.sort().map((path) => [path, readFileSync(join(folder, path))]));
}

/** A copy of a released project, with its pack. */
export function released(name: string) {
  return project(filesUnder(join(RELEASE, name)));
}
