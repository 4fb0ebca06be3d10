import type { StatementKind } from "../../model/code.js";
import { field, fields, type Node, withoutParentheses } from "../syntax/node.js";
import { lowerAnnotation, typeCommentAt } from "./annotations.js";
import type { Builder } from "./builder.js";
import { assign, identifier, lower, operatorBetween } from "./expressions.js";
import { type ExprId, NONE, row } from "./model.js";
import { narrow } from "./narrowing.js";

const KINDS = new Map<string, StatementKind>([
  ["import_statement", "import"],
  ["import_from_statement", "import"],
  ["future_import_statement", "filler"],
  ["return_statement", "return"],
  ["raise_statement", "raise"],
  ["break_statement", "jump"],
  ["continue_statement", "jump"],
  ["global_statement", "filler"],
  ["nonlocal_statement", "filler"],
]);

export function lowerSimpleStatement(b: Builder, node: Node): void {
  const first = node.children[0];
  const isDocstring = node.type === "expression_statement" && node.children.length === 1 && isBareLiteral(first);
  b.beginStatement(isDocstring ? "filler" : (KINDS.get(node.type) ?? "simple"), node.start, node.end);
  if (isDocstring) return;
  switch (node.type) {
    case "expression_statement":
      for (const child of node.children) lowerAssignment(b, child, node.end);
      break;
    case "return_statement":
      if (first) b.currentScope.returns.push(lower(b, first));
      break;
    case "raise_statement": {
      const [raised] = node.children.map((child) => lower(b, child));
      if (first && raised !== undefined) b.addImplicitCall("raise", raised, first.start);
      break;
    }
    case "import_statement":
    case "import_from_statement":
      lowerImport(b, node);
      break;
    case "global_statement":
    case "nonlocal_statement":
      if (b.currentScope.kind === "module" || b.currentScope.kind === "main") break;
      for (const name of node.children) {
        b.binder.declare(b.scope, identifier(b, name), node.type === "global_statement" ? "global" : "nonlocal");
      }
      break;
    case "assert_statement": {
      const [test] = node.children.map((child) => lower(b, child));
      if (test !== undefined) narrow(b, test, node.end);
      break;
    }
    case "type_alias_statement": {
      const name = first && /^[^[\s]+/.exec(b.text(first))?.[0];
      if (name) b.bind(name, lowerAnnotation(b, field(node, "right")), node.end);
      break;
    }
    case "delete_statement":
      for (const target of node.children) markDeleted(b, lower(b, target));
      break;
    case "future_import_statement":
      break;
    default:
      lower(b, node);
  }
}

function markDeleted(b: Builder, target: ExprId): void {
  const expr = row(b.facts.expressions, target);
  if (expr.is === "item") expr.isDeleted = true;
  if (expr.is === "sequence") for (const item of expr.items) markDeleted(b, item);
}

function isBareLiteral(node: Node | undefined): boolean {
  return node !== undefined && (node.type === "string" || node.type === "ellipsis") && node.children.length === 0;
}

function lowerAssignment(b: Builder, node: Node, end: number): void {
  const targets: Node[] = [];
  let right: Node | undefined = node;
  for (; right?.type === "assignment"; right = field(right, "right")) targets.push(...fields(right, "left"));
  if (node.type === "augmented_assignment") {
    const [written, added] = node.children;
    const left = written && withoutParentheses(written);
    const operator = operatorBetween(b, written, added).replace("=", "");
    const value = b.add({ is: "operation", operator, operands: [lower(b, left), lower(b, added)], inPlace: true });
    // The target's own calls were just lowered; doing it again would count them twice.
    if (left?.type === "identifier") b.bind(identifier(b, left), value, end);
    else storeInto(b, value);
    if (left) b.forgetNarrowing(b.text(left));
    return;
  }
  const value = right ? lower(b, right) : NONE;
  if (targets.length === 0) return;
  const written = field(node, "type");
  const annotation = written ? lowerAnnotation(b, written) : typeCommentAt(b, end);
  for (const target of targets) {
    const whole = target.type === "identifier" ? annotation : NONE;
    const given = value === NONE && target.type !== "identifier" ? b.opaque : value;
    assign(b, target, given, (name, bound) => b.bind(name, bound, end, whole), annotation);
  }
}

function storeInto(b: Builder, value: ExprId): void {
  const operation = row(b.facts.expressions, value);
  const target = operation.is === "operation" ? row(b.facts.expressions, row(operation.operands, 0)) : operation;
  const store = { value, annotation: NONE, statement: b.statement };
  if (target.is === "attribute") b.facts.stores.push({ ...store, of: target.of, name: target.name, index: NONE });
  if (target.is === "item") b.facts.stores.push({ ...store, of: target.of, name: null, index: target.index });
}

function lowerImport(b: Builder, node: Node): void {
  const from = field(node, "module_name");
  const written = from ? dotted(b, from) : "";
  const module = written.replace(/^\.+/, "");
  const level = written.length - module.length;
  const add = (module: string, level: number, name: string | null): ExprId =>
    b.add({ is: "import", module, level, name, ...(b.neverRuns && { neverRuns: true }) });
  if (node.children.some((child) => child.type === "wildcard_import")) {
    b.facts.starImports.push(add(module, level, null));
    b.facts.starStatements.push(b.statement);
  }
  for (const imported of fields(node, "name")) {
    const alias = field(imported, "alias");
    const name = dotted(b, field(imported, "name") ?? imported);
    if (from) {
      if (alias && name === "TYPE_CHECKING") b.checkerFlags.add(identifier(b, alias));
      b.bind(alias ? identifier(b, alias) : name, add(module, level, name), node.end);
      continue;
    }
    const whole = add(name, 0, null);
    const [top = name] = name.split(".");
    // `import a.b` loads a.b, but binds a.
    const bound = alias || top === name ? whole : add(top, 0, null);
    b.bind(alias ? identifier(b, alias) : top, bound, node.end);
  }
}

function dotted(b: Builder, node: Node): string {
  return identifier(b, node).replace(/[\s\\]/g, "");
}
