/** Maps the paths in a command back into the repository. */

import { posix } from "node:path";
import { groupBy } from "../contract/collections.js";
import { bestFirst } from "../contract/order.js";
import { folderOf, isAtOrBelow } from "../contract/paths.js";
import { type Runtime, UNKNOWN_PART } from "./deployment.js";

/** Where Heroku puts a checkout. For CI, any name would do. */
const CHECKOUT = "/app";

export function inCheckout(source: string): Runtime {
  return { folder: CHECKOUT, mounts: [{ source, target: CHECKOUT }], home: source, variables: {} };
}

/** On a machine of which only the declaring file is known. */
export function onHost(declaredIn: string): Runtime {
  return { folder: null, mounts: [], home: folderOf(declaredIn), variables: {} };
}

export function inFolder(runtime: Runtime, folder: string | undefined): Runtime {
  return folder === undefined ? runtime : { ...runtime, folder: absolutePath(folder, runtime) };
}

export function absolutePath(path: string, { folder }: Pick<Runtime, "folder">): string | null {
  if (path.includes(UNKNOWN_PART) || path.startsWith("~")) return null;
  return path.startsWith("/") ? posix.resolve(path) : folder === null ? null : posix.resolve(folder, path);
}

/** Like `posix.join`, for paths of the repository: the root is "". */
export function joinPaths(...parts: string[]): string {
  return posix.join(".", ...parts).replace(/^\.\/?$|\/$/, "");
}

/** The paths of the repository that the mounts put at a path, the last mount's first. */
export function mountedAt(path: string, runtime: Runtime): string[] {
  const absolute = absolutePath(path, runtime);
  if (absolute === null) return [];
  return runtime.mounts
    .filter(({ target }) => isAtOrBelow(absolute.slice(1), target.slice(1)))
    .map(({ source, target }) => joinPaths(source, absolute.slice(target.length)))
    .reverse();
}

export class RuntimePaths {
  private readonly byName: Map<string, string[]>;

  constructor(paths: readonly string[]) {
    this.byName = groupBy(paths, (path) => posix.basename(path));
  }

  has(path: string): boolean {
    return this.byName.get(posix.basename(path))?.includes(path) === true;
  }

  /** By the mounts. Where they say nothing, the one file whose path ends as this one does. */
  find(path: string, runtime: Runtime): string | undefined {
    const mounted = mountedAt(path, runtime);
    return mounted.length > 0 ? mounted.find((each) => this.has(each)) : this.byEnding(path, runtime);
  }

  private byEnding(path: string, runtime: Runtime): string | undefined {
    const known = path.slice(path.lastIndexOf(UNKNOWN_PART) + 1);
    const relative = posix.normalize(known).replace(/^(\.\.\/|~?\/)+/, "");
    const whole = absolutePath(path, runtime) ?? `/${relative}`;
    const matches = (this.byName.get(posix.basename(known)) ?? []).filter(
      (each) => whole.endsWith(`/${each}`) || each.endsWith(`/${relative}`),
    );
    const score = (each: string): number =>
      whole.endsWith(`/${each}`) && each.length > relative.length ? Infinity : nearness(each, runtime.home);
    const [best, rival] = bestFirst(matches, score);
    return best !== undefined && (rival === undefined || score(rival) < score(best)) ? best : undefined;
  }
}

/** The number of folders that a file shares with `home`, and a half more if it lies on the way there. */
function nearness(path: string, home: string): number {
  let shared = home;
  while (!isAtOrBelow(path, shared)) shared = folderOf(shared);
  return (shared === "" ? 0 : shared.split("/").length) + (folderOf(path) === shared ? 0.5 : 0);
}
