import { firstOf } from "../../contract/collections.js";
import type { Root } from "../../model/entries.js";
import { mayEnterCore } from "../../model/project.js";
import type { Handover } from "../../model/semantic-model.js";
import type { CodeFile, Unit } from "../../model/units.js";
import type { CallGraph } from "../graph/call-graph.js";
import { ANY_EDGE, CITABLE, PROVEN } from "../graph/indexed-graph.js";
import type { Reach, Walks } from "../graph/reach.js";

export type EffectObligation = "assembly" | "persistence";

/** Each effect has one obligation, for the whole project. */
export const SUBJECT = "project";

/** A class's body, a special method, or a property's setter. */
export function runsUnnamed({ kind, naming, qualifiedName }: Unit): boolean {
  return (
    kind === "class" ||
    (kind === "method" && (["call", "context", "special"].includes(naming) || qualifiedName.includes("#")))
  );
}

/** What some roots lead to, by edges of each degree of trust. */
export class ReachableCode {
  readonly starts: ReadonlySet<Unit>;
  readonly any: Reach;
  readonly citable: Reach;
  readonly proven: Reach;
  private wider: ReachableCode | undefined;
  private mayRun: Map<Unit, Handover | undefined> | undefined;
  private files: CodeFile[] | undefined;

  constructor(
    private readonly roots: readonly Root[],
    private readonly graph: CallGraph,
    private readonly walks: Walks,
  ) {
    this.starts = new Set(roots.map(({ unit }) => unit));
    this.any = walks.from(roots, ANY_EDGE);
    this.citable = walks.from(roots, CITABLE);
    this.proven = walks.from(roots, PROVEN);
  }

  /** The files that hold the proven code, and all that they import. */
  get loaded(): readonly CodeFile[] {
    if (this.files) return this.files;
    const files = new Set(this.proven.units.map(({ file }) => file));
    for (const file of files) for (const other of this.graph.semantics.loadedWith(file).files) files.add(other);
    this.files = [...files];
    return this.files;
  }

  /** A file that is imported, and could not be read. */
  get skipped(): string | undefined {
    return firstOf(this.loaded, (file) => this.graph.semantics.loadedWith(file).skipped[0]);
  }

  /**
   * The proven code first, then all that cannot be ruled out: what is handed to a dependency, what runs with no call that
   * names it, and what these lead to. Each unit comes with the handover that it hangs on, if there is one.
   */
  get possible(): ReadonlyMap<Unit, Handover | undefined> {
    if (this.mayRun) return this.mayRun;
    const { graph } = this;
    const found = new Map<Unit, Handover | undefined>(this.proven.units.map((unit) => [unit, undefined]));
    const add = (unit: Unit, handover: Handover | undefined): void => {
      if (!found.has(unit) && mayEnterCore(graph.project, unit)) found.set(unit, handover);
    };
    for (const [unit, handover] of found) {
      for (const each of graph.semantics.handedOverBy(unit)) add(each.unit, each);
      for (const { to } of graph.from(unit)) add(to, handover);
      for (const each of unit.inner) if (runsUnnamed(each)) add(each, handover);
      add(unit.file.module, handover);
      if (unit.kind === "module")
        for (const { module } of graph.semantics.loadedWith(unit.file).files) add(module, handover);
    }
    this.mayRun = found;
    return found;
  }

  /** Also from the top-level code of each module that is loaded. */
  withImports(): ReachableCode {
    const { roots, graph, walks } = this;
    const modules = this.loaded.map(({ module }) => module).filter((unit) => mayEnterCore(graph.project, unit));
    this.wider ??= new ReachableCode([...roots, ...modules.map((unit) => ({ unit, closeness: 1 }))], graph, walks);
    return this.wider;
  }
}
