/** The order in which the statements of one unit can run. */

import { append, getOrCreate } from "../../contract/collections.js";
import { type Clause, NONE, row } from "../facts/model.js";
import type { SourceFile } from "../link/source-file.js";
import { foreignName, type Site } from "./sites.js";

/** Stands for the end of the unit, or a return from it. */
export const RETURNED = -2;
/** Stands for an error that is raised on purpose, or an exit of the process. */
export const RAISED = -3;
export const EXITS = /^(sys\.exit|os\._exit|builtins\.(exit|quit))$/;

/** After this many steps in one unit, every statement counts as able to follow every other. That keeps generated code linear. */
const MAX_STEPS = 200_000;

export interface Walk {
  /** Control reaches these statements, and goes no further. */
  stopsAt?(statement: number): boolean;
  /** Any statement may raise, and so lead to a handler. */
  withErrors?: boolean;
}

export class ControlFlow {
  /** The statement that follows each in its block. The header of an `else` or the like is in no block. */
  private readonly next = new Map<number, number>();
  private readonly firstIn = new Map<number, number>();
  private readonly opened = new Map<number, number>();
  /** The clauses of each compound statement, by its first. */
  private readonly chains = new Map<number, number[]>();
  private readonly exits: ReadonlySet<number>;
  private readonly followers = new Map<number, ReadonlySet<number>>();
  private everything: ReadonlySet<number> | undefined;
  private steps = MAX_STEPS;

  constructor(
    private readonly file: SourceFile,
    private readonly statements: readonly number[],
    clauses: readonly number[],
    foreignSites: readonly Site[],
  ) {
    for (const index of clauses) {
      this.opened.set(this.clause(index).header, index);
      append(this.chains, this.clause(index).first, index);
    }
    const lastIn = new Map<number, number>();
    for (const statement of statements) {
      const opened = this.opened.get(statement);
      // The `else` of a main guard is the module's, though the guard is not.
      if (opened !== undefined && this.chainOf(opened)[0] !== opened) continue;
      const { clause } = row(file.facts.statements, statement);
      const previous = lastIn.get(clause);
      if (previous === undefined) this.firstIn.set(clause, statement);
      else this.next.set(previous, statement);
      lastIn.set(clause, statement);
    }
    const isExit = (site: Site): boolean =>
      site.call.start === row(file.facts.statements, site.statement).start && foreignName(site, EXITS) !== undefined;
    this.exits = new Set(foreignSites.filter(isExit).map(({ statement }) => statement));
  }

  /** All that can run once a statement has succeeded. */
  after(statement: number): ReadonlySet<number> {
    return getOrCreate(this.followers, statement, () => this.walk(statement, { withErrors: true }));
  }

  canSkip(statement: number): boolean {
    const [first] = this.statements;
    if (first === undefined || first === statement) return false;
    return this.walk(first, { stopsAt: (each) => each === statement }).has(RETURNED);
  }

  /** The statements that control can reach from `start`, which is among them only if a loop leads back to it. */
  walk(start: number, options: Walk = {}): ReadonlySet<number> {
    return this.walkFrom([...this.successors(start), ...this.guards(start, "finally")], options);
  }

  /** Like `walk`, from the top of a clause's body. */
  walkInto({ header }: Clause, options: Walk = {}): ReadonlySet<number> {
    return this.walkFrom([this.enter(this.opened.get(header) ?? NONE)], options);
  }

  private walkFrom(first: readonly number[], { stopsAt, withErrors }: Walk): ReadonlySet<number> {
    const reached = new Set(first);
    for (const statement of reached) {
      if (this.steps-- <= 0) {
        this.everything ??= new Set([...this.statements, RETURNED, RAISED]);
        return this.everything;
      }
      if (statement < 0 || stopsAt?.(statement)) continue;
      for (const next of this.successors(statement)) reached.add(next);
      if (withErrors) for (const next of this.guards(statement, "except", "finally")) reached.add(next);
    }
    return reached;
  }

  private successors(statement: number): number[] {
    const opened = this.opened.get(statement);
    if (opened !== undefined) return this.branches(opened);
    const { kind, start } = row(this.file.facts.statements, statement);
    if (kind === "raise" || this.exits.has(statement)) return [RAISED, ...this.guards(statement, "finally")];
    if (kind === "return") return [RETURNED, ...this.guards(statement, "finally")];
    const loop = kind === "jump" ? this.over(statement).find((each) => this.clause(each).kind === "loop") : undefined;
    if (loop === undefined) return [this.following(statement)];
    const { header } = this.clause(loop);
    const isInLoop = (each: number): boolean => each > header && this.startOf(each) < this.clause(loop).end;
    const target = this.file.text.startsWith("break", start) ? this.following(header) : header;
    return [target, ...this.guards(statement, "finally").filter(isInLoop)];
  }

  private branches(index: number): number[] {
    const { kind, header } = this.clause(index);
    const body = this.enter(index);
    const chain = this.chainOf(index);
    const later = chain[chain.indexOf(index) + 1];
    const otherwise = later === undefined ? this.past(index) : this.clause(later).header;
    if (kind === "loop") return isEndless(this.file, this.clause(index)) ? [body] : [body, otherwise];
    if (kind === "if") {
      if (this.file.neverRuns(this.firstIn.get(index) ?? NONE)) return [otherwise];
      return later !== undefined && this.file.neverRuns(otherwise) ? [body] : [body, otherwise];
    }
    const isCase = kind === "match" && this.isCase(index);
    return isCase && !/^case\s+_\s*:/.test(this.file.text.slice(this.startOf(header), this.startOf(header) + 16))
      ? [body, otherwise]
      : [body];
  }

  private enter(index: number): number {
    return this.firstIn.get(index) ?? this.leave(index);
  }

  private following(statement: number): number {
    return this.next.get(statement) ?? this.leave(row(this.file.facts.statements, statement).clause);
  }

  /** Where control goes from the end of a clause's body. */
  private leave(index: number): number {
    if (index === NONE || !this.opened.has(this.clause(index).header)) return RETURNED;
    const { kind, header, parent } = this.clause(index);
    if (kind === "loop") return header;
    if (kind === "match" && this.isCase(index)) return this.past(parent);
    const later = this.chainOf(index)
      .filter((each) => each > index)
      .map((each) => this.clause(each))
      .find((each) => each.kind === "finally" || (each.kind === "else" && kind === "try"));
    return later?.header ?? this.past(index);
  }

  /** The statement after the whole compound statement of which a clause is a part. */
  private past(index: number): number {
    return this.following(this.clause(this.chainOf(index)[0] ?? index).header);
  }

  /** The headers of the `except` and `finally` clauses that cover a statement. */
  private guards(statement: number, ...kinds: ("except" | "finally")[]): number[] {
    return this.over(statement).flatMap((index) => {
      const isTried = this.clause(index).kind === "try";
      if (this.clause(this.clause(index).first).kind !== "try") return [];
      return this.chainOf(index).flatMap((other) => {
        const { kind, header } = this.clause(other);
        const covers = kind === "finally" ? other > index : kind === "except" && isTried;
        return covers && kinds.some((each) => each === kind) ? header : [];
      });
    });
  }

  private over(statement: number): number[] {
    const over: number[] = [];
    for (let at = row(this.file.facts.statements, statement).clause; at !== NONE; at = this.clause(at).parent)
      over.push(at);
    return over;
  }

  private isCase(index: number): boolean {
    return this.file.text.startsWith("case", this.startOf(this.clause(index).header));
  }

  private chainOf(index: number): number[] {
    return this.chains.get(this.clause(index).first) ?? [];
  }

  private clause(index: number): Clause {
    return row(this.file.facts.clauses, index);
  }

  private startOf(statement: number): number {
    return row(this.file.facts.statements, statement).start;
  }
}

/** `while True:`, which only a statement of its body ends. */
export function isEndless(file: SourceFile, { subject }: Clause): boolean {
  const test = file.facts.expressions[subject];
  return test?.is === "constant" && (test.text === "True" || test.text === "1");
}
