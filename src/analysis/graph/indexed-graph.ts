/** The call graph as rows of numbers. A walk that followed its objects would spend its time waiting for memory. */

import { mayEnterCore, type Project } from "../../model/project.js";
import { type Unit, UnitTable } from "../../model/units.js";
import type { CallGraph, Edge } from "./call-graph.js";

/** The least that a walk asks of an edge. */
export const ANY_EDGE = 1;
export const CITABLE = 2;
export const PROVEN = 3;
export type Trust = typeof ANY_EDGE | typeof CITABLE | typeof PROVEN;

const TRUST = { guess: ANY_EDGE, candidate: CITABLE, proven: PROVEN };
/** Of an edge to a unit that no walk may enter. */
const BARRED = 0;
const UNEXPLORED = -1;

/** A long function is not as many times more of the program as it is longer. */
const MOST_COUNTED_STATEMENTS = 60;

export function sizeOf(unit: Unit, project: Project): number {
  const isCode = unit.kind !== "class" && unit.kind !== "module";
  return 1 + (isCode ? Math.min(MOST_COUNTED_STATEMENTS, project.code(unit).working.length) : 0);
}

/** Units are numbered as they are met, and so no result may depend on their numbers. */
export class IndexedGraph {
  readonly units: Unit[] = [];
  readonly sizes: number[] = [];
  private readonly firstEdges: number[] = [];
  private readonly edgeEnds: number[] = [];
  private readonly isOpen: boolean[] = [];
  private readonly numbers = new UnitTable<number>();

  /** The edges of one unit stand together. */
  readonly edges: Edge[] = [];
  readonly targets: number[] = [];
  readonly strengths: number[] = [];
  readonly trusts: number[] = [];

  /** For the walk that is under way. With tables of its own, a short walk would cost as much as a long one. */
  readonly scratch = { walk: 0, offeredIn: [] as number[], closeness: [] as number[], way: [] as number[] };

  constructor(private readonly graph: CallGraph) {}

  known(unit: Unit): number | undefined {
    return this.numbers.get(unit);
  }

  numberOf(unit: Unit): number {
    return this.numbers.get(unit) ?? this.add(unit);
  }

  firstEdge(unit: number): number {
    if (this.firstEdges[unit] === UNEXPLORED) this.explore(unit);
    return this.firstEdges[unit] as number;
  }

  /** Ask for the first edge before. */
  endOfEdges(unit: number): number {
    return this.edgeEnds[unit] as number;
  }

  private add(unit: Unit): number {
    this.sizes.push(sizeOf(unit, this.graph.project));
    this.isOpen.push(mayEnterCore(this.graph.project, unit));
    this.firstEdges.push(UNEXPLORED);
    this.edgeEnds.push(UNEXPLORED);
    this.scratch.offeredIn.push(0);
    this.scratch.closeness.push(0);
    this.scratch.way.push(0);
    return this.numbers.set(unit, this.units.push(unit) - 1);
  }

  private explore(unit: number): void {
    this.firstEdges[unit] = this.edges.length;
    for (const edge of this.graph.from(this.units[unit] as Unit)) {
      const target = this.numberOf(edge.to);
      this.edges.push(edge);
      this.targets.push(target);
      this.strengths.push(edge.strength);
      this.trusts.push(this.isOpen[target] ? TRUST[edge.is] : BARRED);
    }
    this.edgeEnds[unit] = this.edges.length;
  }
}
