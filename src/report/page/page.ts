/** One HTML file that needs nothing else. Its policy lets only its own script and style run. */
import { createHash } from "node:crypto";
import type { Knowledge } from "../../analysis/knowledge.js";
import { ROLES } from "../../contract/vocabulary.js";
import { excerptsOf } from "../../pack/render/v1/render.js";
import type { Sealed } from "../../pack/seal/seal.js";
import { coreDiagram } from "../diagram.js";
import { drawing } from "./drawing.js";
import { Html, html, sentence } from "./html.js";
import { blockPanel, overview, type PageData } from "./panels.js";

export interface Assets {
  script: string;
  style: string;
}

/** `notice` says why this is not the committed pack, if it is not. */
export function pageOf(sealed: Sealed, knowledge: Knowledge, { script, style }: Assets, notice: string | null): string {
  const { core, status } = sealed.pack;
  const diagram = coreDiagram(core, knowledge);
  const keys = new Map(diagram.nodes.map(({ id }, index) => [id, `n${index}`]));
  const page: PageData = { sealed, diagram, knowledge, keyOf: (id) => keys.get(id) ?? "" };
  const hash = (text: string): string => `'sha256-${createHash("sha256").update(text).digest("base64")}'`;
  const sample = (classes: string, label: string): Html =>
    html`<span><svg viewBox="0 0 28 8" aria-hidden="true"><path class="edge ${classes}" d="M0 4H28"/></svg>${label}</span>`;
  return html`<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src ${hash(script)}; style-src ${hash(style)}">
<title>${core.name}: how it runs</title><style>${new Html(style)}</style></head>
<body><header><h1>${core.name} <span>how it runs</span></h1><a class="state ${status.value}" href="#overview">${status.value}</a>
${notice !== null && html`<p class="notice" role="note">${sentence(notice)}</p>`}
<output id="found" for="search" aria-live="polite"></output><input id="search" type="search" placeholder="Search names, roles and code   /" aria-label="Search names, roles and code" autocomplete="off"></header>
<main><div id="stage">${drawing(diagram, page.keyOf)}
<div class="zoom"><button id="zoom-in" aria-label="Zoom in">+</button><button id="zoom-out" aria-label="Zoom out">−</button><button id="zoom-fit">Fit</button></div></div>
<aside>${overview(page)}${excerptsOf(core).map((excerpt) => blockPanel(excerpt, page))}</aside></main>
<footer><div>${ROLES.map((role) => html`<span class="role ${role}">${role}</span>`)}</div>
<div class="lines">${sample("proven main", "main path")}${sample("proven", "proven")}${sample("proven indirect", "through other code")}${sample("unknown", "unknown")}</div>
<div class="keys"><kbd>Tab</kbd> or arrows move · <kbd>Enter</kbd> opens · <kbd>Esc</kbd> goes back</div></footer>
<script>${new Html(script)}</script></body></html>
`.text;
}
