/** A core is rendered by the version that its policy names, and all that is new by the latest. */

import { greatest, present } from "../../contract/collections.js";
import type { Core } from "../../contract/pack.js";
import { RENDERERS, type Renderer } from "./versions.js";

export const RENDERER_VERSION: number = greatest(Object.keys(RENDERERS), Number);
export const LATEST_RENDERER: Renderer = rendererOf(RENDERER_VERSION);

export function rendererOf(version: number): Renderer {
  return present(RENDERERS[version], `renderer ${version}`);
}

export function render(core: Core): string {
  return rendererOf(core.policy.renderer).render(core);
}
