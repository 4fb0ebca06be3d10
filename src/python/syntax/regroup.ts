/** Corrects the nodes that tree-sitter's grammar groups or names otherwise than Python does. */
import { asField, type Node, nodeOf } from "./node.js";

/** Expressions that end in another expression, into which the grammar may put a following `as`. */
const OPEN_ENDED = new Set(["conditional_expression", "lambda", "boolean_operator", "not_operator"]);

/** Changes a node in place. Its children must have been regrouped already. */
export function regroup(node: Node, source: string): void {
  const { type, start, end, children } = node;
  const [first] = children;
  const last = children.at(-1);
  if (!first || !last) return;
  if (type === "unary_operator" && source[start] === "*") node.type = "list_splat";
  else if (type === "tuple_pattern" && first === last && !source.slice(last.end, end).replace(/#.*/g, "").includes(","))
    node.type = "parenthesized_expression";
  else if (type === "with_clause" && first === last && first.children[0]?.type === "tuple")
    node.children = first.children[0].children.map((item) => nodeOf("with_item", item.start, item.end, [item]));
  else if (type === "await" ? last.type === "binary_operator" : OPEN_ENDED.has(type) && last.type === "as_pattern")
    lift(node, children.length - 1, 0);
  else if (type === "conditional_expression" && first.type === "named_expression") lift(node, 0, 1);
}

/** Makes a child the parent: `node` takes one part of the child, and stands in that part's place. */
function lift(node: Node, childIndex: number, partIndex: number): void {
  const child = node.children[childIndex];
  const part = child?.children[partIndex];
  if (!child || !part) return;
  const parts = node.children.with(childIndex, { ...part, field: child.field });
  const [start, end] = partIndex > 0 ? [part.start, node.end] : [node.start, part.end];
  node.children = child.children.with(partIndex, asField(part.field, nodeOf(node.type, start, end, parts)));
  node.type = child.type;
}
