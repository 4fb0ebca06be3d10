/** Everything that the project registers with a framework. */

import { append } from "../../contract/collections.js";
import { COMPUTED, type Effect } from "../../model/effects.js";
import type { Registration } from "../../model/findings.js";
import { foreignName, type Site } from "../graph/sites.js";
import { isBuiltin } from "../link/known-names.js";
import type { Definition } from "../link/source-file.js";
import type { InventoryContext } from "./inventory.js";
import type { Library } from "./library.js";
import type { Registered, Registrar, Table } from "./registrar.js";

/** Also adds a link for each to the program. */
export function findRegistrations(context: InventoryContext, libraries: readonly Library[]): Registration[] {
  const { program } = context;
  const sites = program.linked.flatMap((file) => program.sitesOfFile(file));
  const registrars = libraries.flatMap((library) => library.registrars ?? []);
  const found: (Registered & { by: Registrar })[] = [];
  for (const site of sites.filter(mayRegister))
    for (const by of registrars) for (const each of by.find?.(site, program) ?? []) found.push({ ...each, by });
  for (const by of registrars) for (const each of by.findAll?.(context) ?? []) found.push({ ...each, by });
  const prefixes = new Prefixes(found);
  const loose = new Set(looseRouters(libraries, sites, found));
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

function homeOf({ from, site }: Registered): Definition {
  if (site.isDecorator) return site.file.definition(site.call.decorates);
  const heading = [from.header, ...from.scope.decorators.map((index) => from.file.facts.calls[index]?.statement)];
  return from.file === site.file && heading.includes(site.statement) ? from : site.from;
}

/** The routers that an application never takes in. One inclusion that is not understood spares all. */
function looseRouters(libraries: readonly Library[], sites: readonly Site[], found: readonly Registered[]): object[] {
  const known = libraries.flatMap(({ routers }) => routers ?? []);
  const routers = sites.filter((site) => known.some(({ router }) => foreignName(site, router)));
  const isApplication = (site: Site): boolean => known.some(({ application }) => foreignName(site, application));
  if (routers.length === 0 || !sites.some(isApplication)) return [];
  const joining = found.filter(({ joins }) => joins);
  const inclusions = sites.filter((site) => known.some(({ include }) => site.name === include));
  if (!inclusions.every((site) => joining.some((each) => each.site === site))) return [];
  return routers.map(({ call }) => call).filter((call) => !joining.some(({ joins }) => joins?.key === call));
}

/** Gives a route its full path, and a command its full name: its own part after the prefixes of the tables above it. */
class Prefixes {
  private readonly joiners = new Map<object, Registered[]>();
  private readonly prefixes = new Map<object, string>();

  constructor(all: readonly Registered[]) {
    for (const each of all) if (each.joins) append(this.joiners, each.joins.key, each);
  }

  applyTo({ effect, table }: Registered): Effect {
    if (effect.kind === "command") return { ...effect, name: (this.prefixOf(table) + effect.name).trim() };
    if (effect.kind !== "route") return effect;
    const whole = this.prefixOf(table) + effect.path;
    return { ...effect, path: (whole.startsWith(COMPUTED) ? whole : `/${whole}`).replace(/\/{2,}/g, "/") };
  }

  private prefixOf(table: Table | undefined): string {
    const joiners = table && this.joiners.get(table.key);
    if (!table || !joiners) return table?.prefix ?? "";
    if (!this.prefixes.has(table.key)) {
      // It stays so for a table that is joined to itself, or in several places.
      this.prefixes.set(table.key, COMPUTED);
      const [only = "", ...others] = new Set(joiners.map((each) => this.prefixOf(each.table) + each.joins?.prefix));
      if (others.length === 0) this.prefixes.set(table.key, only);
    }
    const prefix = this.prefixes.get(table.key) ?? COMPUTED;
    return prefix === COMPUTED && joiners[0]?.joins?.prefix.endsWith(" ") ? `${COMPUTED} ` : prefix;
  }
}
