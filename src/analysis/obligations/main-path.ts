/** Where an entry leads: through the units that matter most, to the loop, dispatch or work that it starts. */

import { getOrCreate, sum } from "../../contract/collections.js";
import { bestFirst } from "../../contract/order.js";
import type { Entry } from "../../model/entries.js";
import { type Finding, MAJOR, NOTABLE, strongest } from "../../model/findings.js";
import { mayEnterCore } from "../../model/project.js";
import type { Unit } from "../../model/units.js";
import { isFunction } from "../../model/units.js";
import type { Edge } from "../graph/call-graph.js";
import { CITABLE } from "../graph/indexed-graph.js";
import type { Reach, Walks } from "../graph/reach.js";
import type { Ranking } from "../ranking/ranking.js";
import { wordTraits } from "../ranking/words.js";
import type { Context } from "./evidence-builder.js";

const MOST_UNITS = 7;
const MOST_ALTERNATIVES = 3;
const BEAM = 40;
/** About how many units of a program deserve a place in a brief, and how many of them hand out its work. */
const EXPECTED = { notable: 13, driving: 4 };
/** Against a gain of 1 for a unit that surely drives the program. */
const COST = { step: 0.38, unproved: 0.15, doubt: 0.5, initializer: 0.4, pastLoop: 2 };
const GAIN = {
  notable: 0.3,
  drivingName: 0.15,
  strongestDriver: 0.3,
  endsInDispatch: { [MAJOR]: 0.45, [NOTABLE]: 0.1 } as Record<number, number>,
};
/** Setting up may be heavy, but it is not what the program is started for. */
const SETTING_UP = 0.3;

interface ScoredPath {
  path: Unit[];
  score: number;
}

export function dispatchFinding(findings: readonly Finding[]): Finding | undefined {
  return strongest(
    findings.filter(({ role, effect, weight }) => role === "dispatch" && !effect.via && weight >= NOTABLE),
  );
}

/** Best first, and never empty. The later ones are shorter. */
export function mainPaths(entry: Entry, { project, graph, roles }: Context, ranking: Ranking, walks: Walks): Unit[][] {
  const gainOf = gains(walks.from(entry.starts, CITABLE), ranking);
  const driveOf = (unit: Unit): number => (ranking.isShortlisted(unit) ? ranking.driveOf(unit) : 0);
  const dispatchOf = (path: readonly Unit[]): Finding | undefined => dispatchFinding(roles.direct(path.at(-1) as Unit));
  const isEndless = (unit: Unit): boolean =>
    roles
      .direct(unit)
      .some(({ effect: { kind }, weight }) => weight === MAJOR && (kind === "loop" || kind === "event-loop"));
  const ending = (path: readonly Unit[]): number => {
    // What an endless loop calls is its work, and no longer the way to it.
    const isPastLoop = path.some(isEndless) && !path.slice(-1).some(isEndless);
    const driver = GAIN.strongestDriver * Math.log1p(Math.max(...path.map(driveOf)));
    return driver + (GAIN.endsInDispatch[dispatchOf(path)?.weight ?? 0] ?? 0) - (isPastLoop ? COST.pastLoop : 0);
  };
  const isServed = (unit: Unit): boolean =>
    unit !== entry.unit &&
    isFunction(unit) &&
    roles.of(unit).some(({ effect: { kind } }) => kind === "route" || kind === "task");
  const isCitable = (edge: Edge): boolean => edge.is !== "guess" && mayEnterCore(project, edge.to);
  const extend = ({ path, score }: ScoredPath): ScoredPath[] => {
    // A route or a task is the work itself, and the flows tell what lies behind it.
    if (path.some(isServed)) return [];
    const onward = graph.from(path.at(-1) as Unit).filter((edge) => isCitable(edge) && !path.includes(edge.to));
    return onward.map((edge) => ({ path: [...path, edge.to], score: score + gainOf(edge.to) - costOf(edge) }));
  };
  let beam = bestOf(
    entry.starts.map(({ unit, closeness }) => ({ path: [unit], score: gainOf(unit) + Math.log(closeness) })),
  );
  const ways = [...beam];
  for (let length = 1; length < MOST_UNITS; length++) {
    beam = bestOf(beam.flatMap(extend));
    ways.push(...beam);
  }
  // An entry that only hands on is not its own work.
  const finished = ways.filter(({ path }) => (path.length > 1 && path.at(-1)?.kind !== "class") || dispatchOf(path));
  const [best] = bestFirst(finished.length > 0 ? finished : ways, ({ path, score }) => score + ending(path));
  const path = best?.path ?? [entry.unit];
  const shorter = path.map((_, index) => path.slice(0, -1 - index)).filter((start) => start.length > 1);
  return [path, ...bestFirst(shorter, (start) => (dispatchOf(start) ? 1 : 0))].slice(0, MOST_ALTERNATIVES);
}

function costOf({ is, to, strength }: Edge): number {
  const step = COST.step + (to.naming === "initializer" ? COST.initializer : 0);
  return step + (is === "proven" ? 0 : COST.unproved) - COST.doubt * Math.log(strength);
}

/** What a unit adds to a path: roughly the chance that it drives, among all that this entry reaches. */
function gains(reach: Reach, ranking: Ranking): (unit: Unit) => number {
  const rivals = reach.units.filter((unit) => ranking.isShortlisted(unit));
  const allMerit = sum(rivals, (unit) => ranking.meritOf(unit) * reach.closeness(unit));
  const allDrive = sum(rivals, (unit) => ranking.driveOf(unit) * reach.closeness(unit));
  const chance = (share: number, expected: number): number => 1 - Math.exp(-expected * share);
  const known = new Map<Unit, number>();
  return (unit) =>
    getOrCreate(known, unit, () => {
      const { drives, setsUp } = wordTraits(unit);
      const named = drives ? GAIN.drivingName : 0;
      if (!ranking.isShortlisted(unit) || rivals.length === 0) return named;
      const gain =
        chance(ranking.driveOf(unit) / allDrive, EXPECTED.driving) +
        GAIN.notable * chance(ranking.meritOf(unit) / allMerit, EXPECTED.notable);
      return named + gain * (setsUp || unit.naming === "initializer" ? SETTING_UP : 1);
    });
}

/** The best way to each unit, and of those the best few. */
function bestOf(ways: readonly ScoredPath[]): ScoredPath[] {
  const ends = new Set<Unit | undefined>();
  return bestFirst(ways, ({ score }) => score)
    .filter(({ path }) => !ends.has(path.at(-1)) && ends.add(path.at(-1)))
    .slice(0, BEAM);
}
