import type { Wording } from "../../analysis/quoting/bodies.js";
import type { Core, FactRow, OutlineRow } from "../../contract/pack.js";
import { phraseOf } from "./v1/phrases.js";
import * as v1 from "./v1/render.js";

export interface Renderer {
  /** core.md: a function of the sealed core alone. */
  render(core: Core): string;
  /** What a rule found, as a role says it. */
  phraseOf: Wording;
  renderFact(fact: FactRow): string[];
  renderOutline(row: OutlineRow): string;
}

/** By `core.policy.renderer`. The bytes that a released version gives never change: add a version instead. */
export const RENDERERS: Readonly<Record<number, Renderer>> = { 1: { ...v1, phraseOf } };
