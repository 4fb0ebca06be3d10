/** The pack's side of `describe`: which bodies lack a model's wording, and the fact files that hold it. */
import { CannotRun } from "../../contract/diagnostic.js";
import type { Core, FactRow } from "../../contract/pack.js";
import { factPath } from "../../contract/paths.js";
import { newFact, staleUnits, unitsOf } from "../../pack/facts.js";
import { RECERTIFY_HELP } from "../../pack/open.js";
import { wholeOwner } from "../../pack/owners.js";
import { recertify } from "../../pack/recertify/recertify.js";
import { sourceFaults } from "../../pack/verify/verify.js";
import type { Wording } from "../../providers/wording/format.js";
import type { Excerpt } from "../../providers/wording/prompt.js";
import { maskedLines } from "../../python/text/listing.js";
import { removeFactFile } from "../../workspace/pack-files.js";
import { existingPack } from "../certify/from-source.js";
import { writeNewFact } from "../facts/facts.js";
import { type Gathered, gather, readFacts, refuseMistakes } from "../project/inputs.js";
import { sealedFlags } from "../project/load.js";
import type { Workspace } from "../project/workspace.js";

export interface Survey {
  inputs: Gathered;
  /** As it would be recertified today. */
  core: Core;
  /** In reading order. */
  wanted: Excerpt[];
  /** Units whose wording still holds. */
  current: string[];
  overBudget: string[];
}

/** Writes nothing. It refuses a project that could not be sealed afterwards, before anything is paid. */
export async function survey(workspace: Workspace): Promise<Survey> {
  const opened = existingPack(workspace);
  if (opened.is === "broken") throw unsealable(opened.faults[0]?.message);
  const inputs = await gather(workspace, sealedFlags(opened));
  const { knowledge, facts, badFacts, settings } = inputs;
  refuseMistakes([...knowledge.mistakes, ...badFacts]);
  const isSound = sourceFaults(opened.sealed.pack.core, inputs).length === 0;
  const outcome = isSound ? { sealed: opened.sealed, diagnostics: [] } : recertify(opened.sealed.pack.core, inputs);
  if (!outcome.sealed) throw unsealable(outcome.diagnostics[0]?.message);

  const { core } = outcome.sealed.pack;
  const worded = new Set(facts.filter(({ author }) => author === "model").flatMap(unitsOf));
  const found: Survey = { inputs, core, wanted: [], current: [], overBudget: [] };
  let room = settings.budget.bodyBytes;
  // A fact is bound to a whole body. Of module and class code, the pack holds only some statements.
  for (const body of core.blocks.map(({ unit }) => knowledge.body(unit)).filter(({ whole }) => whole)) {
    const { unit, digest, bytes } = wholeOwner(body).row;
    if (worded.has(unit)) found.current.push(unit);
    else if (bytes > room) found.overBudget.push(unit);
    else {
      room -= bytes;
      found.wanted.push({ unit, digest, source: maskedLines(body.fileText.slice(body.start, body.end)).join("\n") });
    }
  }
  return found;
}

/** The evidence is the code as it was surveyed, so an edit during the call leaves the new fact stale. */
export function storeWordings(
  workspace: Workspace,
  wordings: readonly Wording[],
  { inputs: { knowledge } }: Survey,
): { added: FactRow[]; replaced: FactRow[] } {
  const stored = readFacts(workspace);
  const models = stored.facts.filter(({ author }) => author === "model");
  const stale = models.filter((fact) => staleUnits(fact, knowledge).length > 0);
  // Another run may have stored the same reply meanwhile.
  const worded = new Set(models.filter((fact) => !stale.includes(fact)).flatMap(unitsOf));
  const added = wordings
    .filter(({ unit }) => !worded.has(unit))
    .map(({ unit, text }) => writeNewFact(workspace.root, newFact(text, "model", [unit], knowledge), stored));
  const renewed = new Set([...worded, ...added.flatMap(unitsOf)]);
  const replaced = stale.filter((fact) => unitsOf(fact).every((unit) => renewed.has(unit)));
  for (const { id } of replaced) removeFactFile(workspace.root, factPath(id));
  return { added, replaced };
}

function unsealable(why: string | undefined): CannotRun {
  return new CannotRun({ code: "unsound-pack", message: `the pack cannot be described: ${why}`, help: RECERTIFY_HELP });
}
