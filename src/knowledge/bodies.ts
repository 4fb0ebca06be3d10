/** A unit's code in the compiler's terms: quotable lines, each with the rows that it brings. */

import { getOrCreate, groupBy, present } from "../contract/collections.js";
import { digestOf } from "../contract/digest.js";
import { rowId } from "../contract/ids.js";
import type { Guard, Line, Unit, UnitBody } from "../contract/knowledge.js";
import { sortedDistinct } from "../contract/order.js";
import type { RoleRow } from "../contract/pack.js";
import { shorten } from "../contract/text.js";
import { NONE, row } from "../python/facts/model.js";
import type { Site } from "../python/graph/sites.js";
import type { Definition } from "../python/link/source-file.js";
import { abridge } from "../python/text/quote.js";
import { endOfLine, startOfLine } from "../python/text/segments.js";
import type { ShownLink } from "./call-graph.js";
import type { Project } from "./project.js";
import type { Proofs } from "./proofs.js";
import { callsProject, isChosenAtRunTime, onlyReports, type Proof } from "./rules/rule.js";
import { calleeText, type UnitCode } from "./unit-code.js";

const MAX_LINE = 110;
const MAX_CALL = 80;
/** More namesakes than this lead nowhere, and would change the pack whenever one is added. */
const MOST_NAMED_CANDIDATES = 3;

export function unitOf({ id, scope, parent, file }: Definition): Unit {
  return {
    id,
    kind: scope.kind,
    parent: parent?.id ?? null,
    startLine: file.lineAt(scope.start),
    endLine: file.lineAt(Math.max(scope.start, scope.end - 1)),
  };
}

export class Bodies {
  private readonly made = new Map<Definition, QuotableBody>();

  constructor(
    private readonly project: Project,
    private readonly proofs: Proofs,
  ) {}

  of(unit: Definition): QuotableBody {
    return getOrCreate(
      this.made,
      unit,
      () => new QuotableBody(this.project, this.project.code.of(unit), this.proofs.of(unit)),
    );
  }
}

export class QuotableBody {
  readonly body: UnitBody;
  private readonly lines = new Map<number, Line>();
  private readonly keys = new Map<number, string>();
  private readonly guards = new Map<number, Guard>();
  private readonly roles = new Map<Proof, RoleRow>();

  constructor(
    project: Project,
    private readonly code: UnitCode,
    proofs: readonly Proof[],
  ) {
    const { definition, file } = code;
    const { scope } = definition;
    const opening = [...scope.decorators.map((call) => row(file.facts.calls, call).statement), scope.header];
    const statements = [...new Set([...opening, ...code.statements])]
      .filter((index) => index !== NONE)
      .sort((a, b) => a - b);
    const sites = groupBy(code.sites, ({ call }) => call.statement);
    const links = groupBy(project.graph.shownIn(definition), ({ statement }) => statement);
    const unknowns = groupBy(project.graph.unknownSites(definition), ({ call }) => call.statement);
    const proving = new Set(proofs.map(({ site }) => site));
    const occurrences = new Map<string, number>();
    for (const index of statements) {
      const whole = code.text(index);
      const hash = digestOf(whole).slice(-8);
      const times = (occurrences.get(hash) ?? 0) + 1;
      occurrences.set(hash, times);
      this.keys.set(index, times > 1 ? `${hash}~${times}` : hash);
      const telling = (sites.get(index) ?? []).filter(
        (site) => proving.has(site) || isChosenAtRunTime(site) || (callsProject(site) && !onlyReports(site)),
      );
      const { start, end } = code.statement(index);
      this.lines.set(index, {
        id: this.idOf("source", index),
        start,
        end,
        number: file.lineAt(start),
        text: abridge(
          whole,
          MAX_LINE,
          telling.map((site) => calleeText(site).replace(/^.+(?=\.\w+\.\w+$)/, "")),
        ),
        guard: null,
        opens: null,
        heads: index === scope.header && scope.kind !== "main",
        relations: distinctRows((links.get(index) ?? []).map((link) => this.relationRow(link))),
        unknowns: distinctRows((unknowns.get(index) ?? []).flatMap((site) => this.unknownRow(site))),
      });
    }
    for (const index of code.clauses) this.addGuard(index);
    for (const index of code.statements) this.line(index).guard = this.guards.get(code.statement(index).clause) ?? null;
    for (const proof of proofs)
      if (proof.statements.every((index) => this.lines.has(index))) this.roles.set(proof, this.roleRow(proof));

    const syntax: string[] = [];
    for (let at: Definition | null = definition; at?.parent; at = at.parent)
      syntax.unshift(`${at.scope.kind} ${at.scope.name}`);
    this.body = {
      unit: unitOf(definition),
      fileText: file.text,
      start: startOfLine(file.text, scope.start),
      end: endOfLine(file.text, Math.max(scope.start, scope.end - 1)),
      whole: scope.kind !== "module" && scope.kind !== "class",
      syntax,
      errors: file.facts.errors,
      lines: [...this.lines.values()],
      roles: distinctRows([...this.roles.values()]),
    };
  }

  line(statement: number): Line {
    return present(this.lines.get(statement), `line ${statement} of ${this.code.definition.id}`);
  }

  statements(): Iterable<number> {
    return this.lines.keys();
  }

  roleOf(proof: Proof): RoleRow | undefined {
    return this.roles.get(proof);
  }

  relationId({ statement, kind, to }: ShownLink): string {
    return this.idOf("relation", statement, kind, to.id);
  }

  unknownId(site: Site): string {
    return this.idOf("unknown", site.call.statement, shorten(calleeText(site), MAX_CALL));
  }

  private idOf(
    kind: "source" | "condition" | "relation" | "unknown" | "role",
    statement: number,
    ...rest: string[]
  ): string {
    return rowId(kind, this.code.definition.id, this.keys.get(statement) ?? "", ...rest);
  }

  private relationRow(link: ShownLink): Line["relations"][number] {
    const overrides = sortedDistinct(link.overrides.filter(({ scope }) => scope.kind === "method").map(({ id }) => id));
    return {
      id: this.relationId(link),
      from: link.from.id,
      to: link.to.id,
      kind: link.kind,
      level: link.level,
      overrides,
    };
  }

  private unknownRow(site: Site): Line["unknowns"] {
    if (site.verdict.is !== "unknown") return [];
    const { reason, candidates, traced } = site.verdict;
    const listed = traced || candidates.length <= MOST_NAMED_CANDIDATES ? candidates : [];
    const call = shorten(calleeText(site), MAX_CALL);
    return [
      {
        id: this.unknownId(site),
        from: site.from.id,
        call,
        reason,
        candidates: sortedDistinct(listed.map(({ id }) => id)),
      },
    ];
  }

  private roleRow({ role, rule, level, says, statements, weight }: Proof): RoleRow {
    const id = this.idOf("role", row(statements, 0), role, rule, digestOf(says).slice(-4));
    return {
      id,
      unit: this.code.definition.id,
      role,
      rule,
      level,
      says,
      weight: Math.floor(weight),
      sources: [...new Set(statements)].map((index) => this.line(index).id),
    };
  }

  private addGuard(index: number): void {
    const { code } = this;
    const clause = code.clause(index);
    const header = this.line(clause.header);
    // `else` means nothing without every test before it; another later clause needs only its statement's first.
    const earlier =
      clause.kind === "else"
        ? code.clauses.filter((other) => other < index && code.clause(other).first === clause.first)
        : [clause.first];
    const guard: Guard = {
      id: this.idOf("condition", clause.header),
      start: header.start,
      end: header.end,
      kind: clause.kind,
      text: header.text,
      polarity: clause.kind !== "else",
      parent: this.guards.get(clause.parent) ?? null,
      after: earlier.flatMap((other) => this.guards.get(other) ?? []),
    };
    this.guards.set(index, guard);
    header.opens = guard;
  }
}

function distinctRows<T extends { id: string }>(rows: T[]): T[] {
  return rows.length < 2 ? rows : [...groupBy(rows, ({ id }) => id).values()].flatMap((same) => same.slice(0, 1));
}
