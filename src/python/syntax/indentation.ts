/** Finds the faults of indentation that tree-sitter passes over, though they move code to another block. */
import { widthOf } from "../text/lines.js";
import type { Node } from "./node.js";

const COMPOUND =
  /^((function|class|decorated)_definition|(if|for|while|try|with|match)_statement|(elif|else|except|except_group|finally|case)_clause)$/;

/** The offsets of the statements that are out of line, and of the headers that have no body. */
export function indentationFaults(root: Node, source: string): number[] {
  const faults: number[] = [];
  const open = [{ nodes: root.children, column: 0 as number | undefined }];
  for (let next = open.pop(); next; next = open.pop()) {
    for (const node of next.nodes) {
      const column = columnOf(node, source);
      if (column !== undefined && next.column !== undefined && column !== next.column) faults.push(node.start);
      if (!COMPOUND.test(node.type)) continue;
      open.push({ nodes: node.children.filter(({ type }) => COMPOUND.test(type)), column });
      if (node.type === "decorated_definition") continue;
      const nodes = node.children.find(({ type }) => type === "block")?.children ?? [];
      if (nodes[0]) open.push({ nodes, column: columnOf(nodes[0], source) });
      else faults.push(node.start);
    }
  }
  return faults.sort((a, b) => a - b);
}

/** The column of a statement that begins a line, else undefined. */
function columnOf({ start }: Node, source: string): number | undefined {
  let from = start;
  while (from > 0 && " \t\f".includes(source.charAt(from - 1))) from--;
  const beginsLine = from === 0 || (source[from - 1] === "\n" && source[from - 2] !== "\\");
  return beginsLine ? widthOf(source.slice(from, start)) : undefined;
}
