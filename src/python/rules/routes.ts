/** What the frameworks that route by decorator spell alike. */
import { COMPUTED, type Effect } from "../../model/effects.js";
import { NONE } from "../facts/model.js";
import { argumentOf, argumentText, textArgument } from "../graph/arguments.js";
import type { Program } from "../graph/program.js";
import type { Site } from "../graph/sites.js";
import { decorated, decoratorCall, type Registered, tableOf } from "./registrar.js";

export interface RouteKeywords {
  path: string;
  /** Of the router's constructor. */
  prefix: string;
}

/** The route and router of a call such as `router.get("/orders")`. */
export function routeOf(site: Site, keywords: RouteKeywords, program: Program): Pick<Registered, "effect" | "table"> {
  const path = textArgument(site, 0, keywords.path, program) ?? COMPUTED;
  return {
    effect: { kind: "route", path, methods: methodsOf(site).map((method) => method.toUpperCase()) },
    table: tableOf(site, site.receiver, program, keywords.prefix),
  };
}

export function decoratedRoute(site: Site, keywords: RouteKeywords, program: Program): Registered[] {
  const { effect, table } = routeOf(decoratorCall(site, program), keywords, program);
  return decorated(site, program, () => effect).map((route) => ({ ...route, table }));
}

function methodsOf(site: Site): string[] {
  const { file, name } = site;
  if (/^(get|post|put|patch|delete|head|options|websocket)$/.test(name)) return [name];
  const listed = file.facts.expressions[argumentOf(site, NONE, "methods") ?? NONE];
  return listed?.is === "sequence" ? listed.items.flatMap((item) => file.literal(item)?.match(/^\w+$/) ?? []) : [];
}

/** For a call whose first argument is a status or a class of exceptions. */
export function errorHandler(site: Site): () => Effect {
  return () => ({ kind: "fail", action: "request", target: argumentText(site, 0) });
}
