/** The measures of a unit from which its merit is reckoned. Counts are taken as logarithms. */

import { getOrCreate, greatest, put, sum } from "../../contract/collections.js";
import type { Role } from "../../contract/vocabulary.js";
import { ROLES } from "../../contract/vocabulary.js";
import { NOTABLE } from "../../model/findings.js";
import { type CodeFile, isFunction, type Unit, UnitTable } from "../../model/units.js";
import type { CallGraph, Edge } from "../graph/call-graph.js";
import { sizeOf } from "../graph/indexed-graph.js";
import type { Reach } from "../graph/reach.js";
import type { Roles } from "../roles/roles.js";
import { isSidePlace, type WordTraits, wordTraits } from "./words.js";

export type Measures = Record<string, number | boolean>;

const log = Math.log1p;
/** A callee with this much behind it is a part of the program, not a helper. */
const PART_WEIGHT = 15;

interface FileTraits {
  weight: number;
  depth: number;
  isSide: boolean;
}

export class Traits {
  private readonly totals = new Map<Unit, number>();
  private readonly names = new Map<string, { namesakes: number; words: WordTraits }>();
  private readonly files = new Map<CodeFile, FileTraits>();
  private readonly whole: number;
  private readonly leads = new UnitTable<number>();
  /** The edges behind which each unit was last counted. */
  private readonly countedFor = new UnitTable<object>();

  constructor(
    private readonly graph: CallGraph,
    private readonly roles: Roles,
    private readonly reach: Reach,
  ) {
    this.whole = reach.extentBeyond([]);
    for (const unit of reach.units) {
      this.named(unit).namesakes++;
      const closeness = reach.closeness(unit);
      const weight = reach.weight(unit);
      for (const { to, strength } of graph.from(unit))
        this.leads.set(to, Math.max(this.leads.get(to) ?? 0, strength * closeness * weight));
    }
  }

  /** Where a unit stands in the program. Cheap enough to ask of every unit. */
  place(unit: Unit): Measures {
    const { graph, reach } = this;
    const { kind, naming, file, parent } = unit;
    const edges = graph.from(unit).filter(({ to }) => to.kind !== "class");
    const callers = graph.semantics.links.writtenTo(unit);
    const statements = graph.project.code(unit).working.length;
    const { namesakes, words } = this.named(unit);
    const home = this.files.get(file) ?? put(this.files, file, this.ofFile(file));
    return {
      closeness: Math.log(0.01 + reach.closeness(unit)),
      behind: log(reach.weight(unit)),
      heaviestCaller: log(this.leads.get(unit) ?? 0),
      statements: log(Math.min(statements, 60)),
      isTiny: statements <= 2,
      parts: log(sum(edges, ({ to, strength }) => strength * Math.min(1, reach.weight(to) / PART_WEIGHT))),
      calleeFiles: log(countOthers(edges, ({ to }) => to.file, file)),
      onward: log(this.countOnward(edges)),
      callers: log(countOthers(callers, ({ from }) => from, null)),
      callerFiles: log(countOthers(callers, ({ from }) => from.file, file)),
      namesakes: Math.log(Math.max(1, namesakes)),
      classWeight: parent?.kind === "class" ? this.share(parent) : 0,
      fileWeight: home.weight,
      depth: home.depth,
      documentation: log(this.documentation(unit) / 200),
      isMethod: kind === "method",
      isNested: parent !== null && isFunction(parent),
      isPrivate: naming === "private",
      isInitializer: naming === "initializer",
      isOtherSpecial: naming === "special",
      ...words,
      inSidePlace: home.isSide,
    };
  }

  /** What a unit's own code proves. */
  substance(unit: Unit): Measures {
    const direct = this.roles.direct(unit);
    const all = this.roles.withIndirect(unit);
    const strongest = (role: Role): number => greatest(all, (each) => (each.role === role ? each.weight : 0), 0);
    return {
      ...Object.fromEntries(ROLES.map((role) => [role, strongest(role)])),
      roles: log(new Set(all.map(({ role }) => role)).size),
      proofs: log(direct.filter(({ weight }) => weight >= NOTABLE).length),
    };
  }

  private named(unit: Unit): { namesakes: number; words: WordTraits } {
    return this.names.get(unit.name) ?? put(this.names, unit.name, { namesakes: 0, words: wordTraits(unit) });
  }

  private ofFile({ module, path }: CodeFile): FileTraits {
    const depth = path.split("/").filter((part) => part !== "src").length;
    return { weight: this.share(module), depth, isSide: isSidePlace(path) };
  }

  /** The distinct units that lie two steps away. */
  private countOnward(edges: readonly Edge[]): number {
    let count = 0;
    for (const { to } of edges) {
      for (const edge of this.graph.from(to)) {
        if (this.countedFor.get(edge.to) !== edges) count++;
        this.countedFor.set(edge.to, edges);
      }
    }
    return count;
  }

  /** The root of the share of the program, weighted by closeness, that a class or module holds. */
  private share(holder: Unit): number {
    return getOrCreate(this.totals, holder, () => {
      const members = holder.kind === "module" ? holder.file.definitions : holder.inner;
      return Math.sqrt(sum(members, (unit) => this.held(unit)) / this.whole);
    });
  }

  private held(unit: Unit): number {
    return sizeOf(unit, this.graph.project) * this.reach.closeness(unit);
  }

  /** Authors explain at length what they expect to be used. */
  private documentation(unit: Unit): number {
    const code = this.graph.project.code(unit);
    const first = code.statements[0] === undefined ? undefined : code.statement(code.statements[0]);
    return first?.kind === "filler" ? first.end - first.start : 0;
  }
}

/** The distinct keys, apart from `own`. */
function countOthers<T, K>(items: readonly T[], keyOf: (item: T) => K, own: K | null): number {
  if (items.length < 2) return items.length === 1 && keyOf(items[0] as T) !== own ? 1 : 0;
  const keys = new Set<K | null>(items.map(keyOf));
  return keys.size - (keys.has(own) ? 1 : 0);
}
