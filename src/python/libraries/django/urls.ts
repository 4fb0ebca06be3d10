import { type Call, type ExprId, NONE, row } from "../../facts/model.js";
import type { Site } from "../../graph/judge.js";
import type { Program } from "../../graph/program.js";
import type { Definition, SourceFile } from "../../link/source-file.js";
import { argumentOf, COMPUTED, makerOf, textArgument } from "../../rules/arguments.js";
import { holderOf, type Registrar, receiverOf, type Table, tableOf } from "../../rules/registrar.js";
import { foreignName } from "../../rules/rule.js";
import { routed } from "../../rules/views.js";

export const URL_PATTERN = /^django\.(urls\.(conf\.)?(re_)?path|conf\.urls\.(url|re_path))$/;
const INCLUDE = /^django\.(conf\.urls|urls(\.conf)?)\.include$/;
const REST_ROUTE = /^rest_framework\.routers\.\w+\(\)\.register$/;

/** URL patterns with their includes, and the routers of REST framework. */
export const djangoUrls: Registrar = {
  id: "django-url",
  find(site, program) {
    if (foreignName(site, REST_ROUTE)) {
      const route = { label: pathOf(site, "prefix", program), table: tableOf(site, receiverOf(site), program, "") };
      return routed(site, argumentOf(site, 1, "viewset"), route, program);
    }
    if (!foreignName(site, URL_PATTERN)) return [];
    const view = argumentOf(site, 1, "view");
    const route = { label: pathOf(site, "route", program), table: tableAround(site, program) };
    const include = makerOf(site.file, view, program);
    if (!include || !foreignName(include, INCLUDE)) return routed(site, view, route, program);
    const inner = includedBy(include, program);
    if (!inner) return [];
    const joins = { key: inner.key, prefix: route.label };
    return [{ kind: "mount", label: "", from: site.from, to: inner.unit, site, table: route.table, joins }];
  },
};

function pathOf(site: Site, keyword: string, program: Program): string {
  return textArgument(site, 0, keyword, program, asPlainPath) ?? COMPUTED;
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

const innerLists = new WeakMap<SourceFile, Map<Call, object>>();

/** The list that holds a pattern, if the file itself includes that list; else the file. */
function tableAround({ file, call }: Site, program: Program): Table {
  let lists = innerLists.get(file);
  if (!lists) {
    const includes = program.sitesOfFile(file).filter((site) => foreignName(site, INCLUDE));
    const included = new Set(includes.map((site) => includedBy(site, program)?.key));
    const callsIn = (items: ExprId[]): Call[] =>
      items
        .map((item) => file.expr(item))
        .flatMap((item) => (item.is === "call" ? [row(file.facts.calls, item.call)] : []));
    lists = new Map(
      file.facts.expressions.flatMap((list) =>
        list.is === "sequence" && included.has(list) ? callsIn(list.items).map((each) => [each, list] as const) : [],
      ),
    );
    innerLists.set(file, lists);
  }
  return { key: lists.get(call) ?? file, prefix: "" };
}
