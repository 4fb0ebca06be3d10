/** A unit's code in the compiler's terms: quotable lines, each with the rows that it brings. */

import { getOrCreate, groupBy, present } from "../../contract/collections.js";
import { digestOf } from "../../contract/digest.js";
import { rowId } from "../../contract/ids.js";
import type { Guard, Line, Range, Unit, UnitBody } from "../../contract/knowledge.js";
import type { RoleRow } from "../../contract/pack.js";
import { shorten } from "../../contract/text.js";
import type { RelationKind } from "../../contract/vocabulary.js";
import { NONE, row } from "../../python/facts/model.js";
import type { CallAt } from "../../python/flow/values.js";
import type { Program } from "../../python/graph/program.js";
import { CodeIndex, calleeText, type UnitCode } from "../../python/graph/unit-code.js";
import type { Definition } from "../../python/link/source-file.js";
import { abridge } from "../../python/text/quote.js";
import { endOfLine, startOfLine } from "../../python/text/segments.js";
import type { Findings, RoleFinding } from "./unit-rows.js";

const MAX_LINE = 110;
export const MAX_CALL = 80;
/** More would crowd out the rest of a core, so an ellipsis stands for them. */
const MOST_TESTS_BEFORE_ELSE = 16;

export function unitOf({ id, scope, parent, file }: Definition): Unit {
  return {
    id,
    kind: scope.kind,
    parent: parent?.id ?? null,
    startLine: file.lineAt(scope.start),
    endLine: file.lineAt(Math.max(scope.start, scope.end - 1)),
  };
}

export function wholeLinesOf({ file: { text }, scope }: Definition): Range {
  return { start: startOfLine(text, scope.start), end: endOfLine(text, Math.max(scope.start, scope.end - 1)) };
}

export class Bodies {
  private readonly made = new Map<Definition, QuotableBody>();

  private readonly code: CodeIndex;

  /** `program` need not be linked: all that comes of following calls is in the findings. */
  constructor(
    program: Program,
    private readonly findingsOf: (unit: Definition) => Findings,
  ) {
    this.code = new CodeIndex(program);
  }

  of(unit: Definition): QuotableBody {
    return getOrCreate(this.made, unit, () => new QuotableBody(this.code.of(unit), this.findingsOf(unit)));
  }
}

class QuotableBody {
  readonly body: UnitBody;
  private readonly lines = new Map<number, Line>();
  private readonly keys = new Map<number, string>();
  private readonly guards = new Map<number, Guard>();

  constructor(
    private readonly code: UnitCode,
    findings: Findings,
  ) {
    const { definition, file } = code;
    const { scope } = definition;
    const opening = [...scope.decorators.map((call) => row(file.facts.calls, call).statement), scope.header];
    const statements = [...new Set([...opening, ...code.statements])]
      .filter((index) => index !== NONE)
      .sort((a, b) => a - b);
    const callAt = (index: number): CallAt => ({ file, call: row(file.facts.calls, index) });
    const telling = groupBy(findings.telling.map(callAt), ({ call }) => call.statement);
    const relations = groupBy(findings.relations, ({ statement }) => statement);
    const unknowns = groupBy(findings.unknowns, ({ call }) => callAt(call).call.statement);
    const occurrences = new Map<string, number>();
    for (const index of statements) {
      const whole = code.text(index);
      const hash = digestOf(whole).slice(-8);
      const times = (occurrences.get(hash) ?? 0) + 1;
      occurrences.set(hash, times);
      this.keys.set(index, times > 1 ? `${hash}~${times}` : hash);
      const { start, end } = code.statement(index);
      this.lines.set(index, {
        id: this.idOf("source", index),
        start,
        end,
        number: file.lineAt(start),
        text: whole.length <= MAX_LINE ? whole : abridge(whole, MAX_LINE, (telling.get(index) ?? []).map(lastParts)),
        guard: null,
        opens: null,
        heads: index === scope.header && scope.kind !== "main",
        relations: distinctRows((relations.get(index) ?? []).map((found) => this.relationRow(found))),
        unknowns: distinctRows((unknowns.get(index) ?? []).map((found) => this.unknownRow(callAt(found.call), found))),
      });
    }
    for (const index of code.clauses) this.addGuard(index);
    for (const index of code.statements) this.line(index).guard = this.guards.get(code.statement(index).clause) ?? null;

    const syntax: string[] = [];
    for (let at: Definition | null = definition; at?.parent; at = at.parent)
      syntax.unshift(`${at.scope.kind} ${at.scope.name}`);
    this.body = {
      unit: unitOf(definition),
      fileText: file.text,
      ...wholeLinesOf(definition),
      whole: scope.kind !== "module" && scope.kind !== "class",
      syntax,
      errors: file.facts.errors,
      lines: [...this.lines.values()],
      roles: distinctRows(findings.roles.flatMap((found) => this.roleOf(found) ?? [])),
    };
  }

  line(statement: number): Line {
    return present(this.lines.get(statement), `line ${statement} of ${this.code.definition.id}`);
  }

  statements(): Iterable<number> {
    return this.lines.keys();
  }

  /** Undefined when its proof lies in another unit's lines. */
  roleOf(proof: RoleFinding): RoleRow | undefined {
    return proof.statements.every((index) => this.lines.has(index)) ? this.roleRow(proof) : undefined;
  }

  relationId(statement: number, kind: RelationKind, to: string): string {
    return this.idOf("relation", statement, kind, to);
  }

  unknownId(site: CallAt): string {
    return this.idOf("unknown", site.call.statement, shorten(calleeText(site), MAX_CALL));
  }

  private idOf(
    kind: "source" | "condition" | "relation" | "unknown" | "role",
    statement: number,
    ...rest: string[]
  ): string {
    return rowId(kind, this.code.definition.id, this.keys.get(statement) ?? "", ...rest);
  }

  private relationRow({ statement, ...relation }: Findings["relations"][number]): Line["relations"][number] {
    return { id: this.relationId(statement, relation.kind, relation.to), ...relation };
  }

  private unknownRow(site: CallAt, { reason, candidates }: Findings["unknowns"][number]): Line["unknowns"][number] {
    const call = shorten(calleeText(site), MAX_CALL);
    return { id: this.unknownId(site), from: this.code.definition.id, call, reason, candidates };
  }

  private roleRow({ role, rule, level, says, statements, weight }: RoleFinding): RoleRow {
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
    if (earlier.length > MOST_TESTS_BEFORE_ELSE) {
      earlier.length = MOST_TESTS_BEFORE_ELSE;
      header.text = `… ${header.text}`;
    }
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

function lastParts(site: CallAt): string {
  return calleeText(site).replace(/^.+(?=\.\w+\.\w+$)/, "");
}

function distinctRows<T extends { id: string }>(rows: T[]): T[] {
  return rows.length < 2 ? rows : [...groupBy(rows, ({ id }) => id).values()].flatMap((same) => same.slice(0, 1));
}
