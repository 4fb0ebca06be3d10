/** Lowers blocks: definitions, and the compound statements whose clauses become conditions. */
import { MAIN_NAME } from "../../contract/ids.js";
import type { ConditionKind } from "../../contract/vocabulary.js";
import { endOfCode, field, fields, type Node, withoutParentheses } from "../syntax/node.js";
import { endOfLine } from "../text/segments.js";
import type { Builder } from "./builder.js";
import { lowerCase } from "./cases.js";
import { assign, identifier, lower, newCall } from "./expressions.js";
import { fixedOutcome } from "./fixed-tests.js";
import { isMainGuard } from "./main-guard.js";
import { type ExprId, keywordIn, NONE, row } from "./model.js";
import { forgetAssignedIn, narrow, narrowAfter } from "./narrowing.js";
import { lowerSignature } from "./signatures.js";
import { lowerSimpleStatement } from "./simple-statements.js";

const CLAUSE_KINDS = new Map<string, ConditionKind>([
  ["if_statement", "if"],
  ["elif_clause", "if"],
  ["else_clause", "else"],
  ["for_statement", "loop"],
  ["while_statement", "loop"],
  ["try_statement", "try"],
  ["except_clause", "except"],
  ["except_group_clause", "except"],
  ["finally_clause", "finally"],
  ["with_statement", "with"],
  ["match_statement", "match"],
  ["case_clause", "match"],
]);

export function lowerBlock(b: Builder, block: Node | undefined): void {
  for (const node of block?.children ?? []) {
    const kind = CLAUSE_KINDS.get(node.type);
    if (kind) lowerClause(b, node, kind, NONE);
    else if (node.type === "function_definition" || node.type === "class_definition") lowerDefinition(b, node, node);
    else if (node.type === "decorated_definition") lowerDefinition(b, field(node, "definition"), node);
    else if (node.type === "ERROR" || node.type === "block") {
      b.descend();
      lowerBlock(b, node);
      b.ascend();
    } else lowerSimpleStatement(b, node);
  }
}

function bodyOf(node: Node): Node | undefined {
  return node.children.find((child) => child.type === "block");
}

/** The offset just past the colon that opens the body. */
function endOfHeader(b: Builder, node: Node): number {
  const body = bodyOf(node);
  const before = body && node.children[node.children.indexOf(body) - 1];
  const limit = body?.start ?? node.end;
  for (let at = before?.end ?? node.start; at < limit; at++) {
    if (b.source[at] === ":") return at + 1;
    if (b.source[at] === "#") at = endOfLine(b.source, at);
  }
  return Math.min(limit, endOfLine(b.source, node.start));
}

function lowerClause(b: Builder, node: Node, kind: ConditionKind, first: number): void {
  const { scope: outerScope, clause: outerClause, neverRuns } = b;
  const body = bodyOf(node);
  const headerEnd = endOfHeader(b, node);
  // A later round may have assigned what was tested before the loop.
  if (kind === "loop") forgetAssignedIn(b, node);
  const header = b.beginStatement("header", node.start, headerEnd);
  // A `while` test runs again after each round, so it sees what the body binds.
  if (node.type === "while_statement") b.clause = b.facts.clauses.length;
  const subject = lowerSubject(b, node);
  const end = body?.children.length ? endOfCode(body) : headerEnd;
  const last = body?.children.at(-1)?.type;
  const leaves = last === "return_statement" || last === "raise_statement";
  const index = b.facts.clauses.length;
  const firstClause = first === NONE ? index : first;
  b.facts.clauses.push({ kind, header, parent: outerClause, first: firstClause, subject, end, leaves });
  if (kind === "if" && b.scope === 0 && isMainGuard(b.facts.expressions, subject)) {
    b.scope = b.addScope("main", MAIN_NAME, node.start, end);
    b.currentScope.header = header;
    row(b.facts.statements, header).scope = b.scope;
  }
  b.clause = index;
  bindInClause(b, node, subject, headerEnd);
  const firstBinding = b.facts.bindings.length;
  const outcome = kind === "if" ? fixedOutcome(b, subject) : null;
  b.neverRuns = neverRuns || outcome === false;
  lowerBlock(b, body);
  // A test that always passes skips the clauses after it.
  b.neverRuns = neverRuns || outcome === true;
  b.scope = outerScope;
  b.clause = outerClause;
  if (node.type === "if_statement")
    narrowAfter(b, index, firstBinding, !leaves && last !== "continue_statement" && last !== "break_statement");
  for (const child of node.children) {
    const nextKind = CLAUSE_KINDS.get(child.type);
    if (nextKind) lowerClause(b, child, nextKind, index);
  }
  if (first === NONE) b.neverRuns = neverRuns;
}

/** What the header evaluates before its clause is entered. */
function lowerSubject(b: Builder, node: Node): ExprId {
  switch (node.type) {
    case "if_statement":
    case "elif_clause":
    case "while_statement":
      return lower(b, field(node, "condition"));
    case "for_statement":
      return lower(b, field(node, "right"));
    case "match_statement": {
      const items = fields(node, "subject").map((subject) => lower(b, subject));
      return items.length > 1 ? b.add({ is: "sequence", type: "tuple", items, open: false }) : (items[0] ?? NONE);
    }
    case "except_clause":
    case "except_group_clause": {
      const options = node.children
        .filter((child) => child.type !== "block")
        .map((child) => lower(b, splitAlias(child)[0]));
      return options.length > 0 ? b.add({ is: "either", options }) : NONE;
    }
    case "with_statement":
      for (const item of node.children[0]?.children ?? []) {
        const [manager, target] = splitAlias(item.children[0] ?? item);
        const entered = b.add({ is: "entered", of: lower(b, manager), at: manager.start, statement: b.statement });
        assign(b, target, entered, (name, value) => b.bind(name, value, item.end));
      }
      return NONE;
    default:
      return NONE;
  }
}

function splitAlias(node: Node): [value: Node, alias: Node | undefined] {
  const bare = withoutParentheses(node);
  const [value] = bare.children;
  return bare.type === "as_pattern" && value ? [withoutParentheses(value), field(bare, "alias")] : [bare, undefined];
}

function bindInClause(b: Builder, node: Node, subject: ExprId, at: number): void {
  const bindName = (name: string, value: ExprId): number => b.bind(name, value, at);
  if (node.type === "if_statement" || node.type === "elif_clause") narrow(b, subject, at);
  else if (node.type === "for_statement") {
    const element = b.element(subject, (field(node, "right") ?? node).start, b.source.startsWith("async", node.start));
    assign(b, field(node, "left"), element, bindName);
  } else if (node.type === "case_clause") lowerCase(b, node);
  else if (node.type.startsWith("except") && node.children[0]) {
    const [, alias] = splitAlias(node.children[0]);
    // `except*` gives a group of such exceptions.
    const isGroup =
      b.source.slice(node.start, node.children[0].start).includes("*") || b.text(node.children[0]).startsWith("*");
    if (alias) assign(b, alias, isGroup ? b.opaque : b.add({ is: "instance", type: subject }), bindName);
  }
}

function lowerDefinition(b: Builder, node: Node | undefined, whole: Node): void {
  const nameNode = node && field(node, "name");
  if (!node || !nameNode) return;
  const { scope: outerScope, clause: outerClause } = b;
  const name = identifier(b, nameNode);
  const isClass = node.type === "class_definition";
  const body = bodyOf(node);
  const headerEnd = endOfHeader(b, node);
  const kind = isClass ? "class" : b.currentScope.kind === "class" ? "method" : "function";
  const index = b.addScope(kind, name, whole.start, body?.children.length ? endOfCode(body) : headerEnd);
  const scope = row(b.facts.scopes, index);
  const definition = b.add({ is: "definition", scope: index });
  for (const decorator of whole.children) {
    const written = decorator.children[0];
    if (decorator.type !== "decorator" || !written) continue;
    b.beginStatement("decorator", decorator.start, written.end);
    const call = newCall(b, written, lower(b, written));
    call.args.push(definition);
    call.decorates = index;
    scope.decorators.push(b.facts.calls.push(call) - 1);
  }
  scope.header = b.beginStatement("signature", node.start, headerEnd);
  for (const base of field(node, "superclasses")?.children ?? []) {
    const [keyword, value] = base.type === "keyword_argument" ? base.children : [undefined, base];
    const expr = lower(b, value);
    if (keyword) scope.keywords.push([identifier(b, keyword), expr]);
    else scope.bases.push(expr);
  }
  scope.metaclass = keywordIn(scope, "metaclass") ?? NONE;
  scope.isAsync = b.source.startsWith("async", node.start);
  const signature = isClass ? null : lowerSignature(b, node, headerEnd, body?.children[0]?.start ?? headerEnd);
  b.bind(name, definition, scope.end);
  b.scope = index;
  b.clause = NONE;
  scope.returnType = signature?.returnType ?? NONE;
  for (const { name, kind, fallback, annotation } of signature?.parameters ?? []) {
    const binding = b.bind(name, b.add({ is: "parameter" }), headerEnd, annotation);
    scope.parameters.push({ name, kind, binding, fallback });
  }
  const outerPaths = b.narrowedPaths;
  b.narrowedPaths = [];
  lowerBlock(b, body);
  b.narrowedPaths = outerPaths;
  b.scope = outerScope;
  b.clause = outerClause;
}
