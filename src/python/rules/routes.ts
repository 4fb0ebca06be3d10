/** What Flask and FastAPI spell alike. */
import { NONE } from "../facts/model.js";
import type { Site } from "../graph/judge.js";
import type { Program } from "../graph/program.js";
import { argumentText } from "../graph/unit-code.js";
import { argumentOf, COMPUTED, textArgument } from "./arguments.js";
import { methodName, type Registration, receiverOf, tableOf } from "./registrar.js";

export interface RouteKeywords {
  path: string;
  /** Of the router's constructor. */
  prefix: string;
}

/** The path, methods and router of a call such as `router.get("/orders")`. */
export function routeOf(
  site: Site,
  keywords: RouteKeywords,
  program: Program,
): Pick<Registration, "label" | "verb" | "table"> {
  return {
    label: textArgument(site, 0, keywords.path, program) ?? COMPUTED,
    verb: verbsOf(site).join(",").toUpperCase(),
    table: tableOf(site, receiverOf(site), program, keywords.prefix),
  };
}

function verbsOf(site: Site): string[] {
  const { file } = site;
  if (/^(get|post|put|patch|delete|head|options|websocket)$/.test(methodName(site))) return [methodName(site)];
  const listed = file.facts.expressions[argumentOf(site, NONE, "methods") ?? NONE];
  return listed?.is === "sequence" ? listed.items.flatMap((item) => file.literal(item)?.match(/^\w+$/) ?? []) : [];
}

/** For a call whose first argument is a status or a class of exceptions. */
export function handlesLabel(site: Site): string {
  return `answers a request that fails with ${argumentText(site, 0)}`;
}
