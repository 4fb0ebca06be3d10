/** Scenario B: what is added to a core for one task. */
import { closureFaults } from "./closure.js";
import type { Diagnostic } from "./diagnostic.js";
import type { BlockRow, Core, Status, Tables } from "./pack.js";

export interface DeltaBlock extends BlockRow {
  startLine: number;
  endLine: number;
  /** Phrases, such as "in the traceback". */
  why: string[];
  /** The one reference into the core: its `blocks` hold this unit too. */
  inCore: boolean;
}

/** A delta repeats any row of the core that it needs, so its ids resolve in its own tables. */
export interface Delta extends Omit<Tables, "blocks" | "entries" | "outline"> {
  status: Status;
  /** The matches in rank order, then their context. */
  blocks: DeltaBlock[];
}

export function deltaFaults(delta: Delta, core: Core | null): Diagnostic[] {
  const held = new Set(core?.blocks.map(({ unit }) => unit));
  const mislabelled = delta.blocks
    .filter(({ unit, inCore }) => inCore !== held.has(unit))
    .map(({ unit, inCore }) => ({
      code: "closure",
      message: `blocks[${unit}].inCore is ${inCore}, but the core ${inCore ? "does not hold" : "holds"} it`,
    }));
  return [...closureFaults({ ...delta, entries: [], outline: [] }), ...mislabelled];
}
