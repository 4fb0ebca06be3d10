/** Follows an acquired resource through variables, attributes and returns, to the call that releases it. */

import { getOrCreate, pushAll } from "../../contract/collections.js";
import { bestFirst } from "../../contract/order.js";
import type { Fate, Release } from "../../model/findings.js";
import { type ExprId, row, type Store } from "../facts/model.js";
import { foreignName, type Site } from "../graph/sites.js";
import type { CodeIndex } from "../graph/unit-code.js";
import type { SourceFile } from "../link/source-file.js";
import type { AttributeRead } from "./uses.js";
import { attributeReads, indexUses, type Uses } from "./uses.js";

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

export class Releases {
  private readonly uses = new Map<SourceFile, Uses>();
  private attributes: Map<string, AttributeRead[]> | undefined;

  constructor(private readonly code: CodeIndex) {}

  fateOf(site: Site, closers: Closers, returns = 0): Fate {
    const { program } = this.code;
    const releases: Release[] = [];
    let escapes = false;
    let leaks = false;
    let isKept = false;
    const seen = new Map<SourceFile, Set<ExprId>>();
    const open: [SourceFile, ExprId][] = [];
    const follow = (file: SourceFile, id: ExprId | undefined): void => {
      const known = getOrCreate(seen, file, () => new Set());
      if (id !== undefined && !known.has(id)) open.push([file, id]);
      if (id !== undefined) known.add(id);
    };
    const released = (file: SourceFile, statement: number, byWith = false): void => {
      const unit = file.unitOf(statement);
      const code = this.code.of(unit);
      const over = code.clausesOver(statement).map(({ kind }) => kind);
      const how = byWith ? "with" : over.includes("except") ? "handler" : over.includes("finally") ? "finally" : "call";
      if (!code.isDead(statement)) releases.push({ unit, statement, how });
    };

    follow(site.file, this.usesIn(site.file).exprOfCall.get(site.index));
    for (const [file, id] of open) {
      escapes ||= open.length > MAX_STEPS;
      if (open.length > MAX_STEPS) break;
      const uses = this.usesIn(file);
      for (const use of uses.ofExpr.get(id) ?? []) {
        if (use.as === "manager" && !closers.survivesWith) released(file, use.statement, true);
        else if (use.as === "owner" && closers.methods.includes(use.name)) {
          // A closer that is passed on, as to `atexit.register`, will be called. One that is only named will not.
          const next = uses.ofExpr.get(use.attribute) ?? [];
          if (uses.callees.has(use.attribute) || next.some(({ as }) => as === "argument"))
            released(file, use.statement);
          else escapes ||= next.length > 0;
        } else if (use.as === "part") follow(file, use.of);
        else if (use.as === "item") {
          escapes = true;
          for (const element of this.elementsOf(file, use.of)) follow(file, element);
        } else if (use.as === "variable") {
          escapes ||= ["module", "class"].includes(
            file.definition(row(file.facts.bindings, use.binding).scope).scope.kind,
          );
          for (const name of uses.namesOfBinding.get(use.binding) ?? []) follow(file, name);
        } else if (use.as === "stored") {
          escapes = true;
          isKept = true;
          for (const read of this.readsOf(file, use.store)) follow(read.file, read.id);
        } else if (use.as === "returned") {
          escapes = true;
          for (const link of program.links.writtenTo(use.from)) {
            const caller = program.sitesOf(link.from).find(({ call }) => call.at === link.at);
            if (!caller || link.kind !== "call" || returns >= MOST_RETURNS) continue;
            // Each caller gets a resource of its own, unless it was also kept somewhere.
            const fate = this.fateOf(caller, closers, returns + 1);
            pushAll(releases, fate.all);
            leaks ||= !fate.release;
          }
        } else if (use.as === "argument") {
          const taker = row(program.sitesOfFile(file), use.call);
          if (foreignName(taker, TAKES_OVER)) released(file, taker.call.statement, true);
          else if (closers.functions && foreignName(taker, closers.functions)) released(file, taker.call.statement);
          else {
            escapes ||= taker.verdict.is !== "foreign" || foreignName(taker, KEEPS) !== undefined;
            const list = foreignName(taker, COLLECTS) && taker.receiver;
            for (const element of typeof list === "number" ? this.elementsOf(file, list) : []) follow(file, element);
            for (const [other, binding] of parametersGiven(taker, id))
              for (const name of this.usesIn(other).namesOfBinding.get(binding) ?? []) follow(other, name);
          }
        }
      }
    }
    const all = bestFirst(releases, ({ how }) => -SUREST_FIRST.indexOf(how));
    return { release: leaks && !isKept ? null : (all[0] ?? null), all, escapes };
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
