import { append } from "../../contract/collections.js";
import { shorten } from "../../contract/text.js";
import { UnitTable } from "../../model/unit-table.js";
import { type Clause, type ExprId, NONE, row, type Statement, type Store } from "../facts/model.js";
import type { CallAt } from "../flow/values.js";
import type { Definition, SourceFile } from "../link/source-file.js";
import { countUpTo } from "../text/lines.js";
import { argumentsAt, oneLine } from "../text/quote.js";
import type { Site } from "./judge.js";
import type { Link } from "./links.js";
import type { Program } from "./program.js";

const MAX_PHRASE = 40;
const EXIT_KINDS = new Set(["return", "raise", "jump"]);
const IDLE_KINDS = new Set(["filler", "import", "signature", "decorator"]);

/** One unit's own code, as the rules read it. Statements and clauses are indexes into the file's facts. */
export class UnitCode {
  readonly program: Program;
  readonly file: SourceFile;
  readonly statements: number[] = [];
  readonly clauses: number[] = [];
  readonly stores: Store[] = [];
  /** Those that are written in this unit. */
  readonly links: Link[] = [];
  private foreign: Site[] | undefined;
  /** Each exit, with the offset up to which it and those before it make code dead. */
  private exits: { statement: number; reach: number }[] | undefined;
  private work: number[] | undefined;

  constructor(
    readonly index: CodeIndex,
    readonly definition: Definition,
    /** The relations that lead to it. */
    readonly callers: readonly Link[],
  ) {
    this.program = index.program;
    this.file = definition.file;
  }

  get sites(): readonly Site[] {
    return this.program.sitesOf(this.definition);
  }

  /** The statements that do something: no docstring, import or nested signature. */
  get working(): readonly number[] {
    this.work ??= this.statements.filter((index) => !IDLE_KINDS.has(this.statement(index).kind));
    return this.work;
  }

  /** The calls that leave the project. */
  get foreignSites(): readonly Site[] {
    this.foreign ??= this.sites.filter(({ verdict }) => verdict.is === "foreign");
    return this.foreign;
  }

  /** The calls that apply its decorators. */
  get decorations(): Site[] {
    return this.definition.scope.decorators.flatMap((call) => this.program.sitesOfFile(this.file)[call] ?? []);
  }

  statement(index: number): Statement {
    return row(this.file.facts.statements, index);
  }

  clause(index: number): Clause {
    return row(this.file.facts.clauses, index);
  }

  /** Innermost first. */
  clausesOver(statement: number): Clause[] {
    const over: Clause[] = [];
    for (let at = this.statement(statement).clause; at !== NONE; at = this.clause(at).parent)
      over.push(this.clause(at));
    return over;
  }

  /** It stands after a `return`, `raise`, `break` or `continue` that is under no further condition. */
  isDead(statement: number): boolean {
    this.exits ??= this.findExits();
    const before = countUpTo(this.exits, (exit) => exit.statement < statement);
    return before > 0 && this.statement(statement).start < row(this.exits, before - 1).reach;
  }

  private findExits(): { statement: number; reach: number }[] {
    let reach = 0;
    return this.statements
      .filter((index) => EXIT_KINDS.has(this.statement(index).kind))
      .map((statement) => {
        const { clause } = this.statement(statement);
        reach = Math.max(reach, clause === NONE ? Infinity : this.clause(clause).end);
        return { statement, reach };
      });
  }

  isInside(statement: number, clause: Clause): boolean {
    return statement > clause.header && this.statement(statement).start < clause.end;
  }

  statementsIn(clause: Clause): number[] {
    return this.partIn(clause, this.statements, (statement) => statement);
  }

  sitesIn(clause: Clause): Site[] {
    return this.partIn(clause, this.sites, ({ call }) => call.statement);
  }

  /** `items` are in the order of their statements. */
  private partIn<T>(clause: Clause, items: readonly T[], statementOf: (item: T) => number): T[] {
    return items.slice(
      countUpTo(items, (item) => statementOf(item) <= clause.header),
      countUpTo(items, (item) => this.statement(statementOf(item)).start < clause.end),
    );
  }

  text(statement: number): string {
    const { start, end } = this.statement(statement);
    return oneLine(this.file.text.slice(start, end));
  }

  /** The site of an expression that is a call. */
  siteOf(id: ExprId | undefined): Site | undefined {
    const expr = this.file.facts.expressions[id ?? NONE];
    return expr?.is === "call" ? this.program.sitesOfFile(this.file)[expr.call] : undefined;
  }
}

export class CodeIndex {
  private readonly units = new UnitTable<UnitCode>();
  private readonly links = new Map<SourceFile, Link[]>();
  private readonly callers = new UnitTable<Link[]>();

  constructor(readonly program: Program) {
    for (const link of program.links) {
      append(this.links, link.file, link);
      append(this.callers, link.to, link);
    }
  }

  of(definition: Definition): UnitCode {
    return this.units.get(definition) ?? row(this.split(definition.file), definition.index);
  }

  private split(file: SourceFile): UnitCode[] {
    const units = file.definitions.map((definition) =>
      this.units.set(definition, new UnitCode(this, definition, this.callers.get(definition) ?? [])),
    );
    const unitOf = (statement: number): UnitCode => row(units, row(file.facts.statements, statement).scope);
    const { statements, clauses } = file.facts;
    for (let index = 0; index < statements.length; index++) unitOf(index).statements.push(index);
    for (let index = 0; index < clauses.length; index++) unitOf(row(clauses, index).header).clauses.push(index);
    for (const store of file.facts.stores) unitOf(store.statement).stores.push(store);
    for (const link of this.links.get(file) ?? []) unitOf(link.statement).links.push(link);

    return units;
  }
}

export function calleeText({ file, call }: CallAt): string {
  return oneLine(file.text.slice(call.start, call.calleeEnd));
}

/** What stands before the last dot of the callee. */
export function receiverText({ file, call }: Site): string {
  return phrase(oneLine(file.text.slice(call.start, call.at)).replace(/\s*\.$/, ""));
}

/** An argument as written, by position or else by keyword. */
export function argumentText({ file, call }: Site, position: number, keyword = ""): string {
  const written = argumentsAt(file.text, call.calleeEnd);
  const found =
    position < call.args.length
      ? written[position]
      : written.find((text) => text.startsWith(`${keyword}=`))?.slice(keyword.length + 1);
  return phrase(found ?? written[position] ?? "");
}

/** Source text inside a sentence. */
export function phrase(text: string): string {
  return text === "" ? "" : `\`${shorten(text.replaceAll("`", "'"), MAX_PHRASE)}\``;
}
