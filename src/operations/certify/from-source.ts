/** The three commands that seal or check a pack. */

import { CannotRun, type Diagnostic } from "../../contract/diagnostic.js";
import { isSame } from "../../contract/digest.js";
import { PACK_PATH } from "../../contract/paths.js";
import type { SettingsLayer } from "../../contract/settings.js";
import { blocked, compile, delivered, failed, type Outcome } from "../../pack/compile/compile.js";
import { withReviews } from "../../pack/facts.js";
import { type Opened, openPack } from "../../pack/open.js";
import { recertify as recertifyCore } from "../../pack/recertify/recertify.js";
import { type Sealed, serialise } from "../../pack/seal.js";
import { sourceFaults } from "../../pack/verify/verify.js";
import { type PackTexts, readPackFiles } from "../../workspace/pack-files.js";
import { type Gathered, gather, refuseMistakes } from "../project/inputs.js";
import { historyOf, sealedFlags, sealedPack } from "../project/load.js";
import type { Workspace } from "../project/workspace.js";
import { type Report, reportOf } from "./report.js";

export interface BuildOptions {
  flags?: SettingsLayer;
  fresh?: boolean | undefined;
  timeoutSeconds?: number | undefined;
}

export interface Certifying extends Workspace {
  /** Takes what `verify` would report for all that has been read, with `files` in place of the pack if they are given. */
  remember?(verdict: Report, files?: PackTexts): void;
}

class OutOfTime extends Error {}

export async function buildAnew(
  workspace: Certifying,
  { flags = {}, fresh, timeoutSeconds = Infinity }: BuildOptions = {},
): Promise<Report> {
  const deadline = performance.now() + timeoutSeconds * 1000;
  const timedOut = (): boolean => performance.now() > deadline;
  const progress = (stage: string): void => {
    if (timedOut()) throw new OutOfTime(stage);
    workspace.progress(stage);
  };
  const opened = sealedPack(workspace);
  try {
    const inputs = await gather({ ...workspace, progress }, flags, timedOut);
    refuseMistakes(inputs.knowledge.mistakes);
    const hasSameFlags = isSame(sealedFlags(opened), flags);
    if (!fresh && hasSameFlags && opened.is === "sound" && isStillTrue(opened.sealed, inputs))
      return confirmed(workspace, opened.sealed, inputs);
    const report = store(workspace, inputs, () => compile(inputs));
    const droppedFlags = report.written && !hasSameFlags && Object.keys(flags).length === 0;
    return droppedFlags ? { ...report, warnings: [flagsWarning(sealedFlags(opened)), ...report.warnings] } : report;
  } catch (error) {
    if (!(error instanceof OutOfTime)) throw error;
    const message = `time ran out after ${timeoutSeconds} s, at: ${error.message}`;
    return reportOf(
      blocked({ code: "timeout", message, help: "raise --timeout, or leave code out with --exclude" }),
      null,
    );
  }
}

export async function verifyAnew(workspace: Certifying): Promise<Report> {
  const opened = existingPack(workspace);
  if (opened.is === "broken") return reportOf(failed(opened.faults), null);
  const inputs = await gather(workspace, sealedFlags(opened));
  const faults = [
    ...inputs.badFacts,
    ...withReviews(sourceFaults(opened.sealed.pack.core, inputs, historyOf(workspace)), inputs.staleFacts),
  ];
  return faults.length > 0 ? reportOf(failed(faults), inputs.knowledge) : confirmed(workspace, opened.sealed, inputs);
}

export async function recertifyAnew(workspace: Certifying): Promise<Report> {
  const opened = existingPack(workspace);
  const inputs = await gather(workspace, sealedFlags(opened));
  refuseMistakes(inputs.knowledge.mistakes, inputs.flags);
  if (opened.is === "sound" && isStillTrue(opened.sealed, inputs)) return confirmed(workspace, opened.sealed, inputs);
  const core = opened.is === "sound" ? opened.sealed.pack.core : opened.remains?.core;
  const mended =
    opened.is === "broken"
      ? opened.faults.slice(0, 1).map(({ message }) => `${core ? "mended" : "built anew"}, because ${message}`)
      : [];
  return store(workspace, inputs, () => {
    const outcome = core ? recertifyCore(core, inputs) : { ...compile(inputs), changes: [] };
    return { ...outcome, changes: outcome.sealed ? [...mended, ...outcome.changes] : [] };
  });
}

export function existingPack(workspace: Workspace): Exclude<Opened, { is: "absent" }> {
  const opened = sealedPack(workspace);
  if (opened.is !== "absent") return opened;
  throw new CannotRun({
    code: "no-pack",
    message: `there is no ${PACK_PATH} in ${workspace.root}`,
    help: "run `kpack build`, and commit .kpack",
  });
}

function isStillTrue({ pack }: Sealed, inputs: Gathered): boolean {
  return inputs.badFacts.length === 0 && sourceFaults(pack.core, inputs).length === 0;
}

/** For a pack that was derived again, and held. `files` are its texts, if they are not those that were read. */
function confirmed(workspace: Certifying, sealed: Sealed, inputs: Gathered, files?: PackTexts): Report {
  const report = reportOf(delivered(sealed), inputs.knowledge, { warnings: inputs.staleFacts });
  // A stale fact is a warning to recertify and a failure to verify, so such a report cannot serve both.
  if (inputs.staleFacts.length === 0) workspace.remember?.(report, files);
  return report;
}

/** A blocked or failed outcome leaves the sealed pack as it was. */
function store(workspace: Certifying, inputs: Gathered, produce: () => Outcome & { changes?: string[] }): Report {
  if (inputs.badFacts.length > 0) return reportOf(failed(inputs.badFacts), inputs.knowledge);
  const { changes = [], ...outcome } = produce();
  const files = outcome.sealed && { pack: serialise(outcome.sealed.pack), prefix: outcome.sealed.prefix };
  const written = files !== null && !isSame(files, readPackFiles(workspace.tree));
  if (files) workspace.store(files);
  // To verify the new pack costs little now, and spares the next command a whole analysis.
  const reopened = files && workspace.remember ? openPack(files, inputs.knowledge.rulesVersion) : null;
  if (files && reopened?.is === "sound" && isStillTrue(reopened.sealed, inputs))
    confirmed(workspace, reopened.sealed, inputs, files);
  return reportOf(outcome, inputs.knowledge, { written, changes, warnings: inputs.staleFacts });
}

function flagsWarning(flags: SettingsLayer): Diagnostic {
  return {
    code: "flags-dropped",
    message: `the previous pack was built with flags that this build lacks: ${JSON.stringify(flags)}`,
    help: "to keep them, build with them again, or put them in the configuration",
  };
}
