import { asField, type Node } from "../node.js";
import {
  assignedValue,
  bareList,
  checkedTarget,
  expression,
  identifier,
  type Parse,
  prefixed,
  target,
} from "./expressions.js";
import { Declined, type Tokens } from "./tokens.js";

const AUGMENTING = new Set("+= -= *= /= //= %= @= **= >>= <<= &= |= ^=".split(" "));

/** Adds the statements of one logical line. */
export function simpleStatements(tokens: Tokens, into: Node[]): void {
  do into.push(simpleStatement(tokens));
  while (tokens.take(";") && tokens.kind !== "newline");
  tokens.expect("newline");
}

function simpleStatement(tokens: Tokens): Node {
  const { kind, start } = tokens;
  switch (kind) {
    case "pass":
    case "break":
    case "continue":
      return tokens.leaf(`${kind}_statement`);
    case "return":
      tokens.next();
      return tokens.node("return_statement", start, isAtEnd(tokens) ? [] : [bareList(tokens)]);
    case "raise":
      return raise(tokens);
    case "del":
      return prefixed(tokens, "delete_statement", () => bareList(tokens, target));
    case "assert":
      return listing(tokens, "assert_statement", expression);
    case "global":
    case "nonlocal":
      return listing(tokens, `${kind}_statement`, identifier);
    case "import":
      return listing(tokens, "import_statement", imported);
    case "from":
      return importFrom(tokens);
    default:
      return expressionStatement(tokens);
  }
}

function isAtEnd({ kind }: Tokens): boolean {
  return kind === "newline" || kind === ";";
}

/** A keyword, then items with commas between them. */
function listing(tokens: Tokens, type: string, item: Parse): Node {
  const { start } = tokens;
  const items: Node[] = [];
  do {
    tokens.next();
    items.push(item(tokens));
  } while (tokens.kind === ",");
  return tokens.node(type, start, items);
}

function raise(tokens: Tokens): Node {
  const { start } = tokens;
  tokens.next();
  const parts = isAtEnd(tokens) ? [] : [expression(tokens)];
  if (tokens.take("from")) parts.push(expression(tokens));
  return tokens.node("raise_statement", start, parts);
}

function expressionStatement(tokens: Tokens): Node {
  const first = assignedValue(tokens);
  const parts = first.type === "expression_list" ? first.children : [first];
  if (isAtEnd(tokens)) return tokens.node("expression_statement", first.start, parts);
  const left = asField("left", checkedTarget(first));
  return tokens.node("expression_statement", first.start, [assignment(tokens, left)]);
}

function assignment(tokens: Tokens, left: Node): Node {
  if (AUGMENTING.has(tokens.kind)) {
    tokens.next();
    return tokens.node("augmented_assignment", left.start, [left, assignedValue(tokens)]);
  }
  const parts = [left];
  if (tokens.take(":")) parts.push(asField("type", expression(tokens)));
  else if (tokens.kind !== "=") throw new Declined();
  if (tokens.take("=")) {
    const value = assignedValue(tokens);
    tokens.descend();
    const isChained = tokens.kind === "=";
    parts.push(asField("right", isChained ? assignment(tokens, asField("left", checkedTarget(value))) : value));
    tokens.ascend();
  }
  return tokens.node("assignment", left.start, parts);
}

function importFrom(tokens: Tokens): Node {
  const { start } = tokens;
  tokens.next();
  const from = tokens.start;
  let isRelative = false;
  while (tokens.take(".") || tokens.take("...")) isRelative = true;
  if (!isRelative || tokens.kind === "name") dottedName(tokens);
  const module = asField("module_name", tokens.node("dotted_name", from));
  const isFuture = tokens.text.slice(from, module.end) === "__future__";
  tokens.expect("import");
  const names = tokens.kind === "*" && !isFuture ? [tokens.leaf("wildcard_import")] : importedNames(tokens);
  return tokens.node(isFuture ? "future_import_statement" : "import_from_statement", start, [module, ...names]);
}

function importedNames(tokens: Tokens): Node[] {
  const isBracketed = tokens.take("(");
  const names = [imported(tokens)];
  while (tokens.take(",") && tokens.kind !== ")") names.push(imported(tokens));
  if (isBracketed) tokens.expect(")");
  return names;
}

function imported(tokens: Tokens): Node {
  const name = asField("name", dottedName(tokens));
  if (!tokens.take("as")) return name;
  return asField("name", tokens.node("aliased_import", name.start, [name, asField("alias", identifier(tokens))]));
}

function dottedName(tokens: Tokens): Node {
  const { start } = tokens;
  do tokens.expect("name");
  while (tokens.take("."));
  return tokens.node("dotted_name", start);
}
