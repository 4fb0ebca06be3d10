/** The diagram as SVG, laid out here so that the page needs no library. */
import { type EdgeLabel, Graph, type GraphLabel, layout, type NodeLabel, type Point } from "@dagrejs/dagre";
import { nameOf, pathOf } from "../../contract/ids.js";
import type { Diagram, DiagramEdge, DiagramNode } from "../diagram.js";
import { edgeLabel } from "../graph-text.js";
import { type Html, html } from "./html.js";

/** The width of a character in the labels' monospace font, at each size. */
const NAME_CHARACTER = 7.9;
const PATH_CHARACTER = 6.4;
const MOST_CHARACTERS = 26;
const PADDING = 12;
const HEIGHT = { unit: 42, entry: 32 };

/** About the shape of the page's stage. */
const STAGE_RATIO = 1.35;
const ROW_WIDTHS = [Infinity, 4, 3, 2];

type LaidOutGraph = Graph<GraphLabel, NodeLabel, EdgeLabel>;

/** `keyOf` gives the name by which the page knows a node. */
export function drawing(diagram: Diagram, keyOf: (id: string) => string): Html {
  const { nodes, edges } = diagram;
  const extent = (laid: LaidOutGraph): number =>
    Math.max((laid.graph().width ?? 0) / STAGE_RATIO, laid.graph().height ?? 0);
  // A deep program reads best downwards, and a broad one across.
  const layouts = [laidOut(diagram, "LR", keyOf), ...ROW_WIDTHS.map((perRow) => laidOut(diagram, "TB", keyOf, perRow))];
  const graph = layouts.reduce((best, laid) => (extent(laid) < extent(best) ? laid : best));
  const { width = 0, height = 0 } = graph.graph();
  const lines = edges.map((edge, index) =>
    edgeShape(edge, routeOf(graph, keyOf(edge.from), keyOf(edge.to), index), keyOf),
  );
  return html`<svg id="drawing" viewBox="0 0 ${Math.ceil(width)} ${Math.ceil(height)}" role="group" aria-label="The program, from its entries on">
<defs><marker id="arrow" viewBox="0 0 8 8" refX="7" refY="4" markerWidth="8" markerHeight="8" markerUnits="userSpaceOnUse" orient="auto"><path d="M0 0L8 4L0 8z"/></marker></defs>
${lines}${nodes.map((node) => nodeShape(node, graph.node(keyOf(node.id)), keyOf(node.id)))}</svg>`;
}

/** Callees past the first `perRow` are set further on, so that a wide fan folds into rows. */
function laidOut(
  { nodes, edges }: Diagram,
  rankdir: "TB" | "LR",
  keyOf: (id: string) => string,
  perRow = Infinity,
): LaidOutGraph {
  const graph: LaidOutGraph = new Graph({ multigraph: true });
  graph.setGraph({ rankdir, nodesep: 12, edgesep: 8, ranksep: rankdir === "TB" ? 26 : 44, marginx: 16, marginy: 16 });
  for (const node of nodes) graph.setNode(keyOf(node.id), { width: widthOf(node), height: HEIGHT[node.kind] });
  for (const [index, edge] of edges.entries()) {
    const earlier = edges.slice(0, index).filter(({ from }) => from === edge.from).length;
    // Heavy edges are kept short and straight.
    const label = edge.onMainPath ? { weight: 8 } : { weight: 1, minlen: 1 + Math.floor(earlier / perRow) };
    graph.setEdge(keyOf(edge.from), keyOf(edge.to), label, String(index));
  }
  if (nodes.length > 0) layout(graph);
  return graph;
}

/** The library aims at a node's centre, across its neighbours. This route leaves and arrives by the sides that face. */
function routeOf(graph: LaidOutGraph, from: string, to: string, index: number): Point[] {
  const inner = (graph.edge(from, to, String(index)).points ?? []).slice(1, -1);
  const port = ({ x = 0, y = 0, width, height }: NodeLabel, towards: Point | undefined): Point => {
    const within = (offset: number, size: number): number =>
      Math.max(-size / 2 + 10, Math.min(size / 2 - 10, offset * 0.4));
    const [right, below] = [(towards?.x ?? x) - x, (towards?.y ?? y) - y];
    return graph.graph().rankdir === "TB"
      ? { x: x + within(right, width), y: y + (Math.sign(below) * height) / 2 }
      : { x: x + (Math.sign(right) * width) / 2, y: y + within(below, height) };
  };
  return [port(graph.node(from), inner[0]), ...inner, port(graph.node(to), inner.at(-1))];
}

function textsOf({ kind, label }: DiagramNode): { name: string; path: string } {
  const cut = (text: string): string =>
    text.length > MOST_CHARACTERS ? `${text.slice(0, MOST_CHARACTERS - 1)}…` : text;
  if (kind === "entry") return { name: cut(label), path: "" };
  const [name = "", ...around] = nameOf(label).split(".").reverse();
  const file = pathOf(label)
    .replace(/\/__init__\.py$/, "/")
    .replace(/^.*\/(?=.)/, "");
  const both = [...around.slice(0, 1), file].join(" · ");
  return { name: cut(name), path: cut(both.length > MOST_CHARACTERS ? (around[0] ?? file) : both) };
}

function widthOf(node: DiagramNode): number {
  const { name, path } = textsOf(node);
  return Math.ceil(Math.max(name.length * NAME_CHARACTER, path.length * PATH_CHARACTER)) + 2 * PADDING + 4;
}

function nodeShape(node: DiagramNode, { x = 0, y = 0, width, height }: NodeLabel, key: string): Html {
  const { name, path } = textsOf(node);
  const place = `translate(${Math.round(x - width / 2)} ${Math.round(y - height / 2)})`;
  if (node.kind === "entry") {
    return html`<g class="start" data-key="${key}" transform="${place}"><rect width="${width}" height="${height}" rx="16"/><text x="${PADDING + 2}" y="21">${name}</text></g>\n`;
  }
  return html`<a class="node ${node.role ?? "plain"}" href="#${key}" data-key="${key}" aria-label="${node.label}, ${node.role ?? "no role"}"><g transform="${place}"><title>${node.label}</title>
<rect class="box" width="${width}" height="${height}" rx="6"/><rect class="mark" x="4" y="6" width="4" height="${height - 12}" rx="2"/>
<text x="${PADDING + 2}" y="18">${name}</text><text class="path" x="${PADDING + 2}" y="33">${path}</text></g></a>\n`;
}

function edgeShape(edge: DiagramEdge, points: readonly Point[], keyOf: (id: string) => string): Html {
  const classes = ["edge", edge.trust, edge.via.length > 0 && "indirect", edge.onMainPath && "main"]
    .filter(Boolean)
    .join(" ");
  const title = [edgeLabel(edge) || "proven call", ...edge.via].join(" · ");
  return html`<path class="${classes}" data-from="${keyOf(edge.from)}" data-to="${keyOf(edge.to)}" d="${curveThrough(points)}"><title>${title}</title></path>\n`;
}

/** The inner points steer the curve, which passes midway between them. */
function curveThrough(points: readonly Point[]): string {
  const at = ({ x, y }: Point): string => `${x.toFixed(1)} ${y.toFixed(1)}`;
  const steps = points.map((point, index) => {
    const next = points[index + 1];
    if (index === 0) return `M${at(point)}`;
    if (!next) return index === 1 ? `L${at(point)}` : "";
    return `Q${at(point)} ${at(index === points.length - 2 ? next : { x: (point.x + next.x) / 2, y: (point.y + next.y) / 2 })}`;
  });
  return steps.join("");
}
