/** Nothing was found where the entries lead. That counts only if nothing could hide it. */

import { shortName } from "../../contract/ids.js";
import type { Evidence } from "../../contract/knowledge.js";
import { bestFirst } from "../../contract/order.js";
import { shorten } from "../../contract/text.js";
import type { Site } from "../../python/graph/judge.js";
import { calleeText, phrase } from "../../python/graph/unit-code.js";
import { mayWrite } from "../../python/libraries/stdlib/may-write.js";
import type { Definition } from "../../python/link/source-file.js";
import { isProvenEdge } from "../graph/call-graph.js";
import type { Reach } from "../graph/reach.js";
import { MAX_CALL } from "../quoting/bodies.js";
import { Case, type Claim, type Context, couldHideCode, describeDoubt, edgesAlong } from "./evidence-builder.js";
import { type Effect, type Reaches, SUBJECT } from "./reachable-code.js";

const MOST_DOUBT_UNITS = 3;
const NOUN = { assembly: "component is built", persistence: "write of durable state" };

type Doubt = Pick<Claim, "note" | "cause">;

export interface Search {
  kind: Effect;
  reaches: Reaches;
  /** The path of the sealed obligation. */
  sealed: Definition[] | null;
  /** What a unit's own code proves of this effect, in words. */
  proves(unit: Definition): string | undefined;
}

export function absence(search: Search, context: Context): Evidence {
  const { kind, reaches } = search;
  const argued = new Case(context);
  const unknown = { kind, subject: SUBJECT, state: "unknown" } as const;
  const none = `no ${NOUN[kind]} in what was read`;
  const hidden = hidingCall(search, context);
  const unproved = kind === "persistence" ? unprovedWrite(reaches.proven, context) : undefined;
  const elsewhere = unreadImport(reaches) ?? outOfSight(search, context);
  if (hidden) {
    const { steps } = argued.citePath(edgesAlong(hidden.path, context) ?? [], "call-site");
    steps.push(argued.citeUnknown(hidden.site, "call-site"));
    argued.claim({ ...unknown, path: hidden.path, steps, note: `${none}, but ${describeDoubt(hidden.site)}` });
  } else if (unproved) {
    const evidence = [argued.cite(unproved.from, "call-site", unproved.call.statement)];
    const call = calleeText(unproved);
    const note = `${shortName(unproved.from.id)} calls ${phrase(call)}, which may write; no rule proves what`;
    argued.claim({
      ...unknown,
      path: [unproved.from],
      evidence,
      note,
      cause: { is: "unruled-write", subject: shorten(call, MAX_CALL) },
    });
  } else if (elsewhere) argued.claim({ ...unknown, ...elsewhere });
  else
    argued.claim({
      ...unknown,
      state: "not-applicable",
      note: `no ${NOUN[kind]} in the project's code that the entries reach`,
    });
  return argued.close();
}

function hidingCall(
  { reaches: { proven, starts }, sealed }: Search,
  context: Context,
): { path: Definition[]; site: Site } | undefined {
  const hidingIn = (unit: Definition | undefined): Site | undefined =>
    unit && context.project.graph.unknownSites(unit).find(couldHideCode);
  const isSound = (path: Definition[]): boolean =>
    path.length === 1
      ? proven.has(path[0] as Definition)
      : starts.has(path[0] as Definition) && edgesAlong(path, context)?.every(isProvenEdge) === true;
  // A doubt is no less a doubt for lack of room to show the way to it.
  const wayTo = (unit: Definition): Definition[] =>
    proven.pathTo(unit).length <= MOST_DOUBT_UNITS ? proven.pathTo(unit) : [unit];
  const [nearest] = bestFirst(proven.units.filter(hidingIn), (unit) => -proven.pathTo(unit).length);
  const path = sealed && isSound(sealed) && hidingIn(sealed.at(-1)) ? sealed : nearest && wayTo(nearest);
  const site = hidingIn(path?.at(-1));
  return path && site && { path, site };
}

function unprovedWrite(proven: Reach, { project }: Context): Site | undefined {
  return proven.units
    .flatMap((unit) => project.code.of(unit).foreignSites)
    .find((site) => !project.graph.declared.sites.has(site) && mayWrite(site, project.program));
}

function unreadImport({ loaded, skipped }: Reaches): Doubt | undefined {
  const subject = skipped ?? loaded.find(({ facts }) => facts.errors.length > 0)?.path;
  if (subject === undefined) return undefined;
  const note = `${subject} is imported and ${skipped ? "was skipped" : "has syntax errors"}`;
  return { note, cause: { is: "unread-file", subject } };
}

/** Code that runs with no call that names it, and code that is called but kept out of the core. */
function outOfSight({ reaches: { loaded, proven }, proves }: Search, { project }: Context): Doubt | undefined {
  const isImplicit = ({ scope }: Definition): boolean =>
    scope.kind === "class" ||
    (scope.kind === "method" && (/^__(?!init__)\w+__$/.test(scope.name) || scope.qualifiedName.includes("#")));
  const implicit = loaded
    .flatMap(({ definitions }) => definitions)
    .find((unit) => isImplicit(unit) && project.mayEnterCore(unit) && proves(unit));
  if (implicit)
    return { note: `${shortName(implicit.id)} ${proves(implicit)}, but no path from an entry to it is proved` };
  const outside = proven.units
    .flatMap((unit) => project.graph.from(unit))
    .find((edge) => isProvenEdge(edge) && !project.mayEnterCore(edge.to));
  if (!outside) return undefined;
  const note = `${shortName(outside.from.id)} calls ${outside.to.id}, which stays out of the core unless it is pinned`;
  return { note, cause: { is: "outside-core", subject: outside.to.id } };
}
