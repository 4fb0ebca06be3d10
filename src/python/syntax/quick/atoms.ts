/** Names, literals and brackets, and the attributes, calls and subscripts that follow them. */

import { asField, type Node } from "../node.js";
import {
  alone,
  assignedValue,
  bareList,
  disjunction,
  expression,
  identifier,
  named,
  operand,
  type Parse,
  prefixed,
  starred,
  target,
} from "./expressions.js";
import { strings } from "./strings.js";
import { Declined, type Tokens } from "./tokens.js";

export function atom(tokens: Tokens): Node {
  switch (tokens.kind) {
    case "name":
      return tokens.leaf("identifier");
    case "string":
    case "template":
      return strings(tokens);
    case "number":
      return tokens.leaf("integer");
    case "None":
      return tokens.leaf("none");
    case "True":
      return tokens.leaf("true");
    case "False":
      return tokens.leaf("false");
    case "...":
      return tokens.leaf("ellipsis");
    case "(":
      return parenthesized(tokens);
    case "[":
      return bracketed(tokens);
    case "{":
      return braced(tokens);
    default:
      throw new Declined();
  }
}

export function trailers(tokens: Tokens, head: Node): Node {
  const { start } = head;
  for (let node = head; ; ) {
    if (tokens.take(".")) node = tokens.node("attribute", start, [node, identifier(tokens)]);
    else if (tokens.kind === "(") node = tokens.node("call", start, [node, argumentList(tokens)]);
    else if (tokens.take("[")) node = tokens.node("subscript", start, rest(tokens, [node, index(tokens)], index, "]"));
    else return node;
  }
}

export function argumentList(tokens: Tokens): Node {
  const { start } = tokens;
  tokens.next();
  if (tokens.take(")")) return tokens.node("argument_list", start);
  const first = argument(tokens);
  if (isAtFor(tokens)) return comprehension(tokens, "generator_expression", start, first, ")");
  return tokens.node("argument_list", start, rest(tokens, [first], argument, ")"));
}

/** Adds the items after each comma, and takes the closing bracket. */
function rest(tokens: Tokens, items: Node[], item: Parse, closer: string): Node[] {
  while (tokens.take(",") && tokens.kind !== closer) items.push(item(tokens));
  tokens.expect(closer);
  return items;
}

function argument(tokens: Tokens): Node {
  if (tokens.kind === "*") return prefixed(tokens, "list_splat", expression);
  if (tokens.kind === "**") return prefixed(tokens, "dictionary_splat", expression);
  const node = named(tokens);
  if (node.type !== "identifier" || !tokens.take("=")) return node;
  return tokens.node("keyword_argument", node.start, [node, expression(tokens)]);
}

function index(tokens: Tokens): Node {
  const { start } = tokens;
  const lower = tokens.kind === ":" ? undefined : named(tokens);
  if (lower && tokens.kind !== ":") return lower;
  const bounds = lower ? [lower] : [];
  for (let colons = 0; colons < 2 && tokens.take(":"); colons++)
    if (tokens.kind !== ":" && tokens.kind !== "," && tokens.kind !== "]") bounds.push(expression(tokens));
  return tokens.node("slice", start, bounds);
}

function element(tokens: Tokens): Node {
  return tokens.kind === "*" ? starred(tokens) : named(tokens);
}

function parenthesized(tokens: Tokens): Node {
  const { start } = tokens;
  tokens.next();
  if (tokens.take(")")) return tokens.node("tuple", start);
  const first = tokens.kind === "yield" ? assignedValue(tokens) : element(tokens);
  if (tokens.take(")")) return tokens.node("parenthesized_expression", start, [alone(first)]);
  if (isAtFor(tokens)) return comprehension(tokens, "generator_expression", start, first, ")");
  return tokens.node("tuple", start, rest(tokens, [first], element, ")"));
}

function bracketed(tokens: Tokens): Node {
  const { start } = tokens;
  tokens.next();
  if (tokens.take("]")) return tokens.node("list", start);
  const first = element(tokens);
  if (isAtFor(tokens)) return comprehension(tokens, "list_comprehension", start, first, "]");
  return tokens.node("list", start, rest(tokens, [first], element, "]"));
}

function braced(tokens: Tokens): Node {
  const { start } = tokens;
  tokens.next();
  if (tokens.take("}")) return tokens.node("dictionary", start);
  const head = tokens.kind === "**" ? entry(tokens) : element(tokens);
  const first = tokens.kind === ":" ? pair(tokens, head) : head;
  const isDict = first.type === "pair" || first.type === "dictionary_splat";
  if (isAtFor(tokens))
    return comprehension(tokens, isDict ? "dictionary_comprehension" : "set_comprehension", start, first, "}");
  return tokens.node(isDict ? "dictionary" : "set", start, rest(tokens, [first], isDict ? entry : element, "}"));
}

function entry(tokens: Tokens): Node {
  return tokens.kind === "**" ? prefixed(tokens, "dictionary_splat", operand) : pair(tokens, expression(tokens));
}

function pair(tokens: Tokens, key: Node): Node {
  tokens.expect(":");
  return tokens.node("pair", key.start, [alone(key), expression(tokens)]);
}

function isAtFor({ kind }: Tokens): boolean {
  return kind === "for" || kind === "async";
}

function comprehension(tokens: Tokens, type: string, start: number, body: Node, closer: string): Node {
  const parts = [alone(body)];
  tokens.descend();
  while (!tokens.take(closer))
    parts.push(tokens.kind === "if" ? prefixed(tokens, "if_clause", disjunction) : forClause(tokens));
  tokens.ascend();
  return tokens.node(type, start, parts);
}

function forClause(tokens: Tokens): Node {
  const { start } = tokens;
  tokens.take("async");
  tokens.expect("for");
  const left = asField("left", bareList(tokens, target));
  tokens.expect("in");
  return tokens.node("for_in_clause", start, [left, asField("right", disjunction(tokens))]);
}
