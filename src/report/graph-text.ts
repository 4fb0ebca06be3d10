/** A diagram as Mermaid or Graphviz source. Nodes get made-up names, so that no id can be read as syntax. */
import { present } from "../contract/collections.js";
import { nameOf, pathOf } from "../contract/ids.js";
import { visible } from "../contract/masking.js";
import { ROLES, type Role } from "../contract/vocabulary.js";
import type { Diagram, DiagramEdge, DiagramNode } from "./diagram.js";

/** Light enough for black text. */
const FILLS: Record<Role, string> = {
  entry: "#c9efd4",
  assembly: "#d3e3fd",
  wiring: "#c5eef0",
  dispatch: "#e5d7fb",
  persistence: "#fde3b3",
  resource: "#e6edb8",
  config: "#fbd5ec",
  failure: "#fcd0cc",
};

/** `groups` gives the order in which nodes are written. */
export function mermaidOf(diagram: Diagram, groups: readonly string[][]): string {
  const { nodes, nameFor } = numbered(diagram, groups);
  const quoted = (lines: readonly string[]): string =>
    `"${lines.map((line) => visible(line).replace(/[^\p{L}\p{N} ./_-]|__/gu, (run) => Array.from(run, (char) => `#${char.codePointAt(0)};`).join(""))).join("<br/>")}"`;
  return [
    "flowchart LR",
    ...nodes.map(
      (node) =>
        `  ${nameFor(node.id)}${node.kind === "entry" ? `([${quoted(linesOf(node))}])` : `[${quoted(linesOf(node))}]`}${node.role ? `:::${node.role}` : ""}`,
    ),
    ...diagram.edges.map((edge) => {
      const arrow = edge.trust === "unknown" ? "-.->" : edge.onMainPath ? "==>" : "-->";
      return `  ${nameFor(edge.from)} ${arrow}${edgeLabel(edge) && `|${quoted([edgeLabel(edge)])}|`} ${nameFor(edge.to)}`;
    }),
    ...ROLES.filter((role) => nodes.some((node) => node.role === role)).map(
      (role) => `  classDef ${role} fill:${FILLS[role]},color:#000`,
    ),
  ].join("\n");
}

export function dotOf(diagram: Diagram, groups: readonly string[][]): string {
  const { nodes, nameFor } = numbered(diagram, groups);
  const quoted = (lines: readonly string[]): string =>
    `"${lines.map((line) => visible(line).replace(/["\\]/g, "\\$&").replaceAll("&", "&amp;")).join("\\n")}"`;
  return [
    "digraph kpack {",
    '  rankdir=LR; node [shape=box, style="rounded,filled", fillcolor=white, fontname="sans-serif"];',
    ...nodes.map(
      (node) =>
        `  ${nameFor(node.id)} [label=${quoted(linesOf(node))}${node.kind === "entry" ? ", shape=oval" : ""}${node.role ? `, fillcolor="${FILLS[node.role]}"` : ""}];`,
    ),
    ...diagram.edges.map((edge) => {
      const traits = [
        edgeLabel(edge) && `label=${quoted([edgeLabel(edge)])}`,
        edge.trust === "unknown" && "style=dashed",
        edge.onMainPath && "penwidth=2.5",
      ].filter(Boolean);
      return `  ${nameFor(edge.from)} -> ${nameFor(edge.to)}${traits.length > 0 ? ` [${traits.join(", ")}]` : ""};`;
    }),
    "}",
  ].join("\n");
}

/** Empty for a plain proven call. */
export function edgeLabel({ kind, trust, via }: DiagramEdge): string {
  return [trust === "proven" ? "" : trust, kind === "call" ? "" : kind, via.length > 0 ? `via ${via.length} more` : ""]
    .filter(Boolean)
    .join(", ");
}

function linesOf({ kind, label, role }: DiagramNode): string[] {
  return kind === "entry" ? [label] : [nameOf(label), pathOf(label), ...(role ? [role] : [])];
}

function numbered(
  { nodes }: Diagram,
  groups: readonly string[][],
): { nodes: DiagramNode[]; nameFor(id: string): string } {
  const ids = groups.flat();
  const byId = new Map(nodes.map((node) => [node.id, node]));
  return { nodes: ids.map((id) => present(byId.get(id), `node ${id}`)), nameFor: (id) => `n${ids.indexOf(id) + 1}` };
}
