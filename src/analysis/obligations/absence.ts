/** Nothing was found where the entries lead. That counts only if nothing could hide it. */

import { shortName } from "../../contract/ids.js";
import { bestFirst } from "../../contract/order.js";
import { quoted, shorten } from "../../contract/text.js";
import type { ObligationState } from "../../contract/vocabulary.js";
import { type CallSite, couldHideCode } from "../../model/calls.js";
import { mayEnterCore } from "../../model/project.js";
import type { Unit } from "../../model/units.js";
import { isProvenEdge } from "../graph/call-graph.js";
import type { Reach } from "../graph/reach.js";
import { MAX_CALL } from "../quoting/bodies.js";
import {
  type Claim,
  type Context,
  describeDoubt,
  type Evidence,
  EvidenceBuilder,
  edgesAlong,
} from "./evidence-builder.js";
import { type EffectObligation, type ReachableCode, SUBJECT } from "./reachable-code.js";

const MOST_DOUBT_UNITS = 3;
const NOUN = { assembly: "component is built", persistence: "write of durable state" };

type Doubt = Pick<Claim, "note" | "cause">;

export interface Search {
  kind: EffectObligation;
  reachable: ReachableCode;
  /** The path of the sealed obligation. */
  sealed: Unit[] | null;
  /** What a unit's own code proves of this effect, in words. */
  proves(unit: Unit): string | undefined;
}

export function absence(search: Search, context: Context): Evidence {
  const { kind, reachable } = search;
  const builder = new EvidenceBuilder(context);
  const claim = (rest: Omit<Claim, "kind" | "subject" | "state">, state: ObligationState = "unknown"): void =>
    void builder.claim({ kind, subject: SUBJECT, state, ...rest });
  const none = `no ${NOUN[kind]} in what was read`;
  const hidden = hidingCall(search, context);
  const unproved = kind === "persistence" ? unprovedWrite(reachable.proven, context) : undefined;
  const elsewhere = unreadImport(reachable) ?? outOfSight(search, context);
  if (hidden) {
    const { steps } = builder.citePath(edgesAlong(hidden.path, context) ?? [], "call-site");
    steps.push(builder.citeUnknown(hidden.site, "call-site"));
    claim({ path: hidden.path, steps, note: `${none}, but ${describeDoubt(hidden.site)}` });
  } else if (unproved) {
    const evidence = [builder.cite(unproved.from, "call-site", unproved.statement)];
    const call = unproved.callee;
    const note = `${shortName(unproved.from.id)} calls ${quoted(call)}, which may write; no rule proves what`;
    const cause = { is: "unruled-write", subject: shorten(call, MAX_CALL) } as const;
    claim({ path: [unproved.from], evidence, note, cause });
  } else if (elsewhere) claim(elsewhere);
  else claim({ note: `no ${NOUN[kind]} in the project's code that the entries reach` }, "not-applicable");
  return builder.close();
}

function hidingCall({ reachable, sealed }: Search, context: Context): { path: Unit[]; site: CallSite } | undefined {
  const { proven, starts } = reachable;
  const hidingIn = (unit: Unit | undefined): CallSite | undefined =>
    unit && context.graph.unknownSites(unit).find(couldHideCode);
  const isSound = (path: Unit[]): boolean =>
    path.length === 1
      ? proven.has(path[0] as Unit)
      : starts.has(path[0] as Unit) && edgesAlong(path, context)?.every(isProvenEdge) === true;
  // A doubt is no less a doubt for lack of room to show the way to it.
  const wayTo = (unit: Unit): Unit[] => (proven.pathTo(unit).length <= MOST_DOUBT_UNITS ? proven.pathTo(unit) : [unit]);
  const [nearest] = bestFirst(proven.units.filter(hidingIn), (unit) => -proven.pathTo(unit).length);
  const path = sealed && isSound(sealed) && hidingIn(sealed.at(-1)) ? sealed : nearest && wayTo(nearest);
  const site = hidingIn(path?.at(-1));
  return path && site && { path, site };
}

function unprovedWrite(proven: Reach, { graph: { semantics } }: Context): CallSite | undefined {
  return proven.units
    .flatMap((unit) => semantics.sites(unit))
    .find((site) => !semantics.isDeclared(site) && semantics.mayWrite(site));
}

function unreadImport({ loaded, skipped }: ReachableCode): Doubt | undefined {
  const subject = skipped ?? loaded.find(({ errors }) => errors.length > 0)?.path;
  if (subject === undefined) return undefined;
  const note = `${subject} is imported and ${skipped ? "was skipped" : "has syntax errors"}`;
  return { note, cause: { is: "unread-file", subject } };
}

/** Code that runs with no call that names it, and code that is called but kept out of the core. */
function outOfSight({ reachable: { loaded, proven }, proves }: Search, { project, graph }: Context): Doubt | undefined {
  const isImplicit = ({ kind, naming, qualifiedName }: Unit): boolean =>
    kind === "class" ||
    (kind === "method" && (["call", "context", "special"].includes(naming) || qualifiedName.includes("#")));
  const implicit = loaded
    .flatMap(({ definitions }) => definitions)
    .find((unit) => isImplicit(unit) && mayEnterCore(project, unit) && proves(unit));
  if (implicit)
    return { note: `${shortName(implicit.id)} ${proves(implicit)}, but no path from an entry to it is proved` };
  const outside = proven.units
    .flatMap((unit) => graph.from(unit))
    .find((edge) => isProvenEdge(edge) && !mayEnterCore(project, edge.to));
  if (!outside) return undefined;
  const note = `${shortName(outside.from.id)} calls ${outside.to.id}, which stays out of the core unless it is pinned`;
  return { note, cause: { is: "outside-core", subject: outside.to.id } };
}
