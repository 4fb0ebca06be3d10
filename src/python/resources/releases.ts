/** Follows an acquired resource through variables, attributes and returns, to the call that releases it. */

import { getOrCreate, pushAll } from "../../contract/collections.js";
import { bestFirst } from "../../contract/order.js";
import type { Fate, Release } from "../../model/findings.js";
import { isFunction } from "../../model/units.js";
import { type ExprId, NONE, row, type Store } from "../facts/model.js";
import { foreignName, type Site } from "../graph/sites.js";
import type { CodeIndex } from "../graph/unit-code.js";
import type { Definition, SourceFile } from "../link/source-file.js";
import { isNeverAwaited } from "./coroutines.js";
import { hasFixedOwner, type Rounds, roundsOf, runsInRound, survivalOf } from "./order.js";
import type { AttributeRead } from "./uses.js";
import { attributeReads, indexUses, statementOf, type Use, type Uses } from "./uses.js";

export interface Closers {
  /** Methods of the resource that release it. */
  methods: readonly string[];
  /** Functions that release the resource that they are given, such as `os.close`. */
  functions?: RegExp;
  /** Leaving a `with` block does not release it. */
  survivesWith?: boolean;
}

const TAKES_OVER = /^contextlib\.(closing|aclosing|(Async)?ExitStack\(\)\.enter_(async_)?context)$/;
const KEEPS =
  /^builtins\.\w+\(\)\.(append|add|insert|setdefault)$|^builtins\.setattr$|\.register$|\.put\w*$|Wrapper$|\.wrap_socket$/;
const COLLECTS = /^builtins\.(list|set)\(\)\.(append|add)$/;
const SUREST_FIRST = ["with", "finally", "call", "handler"];
const MAX_STEPS = 200;
const MOST_RETURNS = 3;

/** An expression that gives the resource. */
interface Held {
  file: SourceFile;
  id: ExprId;
  /** The loop whose next round replaces the resource here. */
  rounds: Rounds | null;
  /** The expression gives only the resource of a loop's last round. */
  isLast: boolean;
}

/** The search for the releases of one acquisition. */
interface Search extends Pick<Fate, "escapes" | "releasesLast"> {
  site: Site;
  closers: Closers;
  /** How many returns were followed to get here. */
  returns: number;
  releases: Release[];
  open: Held[];
  seen: Map<SourceFile, Set<ExprId>>;
  /** A caller that is given the resource releases nothing. */
  leaks: boolean;
  isKept: boolean;
}

function follow({ open, seen }: Search, from: Omit<Held, "id">, id: ExprId | undefined): void {
  const known = getOrCreate(seen, from.file, () => new Set<ExprId>());
  if (id === undefined || known.has(id)) return;
  known.add(id);
  open.push({ ...from, id });
}

export class Releases {
  private readonly uses = new Map<SourceFile, Uses>();
  private attributes: Map<string, AttributeRead[]> | undefined;

  constructor(private readonly code: CodeIndex) {}

  fateOf(site: Site, closers: Closers, returns = 0): Fate {
    const search: Search = {
      site,
      closers,
      returns,
      releases: [],
      open: [],
      seen: new Map(),
      escapes: false,
      leaks: false,
      isKept: false,
      releasesLast: false,
    };
    const rounds = roundsOf(site, this.code.of(site.from));
    follow(search, { file: site.file, rounds, isLast: false }, this.usesIn(site.file).exprOfCall.get(site.index));
    for (const held of search.open) {
      search.escapes ||= search.open.length > MAX_STEPS;
      if (search.open.length > MAX_STEPS) break;
      for (const use of this.usesIn(held.file).ofExpr.get(held.id) ?? []) this.followUse(search, held, use);
    }
    const { escapes, leaks, isKept, releasesLast } = search;
    const all = bestFirst(search.releases, ({ how }) => -SUREST_FIRST.indexOf(how));
    return { release: leaks && !isKept ? null : (all[0] ?? null), all, escapes, releasesLast };
  }

  private followUse(search: Search, given: Held, use: Use): void {
    const { site, closers } = search;
    const { file, id } = given;
    const statement = statementOf(file, use);
    if (statement !== NONE && !this.canSee(site, file, statement)) return;
    const isLate = given.rounds !== null && statement !== NONE && !runsInRound(given.rounds, file, statement);
    const held = isLate ? { ...given, rounds: null, isLast: true } : given;
    const collected = { ...held, rounds: null };
    switch (use.as) {
      case "manager":
        if (!closers.survivesWith) this.release(search, held, statement, true);
        break;
      case "owner":
        if (closers.methods.includes(use.name)) this.followCloser(search, held, use.attribute, statement);
        break;
      case "part":
        follow(search, held, use.of);
        break;
      case "item":
        search.escapes = true;
        for (const element of this.elementsOf(file, use.of)) follow(search, collected, element);
        break;
      case "variable": {
        const { kind } = file.definition(row(file.facts.bindings, use.binding).scope);
        search.escapes ||= kind === "module" || kind === "class";
        const code = this.code.of(file.unitOf(statement));
        const loop =
          file.expr(id).is === "element" && code.clausesOf("loop").find(({ header }) => header === statement);
        for (const name of this.usesIn(file).namesOfBinding.get(use.binding) ?? [])
          follow(search, loop ? { ...held, rounds: { code, loop } } : held, name);
        break;
      }
      case "stored": {
        search.escapes = true;
        search.isKept = true;
        const survives = survivalOf(use.store, this.code.of(file.unitOf(statement)));
        const kept = hasFixedOwner(file, use.store) ? held : collected;
        for (const read of this.readsOf(file, use.store))
          if (survives(read.file, read.statement)) follow(search, { ...kept, file: read.file }, read.id);
        break;
      }
      case "returned":
        this.followReturn(search, use.from);
        break;
      case "argument":
        this.followArgument(search, collected, row(this.code.program.sitesOfFile(file), use.call));
    }
  }

  /** Whether a statement runs at all and, in the acquiring unit, can do so after the acquisition. */
  private canSee(site: Site, file: SourceFile, statement: number): boolean {
    const unit = file.unitOf(statement);
    const code = this.code.of(unit);
    if (code.isDead(statement)) return false;
    return unit === site.from ? site.inLambda || code.canFollow(site.statement, statement) : !this.isUnused(unit);
  }

  /** A nested function whose name nothing reads. */
  private isUnused({ file, parent, scope }: Definition): boolean {
    if (parent === null || !isFunction(parent) || scope.kind !== "function" || scope.decorators.length > 0)
      return false;
    const binding = file.facts.bindings.findIndex(
      ({ statement, name }) => statement === scope.header && name === scope.name,
    );
    return !this.usesIn(file).namesOfBinding.has(binding);
  }

  private release(search: Search, { file, isLast }: Held, statement: number, byWith = false): void {
    const unit = file.unitOf(statement);
    const over = this.code
      .of(unit)
      .clausesOver(statement)
      .map(({ kind }) => kind);
    const how = byWith ? "with" : over.includes("except") ? "handler" : over.includes("finally") ? "finally" : "call";
    if (isLast) search.releasesLast = true;
    else search.releases.push({ unit, statement, how });
  }

  /** A closer that is passed on, as to `atexit.register`, will be called. One that is only named will not. */
  private followCloser(search: Search, held: Held, closer: ExprId, statement: number): void {
    const uses = this.usesIn(held.file);
    const site = this.code.program.sitesOfFile(held.file)[uses.callOfCallee.get(closer) ?? NONE];
    if (site && isNeverAwaited(site, this.code.of(site.from))) return;
    const deferred = site?.inLambda ? lambdaAround(held.file, closer) : closer;
    const next = uses.ofExpr.get(deferred) ?? [];
    if ((site && !site.inLambda) || next.some(({ as }) => as === "argument")) this.release(search, held, statement);
    else search.escapes ||= next.length > 0;
  }

  /** Each caller gets a resource of its own, unless it was also kept somewhere. */
  private followReturn(search: Search, from: Definition): void {
    search.escapes = true;
    for (const { kind, site } of this.code.program.links.writtenTo(from)) {
      if (!site || kind !== "call" || search.returns >= MOST_RETURNS) continue;
      const fate = this.fateOf(site, search.closers, search.returns + 1);
      pushAll(search.releases, fate.all);
      search.leaks ||= !fate.release;
    }
  }

  private followArgument(search: Search, held: Held, taker: Site): void {
    const { functions } = search.closers;
    const takesOver = foreignName(taker, TAKES_OVER) !== undefined;
    if (takesOver || (functions && foreignName(taker, functions))) {
      this.release(search, held, taker.statement, takesOver);
      return;
    }
    search.escapes ||= taker.verdict.is !== "foreign" || foreignName(taker, KEEPS) !== undefined;
    if (isNeverAwaited(taker, this.code.of(taker.from))) return;
    const list = foreignName(taker, COLLECTS) && taker.receiver;
    for (const element of typeof list === "number" ? this.elementsOf(held.file, list) : [])
      follow(search, held, element);
    for (const [file, binding] of parametersGiven(taker, held.id))
      for (const name of this.usesIn(file).namesOfBinding.get(binding) ?? []) follow(search, { ...held, file }, name);
  }

  /** The loop variables over a list, which is given as its display, its variable or its attribute. */
  private elementsOf(file: SourceFile, list: ExprId): ExprId[] {
    const uses = this.usesIn(file);
    const namesOf = (binding: number): ExprId[] => uses.namesOfBinding.get(binding) ?? [];
    const readsOf = (place: Pick<Store, "of" | "name">): ExprId[] =>
      this.readsOf(file, place).flatMap((read) => (read.file === file ? [read.id] : []));
    const expr = file.expr(list);
    const aliases =
      expr.is === "name"
        ? expr.bindings.flatMap(namesOf)
        : expr.is === "attribute"
          ? readsOf(expr)
          : (uses.ofExpr.get(list) ?? []).flatMap((use) =>
              use.as === "variable" ? namesOf(use.binding) : use.as === "stored" ? readsOf(use.store) : [],
            );
    return [list, ...aliases].flatMap((alias) => uses.elements.get(alias) ?? []);
  }

  /** The reads of the same attribute, on an instance of the same family. */
  private readsOf(file: SourceFile, { of, name }: Pick<Store, "of" | "name">): AttributeRead[] {
    const { flow, linked } = this.code.program;
    const classesOf = (at: SourceFile, id: ExprId) =>
      flow.valuesOf(at, id).flatMap((value) => (value.is === "instance" ? [value.of] : []));
    const owners = classesOf(file, of);
    if (name === null || owners.length === 0) return [];
    this.attributes ??= attributeReads(linked);
    return (this.attributes.get(name) ?? []).filter((read) =>
      classesOf(read.file, read.of).some((reader) => owners.some((owner) => reader.family.has(owner))),
    );
  }

  private usesIn(file: SourceFile): Uses {
    return getOrCreate(this.uses, file, () => indexUses(file));
  }
}

/** A lambda is listed after all the expressions of its body. */
function lambdaAround({ facts: { expressions } }: SourceFile, id: ExprId): ExprId {
  let at = id;
  while (at < expressions.length && row(expressions, at).is !== "lambda") at++;
  return at;
}

/** The parameter of the project's own function or constructor that takes an argument. */
function parametersGiven({ file, call, verdict }: Site, argument: ExprId): [SourceFile, number][] {
  const targets = verdict.is === "function" ? [verdict.target] : verdict.is === "class" ? verdict.initializers : [];
  const position = call.spreadAt < 0 ? call.args.indexOf(argument) : -1;
  const keyword = call.keywords.find(([, value]) => value === argument)?.[0];
  const isOnObject = verdict.is === "class" || file.expr(call.callee).is === "attribute";
  return targets.flatMap(({ definition: { file: home, scope } }): [SourceFile, number][] => {
    const skipped = isOnObject && /^(self|cls)$/.test(scope.parameters[0]?.name ?? "") ? 1 : 0;
    const parameter =
      position < 0 ? scope.parameters.find(({ name }) => name === keyword) : scope.parameters[position + skipped];
    return parameter && parameter.kind !== "rest" ? [[home, parameter.binding]] : [];
  });
}
