/** Blocks, and the statements that hold them. */
import { asField, type Node, nodeOf } from "../node.js";
import { argumentList } from "./atoms.js";
import { bareList, expression, identifier, named, type Parse, parameters, prefixed, target } from "./expressions.js";
import { simpleStatements } from "./simple-statements.js";
import { Declined, type Tokens } from "./tokens.js";

/** Parses statements, and takes the token that ends them. */
export function statements(tokens: Tokens, closer: "dedent" | "end"): Node[] {
  const all: Node[] = [];
  while (tokens.kind !== closer) {
    const compound = compoundStatement(tokens, tokens.start);
    if (compound) all.push(compound);
    else simpleStatements(tokens, all);
  }
  tokens.next();
  return all;
}

function compoundStatement(tokens: Tokens, start: number): Node | undefined {
  if (tokens.take("async") && tokens.kind !== "def" && tokens.kind !== "for" && tokens.kind !== "with")
    throw new Declined();
  switch (tokens.kind) {
    case "def":
      return functionDefinition(tokens, start);
    case "class":
      return classDefinition(tokens);
    case "@":
      return decorated(tokens);
    case "if":
      return ifStatement(tokens);
    case "while":
      return withElse(tokens, clause(tokens, "while_statement", condition));
    case "for":
      return withElse(tokens, forStatement(tokens, start));
    case "try":
      return tryStatement(tokens);
    case "with":
      return withStatement(tokens, start);
    default:
      return undefined;
  }
}

/** Adds the colon's block to the parts of a header. */
function withBody(tokens: Tokens, type: string, start: number, parts: Node[]): Node {
  tokens.expect(":");
  tokens.descend();
  let body: Node[] = [];
  if (tokens.take("newline")) {
    tokens.expect("indent");
    body = statements(tokens, "dedent");
  } else simpleStatements(tokens, body);
  tokens.ascend();
  const { end } = body[body.length - 1] as Node;
  parts.push(nodeOf("block", (body[0] as Node).start, end, body));
  return nodeOf(type, start, end, parts);
}

/** A keyword, perhaps a subject, and a block. */
function clause(tokens: Tokens, type: string, subject?: Parse): Node {
  const { start } = tokens;
  tokens.next();
  return withBody(tokens, type, start, subject ? [subject(tokens)] : []);
}

function extend(statement: Node, clause: Node): void {
  statement.children.push(clause);
  statement.end = clause.end;
}

function withElse(tokens: Tokens, statement: Node): Node {
  if (tokens.kind === "else") extend(statement, clause(tokens, "else_clause"));
  return statement;
}

function condition(tokens: Tokens): Node {
  return asField("condition", named(tokens));
}

function ifStatement(tokens: Tokens): Node {
  const statement = clause(tokens, "if_statement", condition);
  while (tokens.kind === "elif") extend(statement, clause(tokens, "elif_clause", condition));
  return withElse(tokens, statement);
}

function forStatement(tokens: Tokens, start: number): Node {
  tokens.next();
  const left = asField("left", bareList(tokens, target));
  tokens.expect("in");
  return withBody(tokens, "for_statement", start, [left, asField("right", bareList(tokens))]);
}

function tryStatement(tokens: Tokens): Node {
  const statement = clause(tokens, "try_statement");
  while (tokens.kind === "except") extend(statement, exceptClause(tokens));
  withElse(tokens, statement);
  if (tokens.kind === "finally") extend(statement, clause(tokens, "finally_clause"));
  return statement;
}

function exceptClause(tokens: Tokens): Node {
  const { start } = tokens;
  tokens.next();
  tokens.take("*");
  return withBody(tokens, "except_clause", start, tokens.kind === ":" ? [] : [aliased(tokens)]);
}

function aliased(tokens: Tokens): Node {
  const value = expression(tokens);
  return tokens.take("as") ? tokens.node("as_pattern", value.start, [value, asField("alias", target(tokens))]) : value;
}

function withStatement(tokens: Tokens, start: number): Node {
  tokens.next();
  const from = tokens.start;
  let items: Node[] | undefined;
  // Only what follows the closing bracket tells whether it held the items, or began the first one.
  if (tokens.take("(")) {
    items = withItems(tokens);
    if (!tokens.take(")") || tokens.kind !== ":") {
      items = undefined;
      tokens.resume(from, 0);
    }
  }
  return withBody(tokens, "with_statement", start, [tokens.node("with_clause", from, items ?? withItems(tokens))]);
}

function withItems(tokens: Tokens): Node[] {
  const items: Node[] = [];
  do items.push(tokens.node("with_item", tokens.start, [aliased(tokens)]));
  while (tokens.take(",") && tokens.kind !== ")");
  return items;
}

function functionDefinition(tokens: Tokens, start: number): Node {
  tokens.next();
  const name = asField("name", identifier(tokens));
  const from = tokens.start;
  tokens.expect("(");
  const parts = [name, asField("parameters", tokens.node("parameters", from, parameters(tokens, ")")))];
  if (tokens.take("->")) parts.push(asField("return_type", expression(tokens)));
  return withBody(tokens, "function_definition", start, parts);
}

function classDefinition(tokens: Tokens): Node {
  const { start } = tokens;
  tokens.next();
  const parts = [asField("name", identifier(tokens))];
  const bases = tokens.kind === "(" ? argumentList(tokens) : undefined;
  if (bases?.type === "generator_expression") throw new Declined();
  if (bases) parts.push(asField("superclasses", bases));
  return withBody(tokens, "class_definition", start, parts);
}

function decorated(tokens: Tokens): Node {
  const { start } = tokens;
  const parts: Node[] = [];
  while (tokens.kind === "@") {
    parts.push(prefixed(tokens, "decorator", named));
    tokens.expect("newline");
  }
  const definition = compoundStatement(tokens, tokens.start);
  if (!definition?.type.endsWith("_definition")) throw new Declined();
  parts.push(asField("definition", definition));
  return nodeOf("decorated_definition", start, definition.end, parts);
}
