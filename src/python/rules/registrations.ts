/** Everything that the project registers with a framework. */

import type { Registration } from "../../model/findings.js";
import type { Program } from "../graph/program.js";
import { foreignName, type Site } from "../graph/sites.js";
import { isBuiltin } from "../link/known-names.js";
import type { Definition } from "../link/source-file.js";
import type { Library } from "./library.js";
import { Prefixes } from "./prefixes.js";
import type { Registered, Registrar } from "./registrar.js";

/** Also adds a link for each to the program. */
export function findRegistrations(program: Program, libraries: readonly Library[]): Registration[] {
  const sites = program.linked.flatMap((file) => program.sitesOfFile(file));
  const registrars = libraries.flatMap((library) => library.registrars ?? []);
  const found: (Registered & { by: Registrar })[] = [];
  for (const site of sites.filter(mayRegister))
    for (const by of registrars) for (const each of by.find(site, program)) found.push({ ...each, by });
  const prefixes = new Prefixes(found);
  const loose = new Set(libraries.flatMap(({ routers }) => (routers ? looseRouters(routers, sites, found) : [])));
  return found
    .filter(({ table }) => !table || !loose.has(table.key))
    .map((each) => {
      const { from, to, site, by } = each;
      const [home, level] = [homeOf(each), site.verdict.is === "foreign" ? site.verdict.level : "inferred"] as const;
      const { statement, at } = site;
      if (from !== to) program.links.add({ from, to, kind: "register", level, overrides: [], home, statement, at });
      return { rule: by.id, effect: prefixes.applyTo(each), level, from, to, home, site, assembles: !!by.assembles };
    });
}

function mayRegister({ verdict }: Site): boolean {
  return verdict.is === "unknown" || (verdict.is === "foreign" && !verdict.names.every(isBuiltin));
}

function homeOf({ from, to, site }: Registered): Definition {
  if (site.isDecorator) return to;
  const heading = [from.header, ...from.scope.decorators.map((index) => from.file.facts.calls[index]?.statement)];
  return from.file === site.file && heading.includes(site.statement) ? from : site.from;
}

/** The routers that an application never takes in. One inclusion that is not understood spares all. */
function looseRouters(
  { application, router, include }: NonNullable<Library["routers"]>,
  sites: readonly Site[],
  found: readonly Registered[],
): object[] {
  const routers = sites.filter((site) => foreignName(site, router));
  if (routers.length === 0 || !sites.some((site) => foreignName(site, application))) return [];
  const joining = found.filter(({ joins }) => joins);
  if (sites.some((site) => site.name === include && !joining.some((each) => each.site === site))) return [];
  return routers.map(({ call }) => call).filter((call) => !joining.some(({ joins }) => joins?.key === call));
}
