import { getOrCreate } from "../../contract/collections.js";
import type { Root } from "../../model/entries.js";
import type { CallGraph } from "./call-graph.js";
import { IndexedGraph, type Trust } from "./indexed-graph.js";
import { Reach } from "./reach.js";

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
