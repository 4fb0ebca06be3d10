import { getOrCreate } from "../contract/collections.js";
import type { Settings } from "../contract/settings.js";
import { UnitTable } from "../model/unit-table.js";
import { declare } from "../python/graph/declarations.js";
import { CodeIndex } from "../python/graph/unit-code.js";
import type { Definition } from "../python/link/source-file.js";
import type { Sources } from "../python/load.js";
import { Survey } from "../python/project.js";
import { Registrations } from "../python/rules/registrations.js";
import { CallGraph } from "./graph/call-graph.js";
import { Terrain, type Trust } from "./graph/indexed-graph.js";
import { Reach, type Root } from "./graph/reach.js";

/** A long function is not as many times more of the program as it is longer. */
const MOST_COUNTED_STATEMENTS = 60;

/** The linked program under a user's settings: what entries, roles and duties are all worked out from. */
export class Project extends Survey {
  readonly code: CodeIndex;
  readonly registrations: Registrations;
  readonly graph: CallGraph;
  private readonly sizes = new UnitTable<number>();
  private readonly terrain = new Terrain({
    edgesFrom: (unit) => this.graph.from(unit),
    mayEnter: (unit) => this.mayEnterCore(unit),
    sizeOf: (unit) => this.sizeOf(unit),
  });
  private readonly walks = new Map<readonly Root[], Reach[]>();

  /** With `everything`, tests and examples are linked too, after all else and without changing it. */
  constructor(sources: Sources, settings: Settings, everything = false) {
    super(sources, settings);
    this.program.link([...this.core]);
    if (everything) this.program.link(sources.files);
    this.code = new CodeIndex(this.program);
    this.registrations = new Registrations(this.program);
    this.graph = new CallGraph(
      this.program,
      this.code,
      this.registrations,
      declare(settings.declarations, this.program, this.finder),
    );
  }

  sizeOf(unit: Definition): number {
    const known = this.sizes.get(unit);
    if (known) return known;
    const isCode = unit.scope.kind !== "class" && unit.scope.kind !== "module";
    return this.sizes.set(
      unit,
      1 + (isCode ? Math.min(MOST_COUNTED_STATEMENTS, this.code.of(unit).working.length) : 0),
    );
  }

  reach(roots: readonly Root[], trust: Trust): Reach {
    const walks = getOrCreate(this.walks, roots, () => []);
    walks[trust] ??= new Reach(this.terrain, roots, trust);
    return walks[trust];
  }
}
