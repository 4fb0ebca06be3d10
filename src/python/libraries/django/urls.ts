import { COMPUTED, type Endpoint } from "../../../model/effects.js";
import { type Entry, startingAt } from "../../../model/entries.js";
import { NONE, row } from "../../facts/model.js";
import { argumentOf, makerOf, textArgument } from "../../graph/arguments.js";
import type { Program } from "../../graph/program.js";
import { foreignName, type Site } from "../../graph/sites.js";
import type { Definition, SourceFile } from "../../link/source-file.js";
import { holderOf, MOUNT, type Registrar, type Table, tableOf } from "../../rules/registrar.js";
import { routed } from "../../rules/routes.js";
import { perFile } from "../../rules/rule.js";

const URL_PATTERN = /^django\.(urls\.(conf\.)?(re_)?path|conf\.urls\.(url|re_path))$/;
const INCLUDE = /^django\.(conf\.urls|urls(\.conf)?)\.include$/;
const REST_ROUTE = /^rest_framework\.routers\.\w+\(\)\.register$/;

/** URL patterns with their includes, and the routers of REST framework. */
export const djangoUrls: Registrar = {
  id: "django-url",
  assembles: true,
  find(site, program) {
    if (foreignName(site, REST_ROUTE)) {
      const route = { effect: routeAt(site, "prefix", program), table: tableOf(site, site.receiver, program) };
      return routed(site, argumentOf(site, 1, "viewset"), route, program);
    }
    if (!foreignName(site, URL_PATTERN)) return [];
    const view = argumentOf(site, 1, "view");
    const route = { effect: routeAt(site, "route", program), table: tableAround(site, program) };
    const include = makerOf(site.file, view, program);
    if (!include || !foreignName(include, INCLUDE)) return routed(site, view, route, program);
    const inner = includedBy(include, program);
    if (!inner) return [];
    const joins = { key: inner.key, prefix: route.effect.path };
    return [{ effect: MOUNT, from: site.from, to: inner.unit, site, table: route.table, joins }];
  },
};

/** A module's `urlpatterns`, which Django's handler runs. */
export function urlTables(file: SourceFile, program: Program): Entry[] {
  const urls = file.members(0).get("urlpatterns")?.[0];
  if (urls === undefined || !program.sitesOfFile(file).some((site) => foreignName(site, URL_PATTERN))) return [];
  const [unit, { statement }] = [file.module, row(file.facts.bindings, urls)];
  return [{ form: "routes", name: program.nameOf(file), level: "resolved", unit, statement, starts: startingAt(unit) }];
}

function routeAt(site: Site, keyword: string, program: Program): Extract<Endpoint, { kind: "route" }> {
  return { kind: "route", path: textArgument(site, 0, keyword, program, asPlainPath) ?? COMPUTED, methods: [] };
}

/** `^(?P<year>\d+)/$` reads as `<year>/`. */
function asPlainPath(pattern: string): string {
  return pattern
    .replace(/\(\?P(<\w+>)(?:[^()]|\([^()]*\))*\)/g, "$1")
    .replace(/^\^|\$$/g, "")
    .replace(/\\+([.-])/g, "$1");
}

/** A module by its name, a list of patterns, or `router.urls`; each also as the first of a pair. */
function includedBy(site: Site, program: Program): { key: object; unit: Definition } | undefined {
  const { file, call } = site;
  const given = file.facts.expressions[call.args[0] ?? NONE];
  const id = given?.is === "sequence" && given.type === "tuple" ? given.items[0] : call.args[0];
  if (id === undefined) return undefined;
  const expr = file.expr(id);
  const [named] = program.names.resolve(file, id);
  const dotted = file.literal(id);
  const module = dotted !== null ? program.modules.find(file.path, dotted, 0) : named?.is === "module" && named.module;
  if (module)
    return typeof module === "string" || !module.file ? undefined : { key: module.file, unit: module.file.module };
  if (expr.is === "sequence") return { key: expr, unit: site.from };
  if (named?.is === "variable") {
    const list = named.file.facts.expressions[named.binding.value];
    const key = named.binding.name === "urlpatterns" || list?.is !== "sequence" ? named.file : list;
    return { key, unit: named.file.unitOf(named.binding.statement) };
  }
  const router = expr.is === "attribute" ? expr.of : undefined;
  const [key, unit] = [makerOf(file, router, program)?.call, holderOf(site, router, program)];
  return key && unit && { key, unit };
}

/** The lists that a file itself includes, by the calls in them. */
const includedLists = perFile((file, program) => {
  const includes = program.sitesOfFile(file).filter((site) => foreignName(site, INCLUDE));
  const included = new Set(includes.map((site) => includedBy(site, program)?.key));
  const lists = new Map<number, object>();
  for (const list of file.facts.expressions)
    for (const item of list.is === "sequence" && included.has(list) ? list.items.map((id) => file.expr(id)) : [])
      if (item.is === "call") lists.set(item.call, list);
  return lists;
});

/** The list that holds a pattern, if the file itself includes that list; else the file. */
function tableAround({ file, index }: Site, program: Program): Table {
  return { key: includedLists(file, program).get(index) ?? file, prefix: "" };
}
