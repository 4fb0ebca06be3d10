/** What some roots lead to, how directly, and how much of the program lies behind each unit. */

import { getOrCreate } from "../../contract/collections.js";
import type { Root } from "../../model/entries.js";
import type { Unit } from "../../model/units.js";
import type { CallGraph, Edge } from "./call-graph.js";
import { ClosestFirst } from "./closest-first.js";
import { IndexedGraph, type Trust } from "./indexed-graph.js";

const PER_CALL = 0.92;
const NO_EDGE = -1;
const NOT_VISITED = -1;

/** One walk from some roots. Its lists have a row for each visit, closest first. */
export class Reach {
  /** The unit's number in the graph. */
  private readonly visited: number[] = [];
  private readonly closenesses: number[] = [];
  /** The edge by which it was reached. */
  private readonly ways: number[] = [];
  private weights: Float64Array | undefined;
  /** The visit to each unit, by its number. */
  private visits: Int32Array | undefined;
  private reached: Unit[] | undefined;

  constructor(
    private readonly graph: IndexedGraph,
    roots: readonly Root[],
    private readonly trust: Trust,
  ) {
    const waiting = new ClosestFirst();
    const { scratch } = graph;
    const walk = ++scratch.walk;
    for (const { unit, closeness } of roots) this.offer(graph.numberOf(unit), closeness, NO_EDGE, waiting);
    for (let unit = waiting.take(); unit !== undefined; unit = waiting.take())
      if (scratch.offeredIn[unit] === walk) this.settle(unit, waiting);
  }

  /** Closest first. */
  get units(): readonly Unit[] {
    this.reached ??= this.visited.map((unit) => this.graph.units[unit] as Unit);
    return this.reached;
  }

  get size(): number {
    return this.visited.reduce((total, unit) => total + (this.graph.sizes[unit] as number), 0);
  }

  /** Its size with distant code counted for less, and only as far as it comes nearer than any of the others. */
  extentBeyond(others: readonly Reach[]): number {
    let total = 0;
    for (let visit = 0; visit < this.visited.length; visit++) {
      const unit = this.visited[visit] as number;
      let nearest = 0;
      for (let at = 0; at < others.length; at++) nearest = Math.max(nearest, (others[at] as Reach).closenessAt(unit));
      total += (this.graph.sizes[unit] as number) * Math.max(0, (this.closenesses[visit] as number) - nearest);
    }
    return total;
  }

  has(unit: Unit): boolean {
    return this.visitTo(this.graph.known(unit)) !== NOT_VISITED;
  }

  closeness(unit: Unit): number {
    return this.closenessAt(this.graph.known(unit));
  }

  /** The units from a root to this one. */
  pathTo(unit: Unit): Unit[] {
    const path = [unit];
    for (let by = this.wayTo(unit); by; by = this.wayTo(by.from)) path.push(by.from);
    return path.reverse();
  }

  /** A unit's own size, and its share of all behind it. A helper with many callers adds little to each. */
  weight(unit: Unit): number {
    const visit = this.visitTo(this.graph.known(unit));
    this.weights ??= this.weigh();
    return visit === NOT_VISITED ? 0 : (this.weights[visit] as number);
  }

  private closenessAt(unit: number | undefined): number {
    const visit = this.visitTo(unit);
    return visit === NOT_VISITED ? 0 : (this.closenesses[visit] as number);
  }

  private wayTo(unit: Unit): Edge | undefined {
    const visit = this.visitTo(this.graph.known(unit));
    const way = visit === NOT_VISITED ? NO_EDGE : (this.ways[visit] as number);
    return way === NO_EDGE ? undefined : this.graph.edges[way];
  }

  private offer(unit: number, closeness: number, way: number, waiting: ClosestFirst): void {
    const { scratch } = this.graph;
    const isKnown = Math.abs(scratch.offeredIn[unit] as number) === scratch.walk;
    if (isKnown && closeness <= (scratch.closeness[unit] as number)) return;
    scratch.offeredIn[unit] = scratch.walk;
    scratch.closeness[unit] = closeness;
    scratch.way[unit] = way;
    waiting.add(unit, closeness);
  }

  private settle(unit: number, waiting: ClosestFirst): void {
    const { graph } = this;
    const { scratch, trusts, targets, strengths } = graph;
    const closeness = scratch.closeness[unit] as number;
    // The sign marks it as settled.
    scratch.offeredIn[unit] = -scratch.walk;
    this.visited.push(unit);
    this.closenesses.push(closeness);
    this.ways.push(scratch.way[unit] as number);
    for (let edge = graph.firstEdge(unit), end = graph.endOfEdges(unit); edge < end; edge++)
      if ((trusts[edge] as number) >= this.trust)
        this.offer(targets[edge] as number, closeness * (strengths[edge] as number) * PER_CALL, edge, waiting);
  }

  private visitTo(unit: number | undefined): number {
    if (!this.visits) {
      const visits = new Int32Array(this.graph.units.length).fill(NOT_VISITED);
      this.visited.forEach((each, visit) => {
        visits[each] = visit;
      });
      this.visits = visits;
    }
    return unit === undefined || unit >= this.visits.length ? NOT_VISITED : (this.visits[unit] as number);
  }

  /** Each unit hands its weight back to its callers, in proportion to how hard they pull. */
  private weigh(): Float64Array {
    const { visited, graph } = this;
    const pulls = new Float64Array(visited.length);
    for (let visit = 0; visit < visited.length; visit++)
      this.outwardFrom(visit, (to, pull) => {
        pulls[to] = (pulls[to] as number) + pull;
      });
    const weights = new Float64Array(visited.length);
    for (let visit = visited.length - 1; visit >= 0; visit--) {
      let weight = graph.sizes[visited[visit] as number] as number;
      this.outwardFrom(visit, (to, pull, strength) => {
        if (pull > 0) weight += (pull / (pulls[to] as number)) * Math.sqrt(strength) * (weights[to] as number);
      });
      weights[visit] = weight;
    }
    return weights;
  }

  /** Only the edges that lead farther out, which leaves no cycle. */
  private outwardFrom(visit: number, step: (to: number, pull: number, strength: number) => void): void {
    const { graph } = this;
    const unit = this.visited[visit] as number;
    for (let edge = graph.firstEdge(unit), end = graph.endOfEdges(unit); edge < end; edge++) {
      const to = this.visitTo(graph.targets[edge]);
      const strength = graph.strengths[edge] as number;
      if (to > visit && (graph.trusts[edge] as number) >= this.trust)
        step(to, (this.closenesses[visit] as number) * strength, strength);
    }
  }
}

/** Walks the call graph, through the units that may enter a core. */
export class Walks {
  private readonly indexed: IndexedGraph;
  private readonly made = new Map<readonly Root[], Reach[]>();

  constructor(graph: CallGraph) {
    this.indexed = new IndexedGraph(graph);
  }

  from(roots: readonly Root[], trust: Trust): Reach {
    const reaches = getOrCreate(this.made, roots, () => []);
    reaches[trust] ??= new Reach(this.indexed, roots, trust);
    return reaches[trust];
  }
}
