/** Lowers expressions, and the targets that they are assigned to. */

import { field, fields, type Node } from "../syntax/node.js";
import { lowerAnnotation } from "./annotations.js";
import type { Builder } from "./builder.js";
import { type Call, type Expr, type ExprId, HOLE, MAX_TEXT, NONE, row } from "./model.js";
import { narrowedType, narrowInline, noteInlineAssignment, underTest } from "./narrowing.js";
import { mangled } from "./private-names.js";

/** A table of plain data says nothing new after this many items. */
const MAX_LITERAL_ITEMS = 64;
const CONSTANTS = new Set(["none", "true", "false", "integer", "float", "ellipsis"]);
const STAR = /^\*(?:#.*|[\s\\])*/;

export function lower(b: Builder, node: Node | undefined): ExprId {
  if (!node) return b.opaque;
  if (node.type === "identifier") return b.name(identifier(b, node), node.start);
  if (CONSTANTS.has(node.type)) return b.add({ is: "constant", text: b.text(node).slice(0, MAX_TEXT) });
  b.descend();
  const expr = lowerCompound(b, node);
  b.ascend();
  return expr;
}

/** Python compares identifiers in their NFKC form. */
export function identifier(b: Builder, node: Node): string {
  const name = b.text(node);
  return b.isAscii ? name : name.normalize("NFKC");
}

function lowerCompound(b: Builder, node: Node): ExprId {
  const { 0: first, 1: second, 2: third } = node.children;
  switch (node.type) {
    case "attribute":
    case "member_type": {
      const name = node.children.at(-1);
      if (!name || name === first) return lowerParts(b, node);
      return lowerAttribute(b, lower(b, first), name);
    }
    case "call":
      return lowerCall(b, node);
    case "string":
    case "concatenated_string":
      return lowerText(b, node.type === "string" ? [node] : node.children);
    case "subscript":
      return lowerItem(b, first, node.children.slice(1));
    case "generic_type":
      return lowerItem(b, first, second?.children ?? []);
    case "slice":
      lowerParts(b, node);
      return b.add({ is: "slice" });
    case "list":
    case "set":
    case "tuple":
      return lowerSequence(b, node.type, node.children);
    case "expression_list":
    case "pattern_list":
      return lowerSequence(b, "tuple", node.children);
    case "dictionary":
      return lowerDict(b, node.children);
    case "list_comprehension":
    case "set_comprehension":
    case "dictionary_comprehension":
    case "generator_expression":
      return lowerComprehension(b, node);
    case "conditional_expression": {
      const test = lower(b, second);
      return b.add({
        is: "either",
        options: [underTest(b, test, true, () => lower(b, first)), underTest(b, test, false, () => lower(b, third))],
      });
    }
    case "boolean_operator":
    case "binary_operator":
    case "union_type":
      return lowerChain(b, node);
    case "comparison_operator":
      return b.add({
        is: "operation",
        operator: operatorBetween(b, first, second),
        operands: node.children.map((c) => lower(b, c)),
      });
    case "not_operator":
      return b.add({ is: "operation", operator: "not", operands: [lower(b, first)] });
    case "named_expression": {
      const value = lower(b, second);
      if (!first) return value;
      const name = identifier(b, first);
      b.bind(name, value, node.end, NONE, "maybe");
      noteInlineAssignment(b, name, value);
      return value;
    }
    case "lambda":
      return lowerLambda(b, node);
    case "yield": {
      const value = first ? lower(b, first) : b.add({ is: "constant", text: "None" });
      const delegates = first && /\bfrom\b/.test(b.source.slice(node.start, first.start));
      b.currentScope.yields.push(delegates ? b.element(value, first.start) : value);
      return b.opaque;
    }
    case "await": {
      // A call stands for its awaited result already.
      const value = lower(b, first);
      return first?.type === "identifier" ? b.add({ is: "operation", operator: "await", operands: [value] }) : value;
    }
    // The grammar gives `[*f(a)]` the callee `*f`, so a star is dropped here and seen by `isStarred`.
    case "list_splat":
    case "dictionary_splat":
    case "parenthesized_expression":
    case "type":
      return node.children.length === 1 ? lower(b, first) : lowerParts(b, node);
    default:
      return lowerParts(b, node);
  }
}

function lowerAttribute(b: Builder, of: ExprId, name: Node): ExprId {
  const expr: Expr = { is: "attribute", of, name: attributeName(b, name), at: name.start, statement: b.statement };
  const id = b.add(expr);
  const type = narrowedType(b, id);
  if (type !== NONE) expr.narrowedTo = type;
  return id;
}

function attributeName(b: Builder, node: Node): string {
  return mangled(identifier(b, node), b.facts.scopes, b.scope);
}

/** Keeps the calls inside an expression whose own value is not followed. */
function lowerParts(b: Builder, node: Node): ExprId {
  for (const child of node.children) lower(b, child);
  return b.opaque;
}

function isStarred(b: Builder, node: Node): boolean {
  return b.source[node.start] === "*";
}

function lowerCall(b: Builder, node: Node): ExprId {
  const { 0: callee, 1: list } = node.children;
  if (!callee || !list || node.children.length > 2) return lowerParts(b, node);
  const call = newCall(b, callee, lower(b, callee));
  for (const argument of list.type === "argument_list" ? list.children : [list]) {
    const { 0: name, 1: value } = argument.children;
    if (argument.type === "keyword_argument" && name) call.keywords.push([identifier(b, name), lower(b, value)]);
    else if (argument.type === "dictionary_splat") call.keywords.push(["", lower(b, argument)]);
    else {
      if (isStarred(b, argument) && call.spreadAt === NONE) call.spreadAt = call.args.length;
      const isType = call.args.length === 0 && argument.type === "string" && /(^|\.)cast$/.test(b.text(callee));
      const passed = isType ? lowerAnnotation(b, argument) : lower(b, argument);
      call.args.push(passed);
      if (isStarred(b, argument)) b.addImplicitCall("iterate", passed, call.at);
    }
  }
  noteSetattr(b, call);
  return b.add({ is: "call", call: b.facts.calls.push(call) - 1 });
}

/** `setattr(x, "name", value)` and `object.__setattr__(…)` are assignments like any other. */
function noteSetattr(b: Builder, { callee, args, statement }: Call): void {
  const written = row(b.facts.expressions, callee);
  const isSetter =
    written.is === "name" ? written.name === "setattr" : written.is === "attribute" && written.name === "__setattr__";
  if (!isSetter || args.length !== 3) return;
  const [of = NONE, key = NONE, value = NONE] = args;
  const name = row(b.facts.expressions, key);
  if (name.is !== "text" || name.holes.length > 0) return;
  b.facts.stores.push({ of, name: name.text, index: NONE, value, annotation: NONE, statement });
}

export function newCall(b: Builder, node: Node, callee: ExprId): Call {
  const start = node.start + (isStarred(b, node) ? (STAR.exec(b.text(node))?.[0].length ?? 0) : 0);
  const expr = row(b.facts.expressions, callee);
  const at = expr.is === "attribute" ? expr.at : start;
  return {
    callee,
    args: [],
    spreadAt: NONE,
    keywords: [],
    statement: b.statement,
    start,
    calleeEnd: node.end,
    at,
    decorates: NONE,
    inLambda: b.timing === "lambda",
  };
}

function lowerItem(b: Builder, of: Node | undefined, indexes: Node[]): ExprId {
  const owner = lower(b, of);
  return b.add({ is: "item", of: owner, index: lowerIndex(b, indexes), statement: b.statement });
}

function lowerIndex(b: Builder, indexes: Node[]): ExprId {
  return indexes.length === 1 ? lower(b, indexes[0]) : lowerSequence(b, "tuple", indexes);
}

function lowerText(b: Builder, strings: Node[]): ExprId {
  let text = "";
  const holes: ExprId[] = [];
  for (const string of strings) {
    if (string.type !== "string") lower(b, string);
    else if (string.children.length === 0 && text.length < MAX_TEXT) text += literalText(b, string);
    for (const part of string.type === "string" ? string.children : []) {
      if (part.type !== "interpolation") text += b.text(part);
      else {
        const [value, ...format] = part.children;
        // The grammar reads the format in `f"{v:=10}"` as an assignment.
        holes.push(lower(b, value?.type === "named_expression" ? value.children[0] : value));
        for (const rest of format) lower(b, rest);
        text += HOLE;
      }
    }
  }
  const start = strings[0]?.start ?? 0;
  const expr: Expr = { is: "text", text: text.slice(0, MAX_TEXT), holes };
  if (/^r?br?["']/i.test(b.source.slice(start, start + 3))) expr.isBytes = true;
  return b.add(expr);
}

function literalText(b: Builder, string: Node): string {
  const head = b.source.slice(string.start, Math.min(string.end, string.start + 6));
  const { 0: opening = "", 1: quote = "" } = /^[a-z]*("""|'''|"|'|`)/i.exec(head) ?? [];
  const start = string.start + opening.length;
  return b.source.slice(start, Math.min(string.end - quote.length, start + MAX_TEXT));
}

function isPlainData(node: Node | undefined): boolean {
  return node !== undefined && node.children.length === 0 && node.type !== "identifier";
}

function lowerSequence(b: Builder, type: "list" | "tuple" | "set", nodes: Node[]): ExprId {
  const kept = nodes.filter((node, index) => index < MAX_LITERAL_ITEMS || !CONSTANTS.has(node.type));
  const items = kept.map((node) =>
    isStarred(b, node) ? b.element(lower(b, node), row(b.facts.statements, b.statement).start) : lower(b, node),
  );
  return b.add({ is: "sequence", type, items, open: kept.length < nodes.length || nodes.some((n) => isStarred(b, n)) });
}

function lowerDict(b: Builder, pairs: Node[]): ExprId {
  const keys: ExprId[] = [];
  const values: ExprId[] = [];
  for (const pair of pairs) {
    const [key, value] = pair.type === "pair" ? pair.children : [undefined, pair];
    if (keys.length >= MAX_LITERAL_ITEMS && isPlainData(key) && isPlainData(value)) continue;
    keys.push(key ? lower(b, key) : NONE);
    values.push(lower(b, value));
  }
  return b.add({ is: "dict", keys, values });
}

function lowerComprehension(b: Builder, node: Node): ExprId {
  const [body, ...clauses] = node.children;
  const source = (clause: Node): ExprId => lowerIndex(b, fields(clause, "right"));
  // Only the first iterable is evaluated in the enclosing scope.
  const outermost = clauses[0] ? source(clauses[0]) : b.opaque;
  const names = new Map<string, number>();
  b.inlineScopes.push(names);
  const result = b.timed("comprehension", () => {
    for (const clause of clauses) {
      if (clause.type !== "for_in_clause") narrowInline(b, lower(b, clause.children[0]), names);
      else {
        const iterable = clause === clauses[0] ? outermost : source(clause);
        const element = b.element(iterable, clause.start, b.source.startsWith("async", clause.start));
        assign(b, field(clause, "left"), element, (name, value) => names.set(name, b.addBinding(name, value)));
      }
    }
    const type = node.type === "set_comprehension" ? "set" : "list";
    return body?.type === "pair"
      ? lowerDict(b, [body])
      : b.add({ is: "sequence", type, items: [lower(b, body)], open: true });
  });
  b.inlineScopes.pop();
  return result;
}

function lowerLambda(b: Builder, node: Node): ExprId {
  const names = new Map<string, number>();
  const parameters: number[] = [];
  let isPositional = true;
  for (const parameter of field(node, "parameters")?.children ?? []) {
    isPositional &&= !isStarred(b, parameter);
    const name = parameter.type === "identifier" ? parameter : parameter.children[0];
    if (!name) continue;
    const fallback = field(parameter, "value");
    const value = isPositional && !fallback ? NONE : lower(b, fallback);
    const binding = b.addBinding(identifier(b, name), value, NONE, isPositional);
    if (isPositional) parameters.push(binding);
    names.set(identifier(b, name), binding);
  }
  b.inlineScopes.push(names);
  const body = b.timed("lambda", () => lower(b, field(node, "body")));
  b.inlineScopes.pop();
  return b.add({ is: "lambda", body, parameters });
}

/** Follows the left spine in a loop: a sum of many thousand terms is that deep. */
function lowerChain(b: Builder, node: Node): ExprId {
  const operator = operatorBetween(b, node.children[0], node.children[1]);
  const spine: Node[] = [];
  for (let at = node; at.type === node.type && at.children.length === 2; at = row(at.children, 0)) spine.push(at);
  const other = spine.findIndex(({ children }) => operatorBetween(b, children[0], children[1]) !== operator);
  const uniform = other === NONE || spine.length <= MAX_LITERAL_ITEMS;
  if (uniform && other !== NONE) spine.length = other;
  const rights = spine.map(({ children }) => row(children, 1));
  const left = spine.at(-1)?.children[0] ?? node;
  if (left === node) return lowerParts(b, node);
  const head = lower(b, left);
  rights.reverse();
  const isLogical = uniform && (operator === "and" || operator === "or");
  const operands = [
    head,
    ...(isLogical ? lowerInTurn(b, head, rights, operator === "and") : rights.map((operand) => lower(b, operand))),
  ];
  if (!uniform) return b.opaque;
  return b.add(
    operator === "or" ? { is: "either", options: operands, isOr: true } : { is: "operation", operator, operands },
  );
}

/** Each operand runs only if all before it came out as `outcome`. */
function lowerInTurn(b: Builder, head: ExprId, rest: Node[], outcome: boolean): ExprId[] {
  return underTest(b, head, outcome, (names) =>
    rest.map((node) => {
      const operand = lower(b, node);
      narrowInline(b, operand, names, outcome);
      return operand;
    }),
  );
}

/** The operator between two operands, without comments and line continuations. */
export function operatorBetween(b: Builder, left: Node | undefined, right: Node | undefined): string {
  const gap = left && right ? b.source.slice(left.end, right.start) : "";
  return gap.replace(/(?:#.*|[\s\\])+/g, " ").trim();
}

const PATTERNS = new Set(["pattern_list", "tuple_pattern", "list_pattern", "tuple", "list", "expression_list"]);

export function assign(
  b: Builder,
  target: Node | undefined,
  value: ExprId,
  bindName: (name: string, value: ExprId) => void,
  annotation: ExprId = NONE,
): void {
  if (!target) return;
  if (target.type === "identifier") {
    bindName(identifier(b, target), value);
    return;
  }
  const first = target.children[0];
  const rest = target.children.slice(1);
  b.descend();
  if (target.type === "attribute" || target.type === "subscript") {
    const of = lower(b, first);
    const name = target.type === "attribute" && rest[0] ? attributeName(b, rest[0]) : null;
    if (name !== null) b.forgetNarrowing(b.text(target));
    const index = name === null ? lowerIndex(b, rest) : NONE;
    if (name === "__class__" && first?.type === "identifier")
      b.bind(identifier(b, first), b.add({ is: "instance", type: value }), target.end, NONE, "narrow");
    b.facts.stores.push({ of, name, index, value, annotation, statement: b.statement });
  } else if (PATTERNS.has(target.type)) {
    b.addImplicitCall("iterate", value, row(b.facts.statements, b.statement).start);
    const star = target.children.findIndex((part) => isStarred(b, part));
    target.children.forEach((part, position) => {
      const isCertain = star === NONE || position < star;
      const item = b.add(isCertain ? { is: "unpacked", of: value, position } : { is: "element", of: value });
      const given = position === star ? b.add({ is: "sequence", type: "list", items: [item], open: true }) : item;
      assign(b, part, given, bindName);
    });
  } else assign(b, first, value, bindName, annotation);
  b.ascend();
}
