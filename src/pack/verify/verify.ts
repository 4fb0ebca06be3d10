/** Takes from a sealed pack only its choices, derives all else from the source again, and compares. */

import { present } from "../../contract/collections.js";
import type { Diagnostic } from "../../contract/diagnostic.js";
import { isSame } from "../../contract/digest.js";
import type { Knowledge } from "../../contract/knowledge.js";
import type { Core, OutlineRow } from "../../contract/pack.js";
import { PACK_PATH } from "../../contract/paths.js";
import type { Settings } from "../../contract/settings.js";
import { LANE_OF_PURPOSE } from "../../contract/vocabulary.js";
import { quoting, type Selection, selectionFor } from "../assemble/selection.js";
import type { History } from "../compare/locate-edit.js";
import type { Inputs } from "../compile/compile.js";
import { admitFacts } from "../compile/required.js";
import { CoreSizer } from "../compile/sizer.js";
import { RECERTIFY_HELP } from "../seal/open.js";
import { laneFaults } from "../select/lanes.js";
import { explain } from "./explain.js";

/** Empty when the core, which has passed `openPack`, is true of today's source under today's settings. */
export function sourceFaults(
  sealed: Core,
  { knowledge, settings, facts }: Inputs,
  history: History = () => [],
): Diagnostic[] {
  const early = [...knowledge.faults, ...knowledge.mistakes, ...settingsFaults(sealed.policy.settings, settings)];
  if (early.length > 0) return early;

  const sizer = new CoreSizer(knowledge, sealed.policy);
  const evidence = knowledge
    .duties(sealed.obligations)
    .map(({ id, options }) => present(options[0], `option for ${id}`));
  const required = admitFacts(
    selectionFor(
      evidence,
      facts.filter(({ author }) => author === "person"),
    ),
    facts,
    sizer,
  );
  const selection = withSealedChoices(required, sealed, knowledge);
  const mismatches = explain(sealed, sizer.core(selection), knowledge, history);
  if (mismatches.length > 0) {
    const isOutdated = sealed.policy.rules < knowledge.rulesVersion;
    const why = isOutdated
      ? [`the pack was sealed under rules version ${sealed.policy.rules}, and this kpack has ${knowledge.rulesVersion}`]
      : [];
    return mismatches.map((each) => ({
      code: isOutdated ? "outdated" : "stale",
      ...each,
      notes: [...(each.notes ?? []), ...why],
      help: RECERTIFY_HELP,
    }));
  }
  const excesses = [
    ...laneFaults(sealed.blocks),
    ...(sizer.fits(selection) ? [] : ["the core is larger than its own budgets allow"]),
  ];
  return excesses.map((message) => ({ code: "budget", message, location: { path: PACK_PATH }, help: RECERTIFY_HELP }));
}

function settingsFaults(sealed: Settings, current: Settings): Diagnostic[] {
  const changed = (Object.keys(current) as (keyof Settings)[]).filter((key) => !isSame(sealed[key], current[key]));
  if (changed.length === 0) return [];
  const notes = changed.map(
    (key) => `${key}: sealed as ${JSON.stringify(sealed[key])}, now ${JSON.stringify(current[key])}`,
  );
  return [
    {
      code: "settings",
      message: "the configuration has changed since the pack was sealed",
      location: { path: PACK_PATH },
      notes,
      help: RECERTIFY_HELP,
    },
  ];
}

/** A choice that today's source does not allow is left out, and so shows as a difference. */
function withSealedChoices(required: Selection, sealed: Core, knowledge: Knowledge): Selection {
  const quoted = quoting(
    required,
    sealed.sources.map(({ id }) => id),
  );
  const optional = sealed.blocks.filter(({ unit, purpose }) => {
    if (required.blocks.some((block) => block.unit === unit) || !knowledge.unit(unit)) return false;
    return (
      knowledge.purposesOf(unit).includes(purpose) && knowledge.body(unit).lines.some(({ id }) => quoted.quoted.has(id))
    );
  });
  return {
    ...quoted,
    blocks: [
      ...required.blocks,
      ...optional.map(({ unit, purpose }) => ({ unit, purpose, lane: LANE_OF_PURPOSE[purpose], required: false })),
    ],
    entries: sealed.entries.map(({ id }) => id),
    outline: stillTrue(sealed.outline, knowledge),
  };
}

export function stillTrue(outline: readonly OutlineRow[], knowledge: Knowledge): OutlineRow[] {
  const whole = outline.length > 0 ? knowledge.outline() : [];
  return outline.flatMap(({ id, names }) => {
    const row = whole.find((each) => each.id === id);
    const kept = names.filter((name) => row?.names.includes(name));
    return row && kept.length > 0 ? [{ ...row, names: kept }] : [];
  });
}
