/** Decides which bindings can reach each use of a name, by Python's scopes. */

import { append } from "../../contract/collections.js";
import { countUpTo } from "../text/lines.js";
import { type Expr, type FileFacts, NONE, row } from "./model.js";
import { mangled } from "./private-names.js";
import { type BindingSite, MAX_REACHING, Reaching, type ReachingSet } from "./reaching.js";

export type NameExpr = Extract<Expr, { is: "name" }>;

/** A lambda runs later, and an annotation may. Neither a lambda nor a comprehension sees a class body around it. */
export type Timing = "now" | "annotation" | "comprehension" | "lambda";

interface NameUse {
  expr: NameExpr;
  scope: number;
  clause: number;
  at: number;
  timing: Timing;
}

interface Namespace {
  bound: Map<string, BindingSite[]>;
  /** Bindings made by another function, through `global` or `nonlocal`, at any time. */
  remote?: Map<string, BindingSite[]>;
  declared?: Map<string, "global" | "nonlocal">;
}

const NOT_BOUND: BindingSite[] = [];

export class Binder {
  private readonly namespaces: Namespace[] = [];
  private readonly uses: NameUse[] = [];
  private readonly sites: BindingSite[] = [];
  private readonly reaching: Reaching;
  /** Where the module's own code makes a call, in order. */
  private moduleCalls: number[] = [];
  private beyondLimit = NONE;

  constructor(private readonly facts: FileFacts) {
    this.reaching = new Reaching(facts);
  }

  declare(scope: number, name: string, kind: "global" | "nonlocal"): void {
    const names = this.namesOf(scope);
    names.declared ??= new Map();
    names.declared.set(name, kind);
  }

  bind(bound: BindingSite): void {
    this.sites.push(bound);
  }

  /** The expression's `bindings` are filled in by `finish`. */
  use(expr: NameExpr, scope: number, clause: number, at: number, timing: Timing): void {
    this.uses.push({ expr, scope, clause, at, timing });
  }

  finish(): void {
    const { calls, statements, scopes } = this.facts;
    this.moduleCalls = calls
      .filter((call) => call.decorates === NONE && this.namespaceOf(row(statements, call.statement).scope) === 0)
      .map((call) => call.start)
      .sort((a, b) => a - b);
    this.sites.sort((a, b) => a.at - b.at);
    for (const bound of this.sites) append(this.namesOf(bound.scope).bound, bound.name, bound);
    for (const bound of this.sites) this.addToOwningScope(bound);
    this.spreadDeclaredTypes();
    for (const use of this.uses) {
      const reaching = this.lookUp(use);
      use.expr.bindings = this.bindingsOf(reaching);
      if (!reaching.certain && reaching.found.length > 0) use.expr.maybeUnbound = true;
    }
    scopes.forEach((scope, index) => {
      if (scope.kind !== "module" && scope.kind !== "class") return;
      const { bound, remote } = this.namesOf(index);
      for (const name of remote ? new Set([...bound.keys(), ...remote.keys()]) : bound.keys()) {
        const bindings = this.bindingsOf(this.at(name, index, NONE, Infinity));
        if (bindings.length > 0) scope.members.push([mangled(name, scopes, index), bindings]);
      }
    });
  }

  private addToOwningScope(bound: BindingSite): void {
    if (bound.mode === "narrow" || !this.namesOf(bound.scope).declared?.has(bound.name)) return;
    const owner = this.namesOf(this.owningScope(bound.name, bound.scope));
    owner.remote ??= new Map();
    append(owner.remote, bound.name, bound);
  }

  /** A bare `x: T` speaks for the later assignments to `x`. */
  private spreadDeclaredTypes(): void {
    const { bindings, expressions } = this.facts;
    for (const { bound } of this.namespaces.filter(Boolean)) {
      for (const all of bound.values()) {
        let declared = NONE;
        for (const { binding: index } of all) {
          const binding = row(bindings, index);
          if (binding.value === NONE) declared = binding.annotation;
          else if (declared !== NONE && binding.annotation === NONE && row(expressions, binding.value).is !== "import")
            binding.annotation = declared;
        }
      }
    }
  }

  /** One binding of unknown value stands for all the bindings past the limit. */
  private bindingsOf({ found, isTruncated }: ReachingSet): number[] {
    const bindings = found.map((bound) => bound.binding);
    if (!isTruncated) return bindings;
    if (this.beyondLimit === NONE) {
      const { expressions, bindings: all } = this.facts;
      const [index, value] = [all.length, expressions.push({ is: "opaque" }) - 1];
      all.push({ index, name: "", scope: 0, value, annotation: NONE, statement: 0, takesArguments: false });
      this.beyondLimit = index;
    }
    return [...bindings, this.beyondLimit];
  }

  /** A main guard is a unit of its own, but its names are the module's. */
  private namespaceOf(scope: number): number {
    return row(this.facts.scopes, scope).kind === "main" ? 0 : scope;
  }

  private namesOf(scope: number): Namespace {
    const index = this.namespaceOf(scope);
    this.namespaces[index] ??= { bound: new Map() };
    return this.namespaces[index];
  }

  private boundIn(scope: number, name: string): BindingSite[] {
    return this.namesOf(scope).bound.get(name) ?? NOT_BOUND;
  }

  private isClass(scope: number): boolean {
    return row(this.facts.scopes, scope).kind === "class";
  }

  private owns(scope: number, name: string): boolean {
    return this.boundIn(scope, name).some(({ mode }) => mode !== "narrow") && !this.namesOf(scope).declared?.has(name);
  }

  /** The enclosing scope that a free name belongs to. Class bodies are invisible from inside. */
  private owningScope(name: string, scope: number): number {
    for (let at = scope; at > 0; at = row(this.facts.scopes, at).parent) {
      if (this.namesOf(at).declared?.get(name) === "global") return 0;
      if (at !== scope && !this.isClass(at) && this.owns(at, name)) return this.namespaceOf(at);
    }
    return 0;
  }

  private lookUp({ expr: { name }, scope, clause, at, timing }: NameUse): ReachingSet {
    const own = this.namespaceOf(scope);
    if (this.isClass(own) && (timing === "lambda" || timing === "comprehension"))
      return this.fromEnclosing(name, own, timing === "lambda");
    if (own === 0 && timing === "annotation") return this.at(name, 0, NONE, Infinity);
    if (own !== 0 && this.boundIn(own, name) === NOT_BOUND)
      return this.fromEnclosing(name, own, timing === "annotation");
    const here = timing === "lambda" ? this.from(name, own, clause, at) : this.at(name, own, clause, at);
    if (own === 0) return here;
    if (!this.isClass(own) && this.owns(own, name)) {
      const reaching = here.found.length > 0 ? here : this.from(name, own, NONE, 0);
      return reaching.certain ? reaching : { found: reaching.found, certain: true, isTruncated: reaching.isTruncated };
    }
    if (here.certain) return here;
    const outer = this.fromEnclosing(name, own, timing === "annotation");
    return { ...joined(here, outer.found), certain: outer.certain, isTruncated: here.isTruncated || outer.isTruncated };
  }

  private fromEnclosing(name: string, scope: number, runsLater: boolean): ReachingSet {
    const owner = this.owningScope(name, scope);
    let child = row(this.facts.scopes, scope);
    let runsAtOnce = !runsLater && child.kind === "class";
    while (this.namespaceOf(child.parent) !== owner) {
      child = row(this.facts.scopes, child.parent);
      runsAtOnce &&= child.kind === "class";
    }
    const now = runsAtOnce ? this.at(name, owner, child.clause, child.start) : null;
    return now && now.found.length > 0 ? now : this.from(name, owner, child.clause, child.start);
  }

  /** What a name can be bound to at one place. */
  private at(name: string, scope: number, clause: number, at: number): ReachingSet {
    return joined(this.reaching.at(this.boundIn(scope, name), clause, at), this.namesOf(scope).remote?.get(name));
  }

  /** What a name can be bound to at any time from one place on, which is what a closure made there sees. */
  private from(name: string, scope: number, clause: number, at: number): ReachingSet {
    const all = this.boundIn(scope, name);
    const now = this.at(name, scope, clause, at);
    if (all.length === 0 || row(all, all.length - 1).at <= at) return now;
    const next = countUpTo(all, (bound) => bound.at <= at);
    const later = all.slice(next, next + MAX_REACHING + 1).filter(({ mode }) => mode !== "narrow");
    const ever = joined(now, later);
    if (scope !== 0) return ever;
    // A binding that the module replaces before it calls anything is never seen by its functions.
    const last = this.at(name, 0, NONE, Infinity);
    const [first] = last.found;
    const replacedAt = first ? row(this.facts.statements, row(this.facts.bindings, first.binding).statement).start : 0;
    const callsUpTo = (offset: number): number => countUpTo(this.moduleCalls, (start) => start < offset);
    const seen = ever.found.filter((bound) => callsUpTo(replacedAt) > callsUpTo(Math.max(bound.at, at)));
    return joined(last, seen);
  }
}

function joined(reaching: ReachingSet, more: readonly BindingSite[] | undefined): ReachingSet {
  if (!more || more.length === 0) return reaching;
  const found = [...new Set([...reaching.found, ...more.slice(0, MAX_REACHING)])];
  return { found, certain: reaching.certain, isTruncated: reaching.isTruncated || more.length > MAX_REACHING };
}
