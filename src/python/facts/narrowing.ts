/** `isinstance(x, T)` makes `x` a T wherever the test is known to have held. So too for `x.y`. */

import type { Node } from "../syntax/node.js";
import type { Builder } from "./builder.js";
import { type ExprId, NONE, row } from "./model.js";

/** The most type tests kept at once, which keeps generated functions linear. */
const MAX_NARROWED = 32;
const TARGET_FIELDS = new Set(["left", "alias", "name"]);

interface TypeTest {
  /** The tested name; dotted, for an attribute. */
  name: string;
  subject: ExprId;
  type: ExprId;
}

/** The type tests that must have passed if `test` came out as `outcome`. */
function typeTests(b: Builder, test: ExprId, outcome: boolean): TypeTest[] {
  const expr = row(b.facts.expressions, test);
  if (expr.is === "either" && expr.isOr && !outcome) return expr.options.flatMap((part) => typeTests(b, part, false));
  if (expr.is !== "operation") {
    const [subject, type] = outcome ? argumentsTo(b, test, "isinstance") : [];
    return testOf(b, subject, type);
  }
  const { operator, operands } = expr;
  if (operator === "not") return typeTests(b, row(operands, 0), !outcome);
  if (operator === "and" && outcome) return operands.flatMap((part) => typeTests(b, part, true));
  const isSame = outcome ? operator === "is" || operator === "==" : operator === "is not" || operator === "!=";
  return isSame && operands.length === 2 ? testOf(b, argumentsTo(b, row(operands, 0), "type")[0], operands[1]) : [];
}

function argumentsTo(b: Builder, id: ExprId, builtin: string): ExprId[] {
  const { expressions, calls } = b.facts;
  const expr = row(expressions, id);
  const call = expr.is === "call" ? row(calls, expr.call) : null;
  const callee = call && row(expressions, call.callee);
  return call && callee?.is === "name" && callee.name === builtin ? call.args : [];
}

function testOf(b: Builder, subject: ExprId | undefined, type: ExprId | undefined): TypeTest[] {
  if (subject === undefined || type === undefined) return [];
  const name = b.assignedInline.get(subject) ?? pathOf(b, subject);
  if (name === null || subject < (b.lastAssignedInline.get(rootOf(name)) ?? NONE)) return [];
  return [{ name, subject, type }];
}

function rootOf(path: string): string {
  return path.split(".", 1)[0] ?? path;
}

/** `name := value` undoes the tests of that name that came before it in the expression. */
export function noteInlineAssignment(b: Builder, name: string, value: ExprId): void {
  if (value !== b.opaque) b.assignedInline.set(value, name);
  b.lastAssignedInline.set(name, b.facts.expressions.length - 1);
  for (const names of b.inlineScopes) {
    for (const [path, binding] of names)
      if (rootOf(path) === name && row(b.facts.bindings, binding).annotation !== NONE) names.delete(path);
  }
}

function pathOf(b: Builder, id: ExprId): string | null {
  const expr = row(b.facts.expressions, id);
  if (expr.is === "name") return expr.name;
  const owner = expr.is === "attribute" ? pathOf(b, expr.of) : null;
  return owner !== null && expr.is === "attribute" ? `${owner}.${expr.name}` : null;
}

function isInFunction(b: Builder): boolean {
  return b.currentScope.kind === "function" || b.currentScope.kind === "method";
}

function narrowPath(b: Builder, { name, type }: TypeTest): void {
  b.narrowedPaths = [...b.narrowedPaths.slice(1 - MAX_NARROWED), { path: name, type, clause: b.clause }];
}

function apply(b: Builder, test: TypeTest, at: number): void {
  if (!isInFunction(b)) return;
  if (test.name.includes(".")) narrowPath(b, test);
  else b.bind(test.name, test.subject, at, test.type, "narrow");
}

/** Applies a test that has passed, from `at` to the end of the current clause. */
export function narrow(b: Builder, test: ExprId, at: number): void {
  for (const each of typeTests(b, test, true)) apply(b, each, at);
}

export function narrowTo(b: Builder, subject: ExprId, type: ExprId, at: number): void {
  for (const each of testOf(b, subject, type)) apply(b, each, at);
}

/** The type that a test has shown an attribute to have where the walk stands, or NONE. */
export function narrowedType(b: Builder, attribute: ExprId): ExprId {
  if (b.narrowedPaths.length === 0 && b.inlineScopes.length === 0) return NONE;
  const path = pathOf(b, attribute);
  if (path === null) return NONE;
  const root = rootOf(path);
  const names = b.inlineScopes.findLast((each) => each.has(path) || each.has(root));
  if (names) return b.facts.bindings[names.get(path) ?? NONE]?.annotation ?? NONE;
  const holdsHere = (clause: number): boolean => {
    let at = b.clause;
    // A `while` test is lowered before its clause is listed.
    while (at > clause) at = b.facts.clauses[at]?.parent ?? Number.NEGATIVE_INFINITY;
    return at === clause;
  };
  return b.narrowedPaths.findLast((each) => each.path === path && holdsHere(each.clause))?.type ?? NONE;
}

export function forgetAssignedIn(b: Builder, loop: Node): void {
  const open = b.narrowedPaths.length > 0 ? [loop] : [];
  for (let node = open.pop(); node; node = open.pop()) {
    for (const child of node.children) {
      const isTarget = TARGET_FIELDS.has(child.field);
      if (!isTarget) open.push(child);
      else for (const name of b.text(child).split(/[^\p{L}\p{N}_.]+/u)) b.forgetNarrowing(name);
    }
  }
}

/**
 * Narrows the code after an `if`. The test failed on every path that goes on, unless the clause falls
 * through; and even then for a name that it rebinds, as in `if not isinstance(x, T): x = T(x)`.
 */
export function narrowAfter(b: Builder, clause: number, firstBinding: number, fallsThrough: boolean): void {
  if (!isInFunction(b)) return;
  const { clauses, statements, bindings } = b.facts;
  const { subject: test, header } = row(clauses, clause);
  const at = row(statements, header).end;
  for (const tested of typeTests(b, test, false).slice(0, MAX_NARROWED)) {
    const { name, subject } = tested;
    const isRebound = bindings.slice(firstBinding).some((each) => {
      const statement = row(statements, each.statement);
      return each.name === name && statement.clause === clause && statement.kind === "simple";
    });
    if (fallsThrough && !isRebound) continue;
    apply(b, tested, at - 1);
    if (name.includes(".")) continue;
    b.binder.bind({ name, binding: b.addBinding(name, subject), scope: b.scope, clause, at, mode: "narrow" });
  }
}

/** Narrows the rest of a comprehension, whose own names are `names`. */
export function narrowInline(b: Builder, test: ExprId, names: Map<string, number>, outcome = true): void {
  for (const { name, subject, type } of typeTests(b, test, outcome)) names.set(name, b.addBinding(name, subject, type));
}

/** Lowers the part of an expression that only runs when `test` comes out as `outcome`. */
export function underTest<T>(b: Builder, test: ExprId, outcome: boolean, lower: (names: Map<string, number>) => T): T {
  const names = new Map<string, number>();
  narrowInline(b, test, names, outcome);
  b.inlineScopes.push(names);
  const result = lower(names);
  b.inlineScopes.pop();
  return result;
}
