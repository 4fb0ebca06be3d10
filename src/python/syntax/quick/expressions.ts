/** Expressions, from the loosest binding to the tightest. */
import { asField, type Node } from "../node.js";
import { atom, trailers } from "./atoms.js";
import { Declined, type Tokens } from "./tokens.js";

const NOT = 3;
const COMPARISON = 4;
const BITWISE_OR = 5;
const UNARY = 11;
const POWER = 12;
/** How tightly each operator binds. After an operand, `not` can only begin `not in`. */
const STRENGTHS = new Map(
  ["or", "and", "", "< > <= >= == != in not is", "|", "^", "&", "<< >>", "+ -", "* / // % @", "", "**"].flatMap(
    (operators, index) => operators.split(" ").map((operator): [string, number] => [operator, index + 1]),
  ),
);
const ENDS_A_LIST = new Set(["newline", ";", ":", "=", "in", "!", ")", "]", "}"]);
const IN_LISTS_ONLY = new Set(["list_splat", "dictionary_splat", "keyword_argument"]);
const TARGETS = new Set(["identifier", "attribute", "subscript"]);
const GROUPS = new Set(["expression_list", "tuple", "list", "parenthesized_expression", "list_splat"]);

export type Parse = (tokens: Tokens) => Node;

/** One item, or several with commas and no brackets. */
export function bareList(tokens: Tokens, item: Parse = starred): Node {
  const first = item(tokens);
  if (tokens.kind !== ",") return alone(first);
  const items = [first];
  while (tokens.take(",") && !ENDS_A_LIST.has(tokens.kind)) items.push(item(tokens));
  return tokens.node("expression_list", first.start, items);
}

/** A star or a keyword has no meaning outside a list. */
export function alone(node: Node): Node {
  if (IN_LISTS_ONLY.has(node.type)) throw new Declined();
  return node;
}

/** What may follow `=`. */
export function assignedValue(tokens: Tokens): Node {
  const { start } = tokens;
  if (!tokens.take("yield")) return bareList(tokens);
  if (tokens.take("from")) return tokens.node("yield", start, [expression(tokens)]);
  return tokens.node("yield", start, ENDS_A_LIST.has(tokens.kind) ? [] : [bareList(tokens)]);
}

export function starred(tokens: Tokens): Node {
  return tokens.kind === "*" ? prefixed(tokens, "list_splat", operand) : expression(tokens);
}

/** One token, then one child. */
export function prefixed(tokens: Tokens, type: string, child: Parse): Node {
  const { start } = tokens;
  tokens.next();
  return tokens.node(type, start, [child(tokens)]);
}

export function named(tokens: Tokens): Node {
  const name = expression(tokens);
  if (name.type !== "identifier" || !tokens.take(":=")) return name;
  return tokens.node("named_expression", name.start, [asField("name", name), expression(tokens)]);
}

export function expression(tokens: Tokens): Node {
  tokens.descend();
  let node = tokens.kind === "lambda" ? lambda(tokens) : disjunction(tokens);
  if (tokens.take("if")) {
    const test = disjunction(tokens);
    tokens.expect("else");
    node = tokens.node("conditional_expression", node.start, [node, test, expression(tokens)]);
  }
  tokens.ascend();
  return node;
}

export function disjunction(tokens: Tokens): Node {
  return operation(tokens, 1);
}

/** An expression without comparisons, so that it stops before `in`. */
export function operand(tokens: Tokens): Node {
  return operation(tokens, BITWISE_OR);
}

export function target(tokens: Tokens): Node {
  return checkedTarget(tokens.kind === "*" ? prefixed(tokens, "list_splat", operand) : operand(tokens));
}

export function checkedTarget(node: Node): Node {
  if (GROUPS.has(node.type)) for (const part of node.children) checkedTarget(part);
  else if (!TARGETS.has(node.type)) throw new Declined();
  return node;
}

/** Takes the operators that bind at least as tightly as `least`. */
function operation(tokens: Tokens, least: number): Node {
  let left = unary(tokens, least);
  for (let strength = strengthAt(tokens); strength >= least; strength = strengthAt(tokens)) {
    if (strength === COMPARISON) left = comparison(tokens, left);
    else {
      tokens.next();
      tokens.descend();
      const right = operation(tokens, strength === POWER ? UNARY : strength + 1);
      tokens.ascend();
      left = tokens.node(strength < NOT ? "boolean_operator" : "binary_operator", left.start, [left, right]);
    }
  }
  return left;
}

function strengthAt({ kind }: Tokens): number {
  return STRENGTHS.get(kind) ?? 0;
}

function comparison(tokens: Tokens, first: Node): Node {
  const operands = [first];
  while (strengthAt(tokens) === COMPARISON) {
    if (tokens.take("not")) tokens.expect("in");
    else if (tokens.take("is")) tokens.take("not");
    else tokens.next();
    operands.push(operand(tokens));
  }
  return tokens.node("comparison_operator", first.start, operands);
}

function unary(tokens: Tokens, least: number): Node {
  const { kind, start } = tokens;
  const isNot = kind === "not" && least <= NOT;
  if (!isNot && kind !== "-" && kind !== "+" && kind !== "~")
    return kind === "await" ? prefixed(tokens, "await", primary) : primary(tokens);
  tokens.next();
  tokens.descend();
  const inner = operation(tokens, isNot ? NOT : UNARY);
  tokens.ascend();
  return tokens.node(isNot ? "not_operator" : "unary_operator", start, [inner]);
}

function primary(tokens: Tokens): Node {
  return trailers(tokens, atom(tokens));
}

function lambda(tokens: Tokens): Node {
  const { start } = tokens;
  tokens.next();
  const list = tokens.node("lambda_parameters", tokens.start, parameters(tokens, ":"));
  return tokens.node("lambda", start, [asField("parameters", list), asField("body", expression(tokens))]);
}

/** Parses parameters, and takes the token that closes them. A lambda's parameters have no types. */
export function parameters(tokens: Tokens, closer: ")" | ":"): Node[] {
  const all: Node[] = [];
  while (tokens.kind !== closer) {
    all.push(parameter(tokens, closer === ")"));
    if (!tokens.take(",")) break;
  }
  tokens.expect(closer);
  return all;
}

function parameter(tokens: Tokens, mayBeTyped: boolean): Node {
  const { kind, start } = tokens;
  if (kind === "/") return tokens.leaf("positional_separator");
  const isCollector = tokens.take("*") || tokens.take("**");
  if (kind === "*" && tokens.kind === ",") return tokens.node("keyword_separator", start);
  const parts = [identifier(tokens)];
  if (mayBeTyped && tokens.take(":")) parts.push(asField("type", expression(tokens)));
  if (!isCollector && tokens.take("=")) parts.push(asField("value", expression(tokens)));
  return tokens.node("parameter", start, parts);
}

export function identifier(tokens: Tokens): Node {
  return tokens.leaf("identifier", "name");
}
