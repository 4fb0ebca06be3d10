/** A core as a pure function of source, settings and facts. */

import type { Knowledge } from "../../analysis/knowledge.js";
import { closureFaults } from "../../contract/closure.js";
import { present } from "../../contract/collections.js";
import type { Diagnostic } from "../../contract/diagnostic.js";
import type { Policy, Status } from "../../contract/pack.js";
import type { Settings, SettingsLayer } from "../../contract/settings.js";
import { computeStatus } from "../../contract/status.js";
import type { Selection } from "../assemble/selection.js";
import { RENDERER_VERSION } from "../render/render.js";
import { type Sealed, seal } from "../seal/seal.js";
import { addSuggestedBlocks } from "./blocks.js";
import { addBrief } from "./brief.js";
import { addLines } from "./lines.js";
import { addOutline } from "./outline.js";
import { type RequiredInputs, selectEvidence } from "./required.js";
import { CoreSizer } from "./sizer.js";

/** The share of the limit that a new core fills. The rest is headroom, so that a quoted line can grow without pushing another out. */
const FILLED_SHARE = 0.985;

export interface Inputs extends RequiredInputs {
  knowledge: Knowledge;
  settings: Settings;
  flags: SettingsLayer;
}

export interface Outcome {
  status: Status;
  /** Why the outcome is blocked or failed. */
  diagnostics: readonly Diagnostic[];
  /** Null when the outcome is blocked or failed. */
  sealed: Sealed | null;
}

export function compile(inputs: Inputs): Outcome {
  const { knowledge } = inputs;
  if (knowledge.faults.length > 0) return failed(knowledge.faults);
  const sizer = new CoreSizer(knowledge, policyOf(inputs));
  const required = selectEvidence(sizer, inputs);
  if ("refusal" in required) return blocked(required.refusal);
  const briefed = addOutline(addBrief(required.selection, sizer), sizer);
  const { selection, importance } = addSuggestedBlocks({ ...required, selection: briefed }, sizer);
  const units = selection.blocks.map(({ unit }) => unit);
  const full = addLines(selection, sizer, {
    importance,
    units: new Set(units),
    limit: sizer.limit * FILLED_SHARE,
  });
  return finish(full, knowledge.readingOrder(units), sizer);
}

export function policyOf({ knowledge, settings, flags }: Inputs): Policy {
  return { rules: knowledge.rulesVersion, renderer: RENDERER_VERSION, settings, flags };
}

export function finish(selection: Selection, order: readonly string[], sizer: CoreSizer): Outcome {
  const byUnit = new Map(selection.blocks.map((block) => [block.unit, block]));
  const blocks = order.map((unit) => present(byUnit.get(unit), `block ${unit}`));
  const core = sizer.core({ ...selection, blocks });
  const faults = closureFaults(core);
  return faults.length > 0 ? failed(faults) : delivered(seal(core));
}

export function delivered(sealed: Sealed): Outcome {
  return { status: sealed.pack.status, diagnostics: [], sealed };
}

export function failed(faults: readonly Diagnostic[]): Outcome {
  return { status: computeStatus({ faults }), diagnostics: faults, sealed: null };
}

export function blocked(refusal: Diagnostic): Outcome {
  return { status: computeStatus({ refusals: [refusal] }), diagnostics: [refusal], sealed: null };
}
