/** The requirements to show what the program assembles and what it stores: one proof each, and a path to it. */

import { greatest } from "../../contract/collections.js";
import { accepts } from "../../contract/evidence.js";
import { shortName } from "../../contract/ids.js";
import { bestFirst } from "../../contract/order.js";
import type { Finding } from "../../model/findings.js";
import type { Unit } from "../../model/units.js";
import { absence } from "./absence.js";
import {
  type Context,
  describeDoubt,
  type Evidence,
  EvidenceBuilder,
  edgesAlong,
  obligationId,
  type Requirement,
  sealedPath,
} from "./evidence-builder.js";
import { keepsStates, optionsOf } from "./options.js";
import { type EffectObligation, type ReachableCode, SUBJECT } from "./reachable-code.js";

const MOST_BY_MERIT = 3;
/** A longer path would take the context lane to itself. */
const MOST_UNITS = 7;
/** For a proven path to which there is no shorter alternative. Writes lie deeper, and the two must share the lane. */
const MOST_UNITS_AT_NEED: Record<EffectObligation, number> = { assembly: MOST_UNITS, persistence: 10 };

export function effectRequirement(kind: EffectObligation, context: Context): Requirement {
  const findingsOf = context.roles.withRoles(kind === "assembly" ? [kind, "wiring"] : [kind]);
  const showing = (unit: Unit): Finding[] => findingsOf(unit).filter((finding) => shows(kind, finding));
  const sealed = sealedPath(obligationId(kind, SUBJECT), context);
  const along = (reachable: ReachableCode): Evidence | null => sealed && presence(kind, sealed, reachable, context);
  const direct = along(context.reachable);
  const checked = sealed && !keepsStates(direct, context) ? (along(context.reachable.withImports()) ?? direct) : direct;
  const search = (): (Evidence | null)[] => {
    const called = presences(kind, context.reachable, showing, context);
    if (called.length > 0) return called;
    // What runs on import is second best as evidence, but it must be looked at before anything is ruled out.
    const reachable = context.reachable.withImports();
    const imported = presences(kind, reachable, showing, context);
    return imported.length > 0 ? imported : [absence({ kind, reachable, sealed, showing }, context)];
  };
  return { id: kind, options: optionsOf(checked, search, context) };
}

function presences(
  kind: EffectObligation,
  reachable: ReachableCode,
  findingsOf: (unit: Unit) => Finding[],
  context: Context,
): Evidence[] {
  const { any, proven, citable } = reachable;
  const pathTo = (unit: Unit): Unit[] => (proven.has(unit) ? proven : citable).pathTo(unit);

  const merit = (unit: Unit): number => {
    const findings = findingsOf(unit);
    const strength = greatest(findings, ({ weight }) => weight) ** 2 + Math.min(findings.length, 4);
    // What is proven is preferred, but not a stray `mkdir` to the storage that lies behind a plug-in.
    const sureness = proven.has(unit) ? 1 : citable.has(unit) ? 0.5 : 0.2;
    return (strength * any.closeness(unit) * sureness * Math.log(2 + any.weight(unit))) / (3 + pathTo(unit).length);
  };
  const places = bestFirst(
    any.units.filter((unit) => findingsOf(unit).length > 0),
    merit,
  );
  if (places.length === 0) return [];

  const isProven = proven.has(places[0] as Unit);
  const alike = places.filter((unit) => proven.has(unit) === isProven);
  const nearest = bestFirst(alike, (unit) => -pathTo(unit).length).slice(0, 1);
  const near = alike.filter((unit) => pathTo(unit).length <= MOST_UNITS).slice(0, MOST_BY_MERIT);
  const paths = [...new Set([...near, ...nearest])].map((unit) =>
    pathTo(unit).length <= (isProven ? MOST_UNITS_AT_NEED[kind] : MOST_UNITS) ? pathTo(unit) : [unit],
  );
  return paths.flatMap((path) => presence(kind, path, reachable, context) ?? []);
}

function shows(kind: EffectObligation, { role, effect, assembles, level, site }: Finding): boolean {
  const hasTarget = role !== "assembly" || site?.verdict.is !== "unknown";
  return (role === kind || (kind === "assembly" && !!assembles)) && hasTarget && !effect.via && accepts(kind, level);
}

function presence(kind: EffectObligation, path: Unit[], reachable: ReachableCode, context: Context): Evidence | null {
  const unit = path.at(-1) as Unit;
  const [finding] = bestFirst(
    context.roles.of(unit).filter((each) => shows(kind, each)),
    ({ weight }) => weight,
  );
  const edges = edgesAlong(path, context);
  const isRooted = reachable.starts.has(path[0] as Unit);
  const isFar = !isRooted && reachable.proven.has(unit);
  if (!finding || !edges || !reachable.any.has(unit) || (!isRooted && path.length > 1)) return null;
  if (isFar && reachable.proven.pathTo(unit).length <= MOST_UNITS_AT_NEED[kind]) return null;
  const builder = new EvidenceBuilder(context);
  const { steps, doubt } = builder.citePath(edges, "call-site");
  const does = `${shortName(unit.id)} ${context.phraseOf(finding.effect, unit)}`;
  const note = !isRooted
    ? `${does}, but ${isFar ? "the path from an entry to it is too long to show" : "no path from an entry to it is proved"}`
    : doubt
      ? `${does}, but on the way ${describeDoubt(doubt)}`
      : does;
  const evidence = builder.citeFinding(unit, "evidence", finding);
  const state = isRooted && !doubt ? "met" : "unknown";
  const cause = isFar ? { cause: { is: "long-path", subject: unit.id } as const } : {};
  builder.claim({ kind, subject: SUBJECT, state, path, steps, evidence, note, ...cause });
  return builder.close();
}
