import type { Style } from "../../analysis/quoting/bodies.js";
import type { Core } from "../../contract/pack.js";

import { phraseOf as phrases1 } from "./v1/phrases.js";
import { render as render1 } from "./v1/render.js";
import { phraseOf as phrases2 } from "./v2/phrases.js";
import { render as render2 } from "./v2/render.js";

export interface Renderer extends Style {
  /** core.md: a function of the sealed core alone. */
  render(core: Core): string;
}

/** By `core.policy.renderer`. The bytes that a released version gives never change: add a version instead. */
export const RENDERERS: Readonly<Record<number, Renderer>> = {
  1: { render: render1, phraseOf: phrases1, isFaithful: false },
  2: { render: render2, phraseOf: phrases2, isFaithful: true },
};
