/** The syntax tree that both parsers give, in the words of tree-sitter's Python grammar. */
export interface Node {
  type: string;
  /** The field of its parent that the node fills; "" for none, and where its position tells. */
  field: string;
  start: number;
  end: number;
  children: Node[];
}

export interface Syntax {
  root: Node;
  /** Where the parser gave up; empty for a clean file. */
  errors: number[];
}

/** The file is past one of the limits, and is skipped. */
export class PastLimit extends Error {}

const NO_CHILDREN: Node[] = [];

export function nodeOf(type: string, start: number, end: number, children: Node[] = NO_CHILDREN): Node {
  return { type, field: "", start, end, children };
}

export function asField(name: string, node: Node): Node {
  node.field = name;
  return node;
}

export function field(node: Node, name: string): Node | undefined {
  for (let index = 0; index < node.children.length; index++)
    if (node.children[index]?.field === name) return node.children[index];
  return undefined;
}

export function fields(node: Node, name: string): Node[] {
  return node.children.filter((child) => child.field === name);
}

/** Where a statement's last token ends. The grammar's own range takes in trailing comments. */
export function endOfCode(node: Node): number {
  const last = node.children.at(-1);
  return last && (node.type === "block" || holdsBlock(node)) ? endOfCode(last) : node.end;
}

function holdsBlock(node: Node): boolean {
  return node.type === "decorated_definition" || node.children.some((child) => child.type === "block");
}

export function withoutParentheses(node: Node): Node {
  let inner = node;
  while (inner.type === "parenthesized_expression" && inner.children[0]) inner = inner.children[0];
  return inner;
}
