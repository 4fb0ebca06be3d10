import { Analysis } from "../../src/analysis/analysis.js";
import { inventoryOf } from "../../src/analysis/inventory.js";
import { effectiveSettings } from "../../src/contract/settings.js";
import { PythonProject } from "../../src/python/project.js";
import { sourcesOf } from "./fixture.js";

async function analysisOf(fixture: string) {
  const settings = effectiveSettings({}, {});
  return new Analysis(new PythonProject(await sourcesOf(fixture), settings), settings);
}

export const nameOf = (id: string | null) => id?.split("::")[1] ?? "-";

export async function listed(fixture: string) {
  return inventoryOf(await analysisOf(fixture));
}

/** Each as `METHODS path handler guards`, sorted by path. */
export async function routesIn(fixture: string) {
  const { routes } = await listed(fixture);
  return routes.map(({ methods, path, handler, guards }) =>
    [methods.join(), path, nameOf(handler), guards.join()].join(" ").trim(),
  );
}

/** The proven edges from the units of one file, as `from -> to`. */
export async function edgesFrom(path: string, fixture: string) {
  const { project, semantics } = await analysisOf(fixture);
  const units = project.product.filter((file) => file.path === path).flatMap((file) => file.definitions);
  const links = units.flatMap((unit) => semantics.links.from(unit));
  return [...new Set(links.map(({ from, to }) => `${from.qualifiedName} -> ${to.qualifiedName}`))].sort();
}
