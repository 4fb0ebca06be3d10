/** What some roots lead to, how directly, and how much of the program lies behind each unit. */

import { append, sum } from "../../contract/collections.js";
import type { Definition } from "../../python/link/source-file.js";
import { UnitTable } from "../../python/link/unit-table.js";
import type { Edge } from "./call-graph.js";
import { ClosestFirst } from "./closest-first.js";

export interface Root {
  unit: Definition;
  closeness: number;
}

interface Visit extends Root {
  by: Edge | null;
  /** The walk that offered it. */
  reach: Reach;
  isSettled: boolean;
  weight: number;
}

/** What all walks over one project share. */
export interface Terrain {
  edgesFrom(unit: Definition): readonly Edge[];
  mayEnter(unit: Definition): boolean;
  sizeOf(unit: Definition): number;
  /** The latest visit to each unit. With a table of its own, a short walk would cost as much as the project is large. */
  latest: UnitTable<Visit>;
}

const PER_CALL = 0.92;

export const ANY_EDGE = (): boolean => true;
export const CITABLE = (edge: Edge): boolean => edge.is !== "guess";
export const PROVEN = (edge: Edge): boolean => edge.is === "proven";

export class Reach {
  private readonly found: Visit[] = [];
  private index: UnitTable<Visit> | undefined;
  private isWeighed = false;

  constructor(
    private readonly terrain: Terrain,
    roots: readonly Root[],
    private readonly follows: (edge: Edge) => boolean,
  ) {
    const waiting = new ClosestFirst<Visit>();
    for (const { unit, closeness } of roots) this.offer(unit, closeness, null, waiting);
    for (let visit = waiting.take(); visit; visit = waiting.take()) {
      if (visit.isSettled) continue;
      visit.isSettled = true;
      this.found.push(visit);
      for (const edge of terrain.edgesFrom(visit.unit))
        if (follows(edge)) this.offer(edge.to, visit.closeness * edge.strength * PER_CALL, edge, waiting);
    }
  }

  /** Closest first. */
  get visits(): readonly Root[] {
    return this.found;
  }

  get units(): Definition[] {
    return this.found.map(({ unit }) => unit);
  }

  get size(): number {
    return sum(this.found, ({ unit }) => this.terrain.sizeOf(unit));
  }

  has(unit: Definition): boolean {
    return this.visitTo(unit) !== undefined;
  }

  closeness(unit: Definition): number {
    return this.visitTo(unit)?.closeness ?? 0;
  }

  /** The units from a root to this one. */
  pathTo(unit: Definition): Definition[] {
    const path = [unit];
    for (let by = this.visitTo(unit)?.by; by; by = this.visitTo(by.from)?.by) path.push(by.from);
    return path.reverse();
  }

  /** A unit's own size, and its share of all behind it. A helper with many callers adds little to each. */
  weight(unit: Definition): number {
    if (!this.isWeighed) this.weigh();
    return this.visitTo(unit)?.weight ?? 0;
  }

  private offer(unit: Definition, closeness: number, by: Edge | null, waiting: ClosestFirst<Visit>): void {
    const { latest } = this.terrain;
    let visit = latest.get(unit);
    if ((visit?.reach === this && closeness <= visit.closeness) || (by && !this.terrain.mayEnter(unit))) return;
    if (visit?.reach !== this)
      visit = latest.set(unit, { unit, closeness, by, reach: this, isSettled: false, weight: 0 });
    visit.closeness = closeness;
    visit.by = by;
    waiting.add(visit, closeness);
  }

  private visitTo(unit: Definition): Visit | undefined {
    if (!this.index) {
      this.index = new UnitTable();
      for (const visit of this.found) this.index.set(visit.unit, visit);
    }
    return this.index.get(unit);
  }

  private weigh(): void {
    this.isWeighed = true;
    const incoming = new UnitTable<Edge[]>();
    for (const visit of this.found) {
      visit.weight = this.terrain.sizeOf(visit.unit);
      // Only edges that lead farther out count, which leaves no cycle.
      for (const edge of this.terrain.edgesFrom(visit.unit))
        if (this.follows(edge) && this.visitTo(edge.to)?.weight === 0 && this.terrain.mayEnter(edge.to))
          append(incoming, edge.to, edge);
    }
    const pull = (edge: Edge): number => this.closeness(edge.from) * edge.strength;
    for (const { unit, weight } of this.found.toReversed()) {
      const edges = incoming.get(unit) ?? [];
      const total = sum(edges, pull);
      for (const edge of total > 0 ? edges : []) {
        const share = (pull(edge) / total) * Math.sqrt(Math.max(edge.strength, 0));
        (this.visitTo(edge.from) as Visit).weight += share * weight;
      }
    }
  }
}
