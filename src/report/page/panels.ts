/** The text beside the drawing: the overview, and the evidence of each block. */

import type { Knowledge } from "../../analysis/knowledge.js";
import { nameOf, pathOf, shortName } from "../../contract/ids.js";
import { encodedBytes } from "../../contract/message.js";
import type { Core, FactRow, ObligationRow, UnknownRow } from "../../contract/pack.js";
import { LANES, OBLIGATION_KINDS } from "../../contract/vocabulary.js";
import { coreLimit } from "../../pack/compile/core-limit.js";
import type { Excerpt } from "../../pack/render/v1/block.js";
import { renderOutline } from "../../pack/render/v1/render.js";
import { excerptLines } from "../../pack/render/v2/blocks.js";
import type { Sealed } from "../../pack/seal/seal.js";
import { countLanes, LANE_SLOTS } from "../../pack/select/lanes.js";
import type { Diagram } from "../diagram.js";
import { edgeLabel } from "../graph-text.js";
import { type Html, html, type Part, sentence } from "./html.js";

const MOST_CANDIDATES = 6;

export interface PageData {
  sealed: Sealed;
  diagram: Diagram;
  knowledge: Knowledge;
  /** Empty for what is not drawn. */
  keyOf(id: string): string;
}

export function overview(page: PageData): Html {
  const { core } = page.sealed.pack;
  const lanes = countLanes(core.blocks);
  // Open obligations come first.
  const place = ({ state, kind }: ObligationRow): number =>
    (state === "unmet" || state === "unknown" ? 0 : OBLIGATION_KINDS.length) + OBLIGATION_KINDS.indexOf(kind);
  const obligations = core.obligations
    .toSorted((a, b) => place(a) - place(b))
    .map((row) => {
      const unit = row.path.findLast((id) => page.keyOf(id));
      return html`<li><span class="state ${row.state}">${row.state.replace("-", " ")}</span><span><b>${unit ? html`<a href="#${page.keyOf(unit)}">${row.kind}</a>` : row.kind}</b> ${sentence(row.note)}</span></li>`;
    });
  const notes = core.facts.map((fact) => factItem(fact, page));
  const outline = core.outline.map((row) => sentence(renderOutline(row).replace(/^- /, "")));
  return html`<section id="overview" tabindex="-1"><h2>Obligations</h2><ul class="obligations">${obligations}</ul>
${listed("Notes (stated, not proved)", notes)}
<h2>Slots and bytes</h2><div class="meters">${LANES.map((lane) => meter(lane, lanes[lane], LANE_SLOTS[lane]))}${meter("core.md", encodedBytes(page.sealed.prefix), coreLimit(core.policy.settings.budget))}</div>
${listed("Map", outline)}</section>`;
}

export function blockPanel({ block, sources, roles }: Excerpt, page: PageData): Html {
  const { unit } = block;
  const { core } = page.sealed.pack;
  const { lines } = page.knowledge.body(unit);
  const proving = new Set(roles.flatMap((role) => role.sources));
  const code = excerptLines(sources).map(({ source, depth, text }) => {
    const kind = !source ? "gap" : proving.has(source.id) ? "proof" : source.opens ? "condition" : "";
    return html`<tr class="${kind}"><th>${lines.find((line) => line.id === source?.id)?.number}</th><td><span class="indent">${"  ".repeat(depth)}</span><code>${text}</code></td></tr>`;
  });
  const said = new Map(roles.toSorted((a, b) => b.weight - a.weight).map((row) => [`${row.role} ${row.says}`, row]));
  const edgesAt = (here: "from" | "to", other: "from" | "to"): Html[] =>
    page.diagram.edges
      .filter((edge) => edge[here] === unit)
      .map(
        (edge) =>
          html`${link(edge[other], page)} <small>${edgeLabel(edge)}${edge.via.length > 0 && `: ${edge.via.map(shortName).join(", ")}`}</small>`,
      );
  const facts = core.facts.filter(({ evidence }) => evidence.some((each) => each.unit === unit));
  const notes = facts.map((fact) => factItem(fact, page));
  const unknowns = core.unknowns.filter(({ from }) => from === unit).map((row) => unknownItem(row, page));
  return html`<section id="${page.keyOf(unit)}" tabindex="-1" hidden><a class="back" href="#overview">← Overview</a>
<h2 class="unit">${nameOf(unit)}</h2><p class="where">${pathOf(unit)}:${page.knowledge.unit(unit)?.startLine} · ${whyHere(unit, core)}</p>
<ul class="roles">${[...said.values()].map(({ role, says, level }) => html`<li><span class="role ${role}">${role}</span><span>${sentence(says)} <small>${level}</small></span></li>`)}</ul>
<h3>Evidence, under its conditions</h3><table class="code">${code}</table>
${listed("Notes (stated, not proved)", notes, "h3")}
${listed("Reached from", edgesAt("to", "from"), "h3")}
${listed("Leads to", edgesAt("from", "to"), "h3")}
${listed("Calls that are not proved", unknowns, "h3")}</section>\n`;
}

function whyHere(unit: string, { blocks, obligations }: Core): string {
  const kinds = new Set(obligations.filter(({ path }) => path.includes(unit)).map(({ kind }) => kind));
  const block = blocks.find((each) => each.unit === unit);
  return `${block?.required ? `required${kinds.size > 0 ? ` for ${[...kinds].join(", ")}` : ""}` : "optional"} · ${block?.lane} lane`;
}

function listed(title: string, items: readonly Part[], level: "h2" | "h3" = "h2"): Part {
  return (
    items.length > 0 &&
    html`<${level}>${title}</${level}><ul class="plain">${items.map((item) => html`<li>${item}</li>`)}</ul>`
  );
}

function link(id: string, { keyOf, diagram }: PageData): Html {
  const node = diagram.nodes.find((each) => each.id === id);
  if (node?.kind === "entry") return html`the entry <code>${node.label}</code>`;
  return node
    ? html`<a href="#${keyOf(id)}"><code>${shortName(id)}</code></a>`
    : html`<code title="${id}">${shortName(id)}</code>`;
}

function unknownItem({ call, reason, candidates }: UnknownRow, page: PageData): Html {
  const shown = candidates
    .slice(0, MOST_CANDIDATES)
    .map((id, index) => html`${index > 0 ? ", " : "Candidates: "}${link(id, page)}`);
  const more = candidates.length - shown.length;
  return html`<code>${call}</code> <small>${reason.replaceAll("-", " ")}</small>${shown.length > 0 && html`<br>${shown}${more > 0 && ` and ${more} more`}`}`;
}

function factItem({ text, author, evidence }: FactRow, page: PageData): Html {
  const lines = text.split(/\r?\n/).map((line, index) => html`${index > 0 && html`<br>`}${line}`);
  return html`<blockquote>${lines}</blockquote><small>${author}, on</small> ${evidence.map(({ unit }) => html`${link(unit, page)} `)}`;
}

function meter(label: string, used: number, limit: number): Html {
  return html`<span>${label}</span><progress value="${used}" max="${limit}" aria-label="${label}"></progress><span>${used} / ${limit}</span>`;
}
