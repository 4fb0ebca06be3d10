import { append } from "../../contract/collections.js";
import { UnitTable } from "../../model/unit-table.js";
import { argumentsIn, NONE, row } from "../../python/facts/model.js";
import type { Declared } from "../../python/graph/declarations.js";
import type { Site } from "../../python/graph/judge.js";
import type { Link } from "../../python/graph/links.js";
import type { Program } from "../../python/graph/program.js";
import type { CodeIndex, UnitCode } from "../../python/graph/unit-code.js";
import { BUILTIN_METHODS, isBuiltin } from "../../python/link/known-names.js";
import { type Definition, isFunction } from "../../python/link/source-file.js";
import type { Registrations } from "../../python/rules/registrations.js";
import { onlyReports } from "../../python/rules/rule.js";

/** A relation, with the unit that is quoted to show it. */
export interface ShownLink extends Link {
  home: Definition;
}

interface Step {
  from: Definition;
  to: Definition;
  /** From 0 to 1: how likely it is to be part of the program's ordinary work. It only ranks. */
  strength: number;
}

export type Edge =
  /** `to` is the link's target or one of its overrides. */
  | (Step & { is: "proven"; link: ShownLink })
  | (Step & { is: "candidate"; site: Site })
  /** Code outside the project may make this call, or only a name suggests it. No path may cite it. */
  | (Step & { is: "guess" });

const STRENGTH = { call: 1, construct: 1, register: 0.95, callback: 0.8, release: 0.6, inherit: 0 };
const IN_HANDLER = 0.6;
const TRACED = 0.85;
const GUESSED = 0.5;
const MOST_NAMESAKES = 3;

export class CallGraph {
  private readonly edges = new UnitTable<Edge[]>();
  private readonly linksFrom = new UnitTable<ShownLink[]>();
  private readonly linksShown = new UnitTable<ShownLink[]>();
  /** Where the edge to each target stood among those of the last unit that had one. */
  private readonly places = new UnitTable<number>();
  readonly links: ShownLink[] = [];

  constructor(
    private readonly program: Program,
    private readonly code: CodeIndex,
    registrations: Registrations,
    readonly declared: Declared,
  ) {
    for (const { from, to, kind, level, overrides, file, statement, at } of program.links.concat(declared.links))
      this.links.push({ from, to, kind, level, overrides, file, statement, at, home: from });
    for (const { from, to, site, home } of registrations.all) {
      if (from === to) continue;
      const { statement, at } = site.call;
      const level = site.verdict.is === "foreign" ? site.verdict.level : "inferred";
      this.links.push({ from, to, kind: "register", level, overrides: [], file: site.file, statement, at, home });
    }
    for (const link of this.links) {
      append(this.linksFrom, link.from, link);
      append(this.linksShown, link.home, link);
    }
  }

  shownIn(unit: Definition): readonly ShownLink[] {
    return this.linksShown.get(unit) ?? [];
  }

  leaving(unit: Definition): readonly ShownLink[] {
    return this.linksFrom.get(unit) ?? [];
  }

  /** Those that the user has not closed. */
  unknownSites(unit: Definition): Site[] {
    return this.program.sitesOf(unit).filter((site) => site.verdict.is === "unknown" && !this.declared.sites.has(site));
  }

  /** At most one for each target: a proven one if there is any, and of those the first of the strongest. */
  from(unit: Definition): readonly Edge[] {
    return this.edges.get(unit) ?? this.edges.set(unit, this.findEdges(unit));
  }

  private findEdges(unit: Definition): Edge[] {
    const all: Edge[] = [];
    this.addProven(unit, all);
    this.addPossible(unit, all);
    this.addGuessed(unit, all);
    const best: Edge[] = [];
    for (const edge of all) {
      const place = this.places.get(edge.to) ?? 0;
      const known = best[place];
      if (edge.to === unit) continue;
      if (known?.to !== edge.to) this.places.set(edge.to, best.push(edge) - 1);
      else if (known.is === edge.is && known.strength < edge.strength) best[place] = edge;
    }
    return best;
  }

  private addProven(from: Definition, edges: Edge[]): void {
    const links = this.leaving(from);
    if (links.length === 0) return;
    const code = this.code.of(from);
    const reports = new Set(code.sites.filter(onlyReports).map(({ call }) => call.at));
    for (const link of links.toSorted((a, b) => a.at - b.at)) {
      const isOwn = link.home === from;
      if (link.kind === "inherit" || (isOwn && (code.isDead(link.statement) || isNeverStarted(link, code)))) continue;
      const isReport = isOwn && reports.has(link.at);
      const strength = STRENGTH[link.kind] * this.onOrdinaryPath(link.home, link.statement) * (isReport ? GUESSED : 1);
      edges.push({ is: "proven", from, to: link.to, strength, link });
      for (const to of link.overrides)
        edges.push({ is: "proven", from, to, strength: strength * oneOf(link.overrides.length), link });
    }
  }

  private addPossible(from: Definition, edges: Edge[]): void {
    for (const site of this.unknownSites(from)) {
      if (site.verdict.is !== "unknown") continue;
      const { candidates, traced } = site.verdict;
      const isTellingName =
        candidates.length <= MOST_NAMESAKES && !BUILTIN_METHODS.has(candidates[0]?.scope.name ?? "");
      if (candidates.length === 0 || (!traced && !isTellingName)) continue;
      const likely =
        oneOf(candidates.length) * this.onOrdinaryPath(from, site.call.statement) * (onlyReports(site) ? GUESSED : 1);
      const strength = traced ? likely : (likely * TRACED) / candidates.length;
      for (const to of candidates) edges.push({ is: "candidate", from, to, strength, site });
    }
  }

  private addGuessed(from: Definition, edges: Edge[]): void {
    const { names } = this.program;
    const { file } = from;
    const targets = from.scope.kind === "class" ? this.calledFromOutside(from) : [];
    if (isFunction(from)) for (const inner of from.inner) targets.push(inner);
    for (const { call, verdict } of this.program.sitesOf(from)) {
      if (call.decorates !== NONE || (verdict.is === "foreign" && verdict.names.some(isBuiltin))) continue;
      for (const argument of argumentsIn(call))
        for (const named of names.resolve(file, argument))
          if (named.is === "definition" && named.definition.scope.kind === "class") targets.push(named.definition);
    }
    for (const to of targets)
      edges.push({ is: "guess", from, to, strength: isFunction(from) && to.parent === from ? TRACED : GUESSED });
  }

  /** An instance's `__call__` and `__init__`, and what a base outside the project may call: a thread's `run`, a `do_GET`. */
  private calledFromOutside(type: Definition): Definition[] {
    const { hierarchy } = this.program;
    const info = hierarchy.of(type);
    const hasFramework = info.foreignBases.some((base) => !isBuiltin(base)) && !info.isException;
    const targets: Definition[] = [];
    for (const name of info.memberNames) {
      const isSpecial = name === "__call__" || name === "__init__";
      const method = isSpecial || (hasFramework && !name.startsWith("_")) ? hierarchy.method(info, name) : null;
      if (method && (isSpecial || this.code.of(method).callers.length === 0)) targets.push(method);
    }
    return targets;
  }

  private onOrdinaryPath(unit: Definition, statement: number): number {
    const code = this.code.of(unit);
    return code.statement(statement).kind === "raise" ||
      code.clausesOver(statement).some(({ kind }) => kind === "except")
      ? IN_HANDLER
      : 1;
  }
}

/** The call of a coroutine function or generator runs none of it, when it is a whole statement. */
function isNeverStarted({ kind, to, overrides, statement, at }: Link, code: UnitCode): boolean {
  if (kind !== "call" || overrides.length > 0 || to.scope.decorators.length > 0 || !isFunction(to)) return false;
  const header = row(to.file.facts.statements, to.scope.header);
  if (to.scope.yields.length === 0 && !to.file.text.startsWith("async", header.start)) return false;
  const { start, kind: statementKind } = code.statement(statement);
  const leading = code.sites.filter(({ call }) => call.start === start);
  return statementKind === "simple" && leading.length === 1 && leading[0]?.call.at === at;
}

/** Each of several alternatives runs less surely than a lone callee. */
function oneOf(alternatives: number): number {
  return TRACED / Math.sqrt(Math.sqrt(alternatives));
}

export function isProvenEdge(edge: Edge): boolean {
  return edge.is === "proven";
}
