/** Which units are worth a slot. It only ranks: nothing here is evidence. */

import { greatest, sum } from "../../contract/collections.js";
import { bestFirst } from "../../contract/order.js";
import { MAJOR } from "../../model/findings.js";
import { isFunction, type Unit, UnitTable } from "../../model/units.js";
import type { CallGraph } from "../graph/call-graph.js";
import type { Reach } from "../graph/reach.js";
import type { Roles } from "../roles/roles.js";
import { type Measures, Traits } from "./traits.js";
import { DRIVE_WEIGHTS, WEIGHTS } from "./weights.js";

/** Only so many units, by their place, have their own code looked at. */
const SHORTLIST = 400;
/** What is left of a unit's merit for each block like it that the pack already holds. */
const LEFT = { twin: 0.1, namesake: 0.5, initializer: 0.9, sameFile: 0.93 };
const TWIN_SHARE = 0.7;
/** Merits span orders of magnitude; the bytes that blocks get should not. */
const FLATTENING = 0.4;

export interface Suggestion {
  unit: string;
  /** Against the best suggestion's 1. */
  importance: number;
}

export class Ranking {
  readonly traits: Traits;
  private readonly plainNames = new UnitTable<string>();
  private measured: Map<Unit, Measures> | undefined;

  constructor(
    private readonly graph: CallGraph,
    private readonly roles: Roles,
    /** The whole product, nearest first. */
    readonly reach: Reach,
  ) {
    this.traits = new Traits(graph, roles, reach);
  }

  /** The functions that do something. Module and class code is ranked apart, by what it proves. */
  get candidates(): Unit[] {
    return this.reach.units.filter((unit) => isFunction(unit) && this.graph.project.code(unit).working.length > 0);
  }

  suggest(
    chosen: readonly Unit[],
    favours: ReadonlyMap<Unit, number>,
    accept: (unit: Unit) => "taken" | "refused" | "full",
  ): Suggestion[] {
    const merits = new Map(
      [...chosen, ...this.shortlist.keys(), ...favours.keys()].map((unit) => [
        unit,
        this.meritOf(unit) * (favours.get(unit) ?? 1),
      ]),
    );
    this.addDeclarations(merits, favours);
    const best = greatest(merits.values(), (merit) => merit);
    const waiting = [...merits].flatMap(([unit, merit]) => (chosen.includes(unit) ? [] : [{ unit, merit }]));
    const taken: Unit[] = [];
    const take = (like: Unit): void => {
      taken.push(like);
      for (const each of waiting) each.merit *= this.novelty(each.unit, like);
    };
    chosen.forEach(take);
    while (waiting.length > 0) {
      const next = waiting.reduce((a, b) => (b.merit > a.merit ? b : a));
      const { unit } = next;
      waiting.splice(waiting.indexOf(next), 1);
      const answer = accept(unit);
      if (answer === "full") break;
      if (answer === "taken") take(unit);
    }
    return taken.map((unit) => ({ unit: unit.id, importance: ((merits.get(unit) ?? 0) / best) ** FLATTENING }));
  }

  meritOf(unit: Unit): number {
    return Math.exp(scoreOf(this.measuresOf(unit), WEIGHTS));
  }

  /** How much it looks like the place where the program's work is handed out. */
  driveOf(unit: Unit): number {
    return Math.exp(scoreOf(this.measuresOf(unit), DRIVE_WEIGHTS));
  }

  get shortlisted(): Unit[] {
    return [...this.shortlist.keys()];
  }

  isShortlisted(unit: Unit): boolean {
    return this.shortlist.has(unit);
  }

  private measuresOf(unit: Unit): Measures {
    return this.shortlist.get(unit) ?? this.measure(unit);
  }

  private measure(unit: Unit): Measures {
    return Object.assign(this.traits.place(unit), this.traits.substance(unit));
  }

  private get shortlist(): Map<Unit, Measures> {
    this.measured ??= new Map(
      bestFirst(this.candidates, (unit) => scoreOf(this.traits.place(unit), WEIGHTS))
        .slice(0, SHORTLIST)
        .map((unit) => [unit, this.measure(unit)]),
    );
    return this.measured;
  }

  /** Models, settings and base classes are no functions. The largest rank with the better ones. */
  private addDeclarations(merits: Map<Unit, number>, favours: ReadonlyMap<Unit, number>): void {
    const functions = bestFirst(merits.values(), (merit) => merit);
    const findingsOf = this.roles.withRoles(["persistence", "config"]);
    const extent = (unit: Unit): number =>
      sum(findingsOf(unit), ({ weight, highlights = [] }) => (weight >= MAJOR ? 2 + highlights.length : 0));
    const others = this.graph.project.product
      .flatMap(({ definitions }) => definitions)
      .filter((unit) => !isFunction(unit) && unit.kind !== "main");
    const declared = others.map((unit) => ({ unit, size: extent(unit) })).filter(({ size }) => size >= 2);
    const ranked = bestFirst(declared, ({ unit, size }) => size * (0.3 + this.reach.closeness(unit))).map(
      ({ unit }) => unit,
    );
    const bases = [...favours.keys()].filter((unit) => !isFunction(unit) && unit.kind !== "main");
    for (const [rank, unit] of [...new Set([...ranked.slice(0, 1), ...bases, ...ranked])].entries())
      merits.set(unit, functions[Math.min(functions.length - 1, 4 + 3 * rank)] ?? 1);
  }

  /** What is left of a unit's worth once `like` is in the pack. */
  private novelty(unit: Unit, like: Unit): number {
    const sameFile = unit.file === like.file ? LEFT.sameFile : 1;
    const own = this.plainNames.get(unit) ?? this.plainNames.set(unit, plainName(unit));
    const other = this.plainNames.get(like) ?? this.plainNames.set(like, plainName(like));
    const isNamesake =
      Math.abs(own.length - other.length) <= 1 && (own === other || own === `a${other}` || `a${own}` === other);
    if (!isNamesake || unit.kind !== like.kind || !isFunction(unit)) return sameFile;
    const calls = (a: Unit, b: Unit): boolean => this.graph.from(a).some(({ to }) => to === b);
    if (calls(unit, like) || calls(like, unit)) return sameFile;
    if (unit.naming === "initializer") return sameFile * LEFT.initializer;
    return sameFile * (this.sharedCalls(unit, like) >= TWIN_SHARE ? LEFT.twin : LEFT.namesake);
  }

  /** Of the names that the unit calls, the share that the other calls too. */
  private sharedCalls(unit: Unit, other: Unit): number {
    const namesIn = (each: Unit): Set<string> => new Set(this.graph.semantics.sites(each).map(({ name }) => name));
    const [own, others] = [namesIn(unit), namesIn(other)];
    return [...own].filter((name) => others.has(name)).length / Math.max(1, own.size);
  }
}

function scoreOf(measures: Measures, weights: typeof WEIGHTS): number {
  let score = 0;
  for (const name in measures) score += (weights[name] ?? 0) * Number(measures[name]);
  return score;
}

function plainName({ name }: Unit): string {
  return name.replace(/^_?a?sync_|_a?sync$|^_+/g, "");
}
