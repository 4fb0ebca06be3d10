/** The duties to show what the program assembles and what it stores: one proof each, and a path to it. */

import { greatest } from "../../contract/collections.js";
import { accepts } from "../../contract/evidence.js";
import { shortName } from "../../contract/ids.js";
import type { Duty, Evidence } from "../../contract/knowledge.js";
import { bestFirst } from "../../contract/order.js";
import type { Definition } from "../../python/link/source-file.js";
import type { Proof } from "../../python/rules/rule.js";
import { THROUGH_WRAPPER } from "../roles/wrappers.js";
import { absence } from "./absence.js";
import { Case, type Context, describeDoubt, edgesAlong, obligationId, sealedPath } from "./evidence-builder.js";
import { sameStateAsBest } from "./options.js";
import { type Effect, type Reaches, SUBJECT } from "./reachable-code.js";

const MOST_BY_MERIT = 3;
/** A longer path would take the context lane to itself. */
const MOST_UNITS = 7;
/** For a proven path to which there is no shorter alternative. Writes lie deeper, and the two must share the lane. */
const MOST_UNITS_AT_NEED: Record<Effect, number> = { assembly: MOST_UNITS, persistence: 10 };

export function effectDuty(kind: Effect, context: Context): Duty {
  const proofsOf = context.proofs.withRoles(kind === "assembly" ? [kind, "wiring"] : [kind]);
  const showing = (unit: Definition): Proof[] => proofsOf(unit).filter((proof) => shows(kind, proof));
  const sealed = sealedPath(obligationId(kind, SUBJECT), context);
  const called = presences(kind, context.reaches, showing, sealed, context);
  if (called.length > 0) return { id: kind, options: called };
  // What runs on import is second best as evidence, but it must be looked at before anything is ruled out.
  const reaches = context.reaches.withImports();
  const imported = presences(kind, reaches, showing, sealed, context);
  const proves = (unit: Definition): string | undefined => showing(unit)[0]?.says;
  return { id: kind, options: imported.length > 0 ? imported : [absence({ kind, reaches, sealed, proves }, context)] };
}

function presences(
  kind: Effect,
  reaches: Reaches,
  proofsOf: (unit: Definition) => Proof[],
  sealed: Definition[] | null,
  context: Context,
): Evidence[] {
  const { any, proven, citable } = reaches;
  const pathTo = (unit: Definition): Definition[] => (proven.has(unit) ? proven : citable).pathTo(unit);

  const merit = (unit: Definition): number => {
    const proofs = proofsOf(unit);
    const strength = greatest(proofs, ({ weight }) => weight) ** 2 + Math.min(proofs.length, 4);
    // What is proven is preferred, but not a stray `mkdir` to the storage that lies behind a plug-in.
    const sureness = proven.has(unit) ? 1 : citable.has(unit) ? 0.5 : 0.2;
    return (strength * any.closeness(unit) * sureness * Math.log(2 + any.weight(unit))) / (3 + pathTo(unit).length);
  };
  const places = bestFirst(
    any.units.filter((unit) => proofsOf(unit).length > 0),
    merit,
  );
  if (places.length === 0) return [];

  const isProven = proven.has(places[0] as Definition);
  const alike = places.filter((unit) => proven.has(unit) === isProven);
  const nearest = bestFirst(alike, (unit) => -pathTo(unit).length).slice(0, 1);
  const near = alike.filter((unit) => pathTo(unit).length <= MOST_UNITS).slice(0, MOST_BY_MERIT);
  const option = (path: Definition[] | null): Evidence | null => path && presence(kind, path, reaches, context);
  const paths = [...new Set([...near, ...nearest])].map((unit) =>
    pathTo(unit).length <= (isProven ? MOST_UNITS_AT_NEED[kind] : MOST_UNITS) ? pathTo(unit) : [unit],
  );
  return sameStateAsBest(paths.map(option), option(sealed));
}

function shows(kind: Effect, { role, rule, level, site }: Proof): boolean {
  const registers =
    kind === "assembly" && role === "wiring" && /-(route|url|command|subcommand)$|^fills-registry$/.test(rule);
  const hasTarget = role !== "assembly" || site?.verdict.is !== "unknown";
  return (role === kind || registers) && hasTarget && rule !== THROUGH_WRAPPER && accepts(kind, level);
}

function presence(kind: Effect, path: Definition[], reaches: Reaches, context: Context): Evidence | null {
  const unit = path.at(-1) as Definition;
  const [proof] = bestFirst(
    context.proofs.of(unit).filter((each) => shows(kind, each)),
    ({ weight }) => weight,
  );
  const edges = edgesAlong(path, context);
  const isRooted = reaches.starts.has(path[0] as Definition);
  const isFar = !isRooted && reaches.proven.has(unit);
  if (!proof || !edges || !reaches.any.has(unit) || (!isRooted && path.length > 1)) return null;
  if (isFar && reaches.proven.pathTo(unit).length <= MOST_UNITS_AT_NEED[kind]) return null;
  const argued = new Case(context);
  const { steps, doubt } = argued.citePath(edges, "call-site");
  const does = `${shortName(unit.id)} ${proof.says}`;
  const note = !isRooted
    ? `${does}, but ${isFar ? "the path from an entry to it is too long to show" : "no path from an entry to it is proved"}`
    : doubt
      ? `${does}, but on the way ${describeDoubt(doubt)}`
      : does;
  const evidence = argued.citeProof(unit, "evidence", proof);
  const state = isRooted && !doubt ? "met" : "unknown";
  const cause = isFar ? { cause: { is: "long-path", subject: unit.id } as const } : {};
  argued.claim({ kind, subject: SUBJECT, state, path, steps, evidence, note, ...cause });
  return argued.close();
}
