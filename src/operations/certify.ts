/** The three commands that seal or check a pack. */

import { CannotRun, type Diagnostic } from "../contract/diagnostic.js";
import { isSame } from "../contract/digest.js";
import { PACK_PATH } from "../contract/paths.js";
import type { SettingsLayer } from "../contract/settings.js";
import { blocked, compile, delivered, failed, type Outcome } from "../pack/compile/compile.js";
import { withReviews } from "../pack/facts.js";
import type { Opened } from "../pack/open.js";
import { recertify as recertifyCore } from "../pack/recertify/recertify.js";
import { serialise } from "../pack/seal.js";
import { sourceFaults } from "../pack/verify/verify.js";
import { readPackFiles } from "../workspace/pack-files.js";
import { type Gathered, gather, refuseMistakes } from "./inputs.js";
import type { Workspace } from "./open.js";
import { type Report, reportOf } from "./report.js";
import { historyOf, sealedFlags, sealedPack } from "./workspace.js";

export interface BuildOptions {
  flags?: SettingsLayer;
  fresh?: boolean | undefined;
  timeoutSeconds?: number | undefined;
}

class OutOfTime extends Error {}

export async function build(
  workspace: Workspace,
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
    const reused = !fresh && hasSameFlags ? stillSound(opened, inputs) : null;
    if (reused) return reportOf(reused, inputs.knowledge, { warnings: inputs.staleFacts });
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

export async function verifyAnew(workspace: Workspace): Promise<Report> {
  const opened = existingPack(workspace);
  if (opened.is === "broken") return reportOf(failed(opened.faults), null);
  const inputs = await gather(workspace, sealedFlags(opened));
  const faults = [
    ...inputs.badFacts,
    ...withReviews(sourceFaults(opened.sealed.pack.core, inputs, historyOf(workspace)), inputs.staleFacts),
  ];
  return reportOf(faults.length > 0 ? failed(faults) : delivered(opened.sealed), inputs.knowledge);
}

export async function recertifyAnew(workspace: Workspace): Promise<Report> {
  const opened = existingPack(workspace);
  const inputs = await gather(workspace, sealedFlags(opened));
  refuseMistakes(inputs.knowledge.mistakes, inputs.flags);
  const unchanged = stillSound(opened, inputs);
  if (unchanged) return reportOf(unchanged, inputs.knowledge, { warnings: inputs.staleFacts });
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

function stillSound(opened: Opened, inputs: Gathered): Outcome | null {
  const holds =
    opened.is === "sound" && inputs.badFacts.length === 0 && sourceFaults(opened.sealed.pack.core, inputs).length === 0;
  return holds ? delivered(opened.sealed) : null;
}

/** A blocked or failed outcome leaves the sealed pack as it was. */
function store(workspace: Workspace, inputs: Gathered, produce: () => Outcome & { changes?: string[] }): Report {
  if (inputs.badFacts.length > 0) return reportOf(failed(inputs.badFacts), inputs.knowledge);
  const { changes = [], ...outcome } = produce();
  const files = outcome.sealed && { pack: serialise(outcome.sealed.pack), prefix: outcome.sealed.prefix };
  const written = files !== null && !isSame(files, readPackFiles(workspace.tree));
  if (files) workspace.store(files);
  return reportOf(outcome, inputs.knowledge, { written, changes, warnings: inputs.staleFacts });
}

function flagsWarning(flags: SettingsLayer): Diagnostic {
  return {
    code: "flags-dropped",
    message: `the previous pack was built with flags that this build lacks: ${JSON.stringify(flags)}`,
    help: "to keep them, build with them again, or put them in the configuration",
  };
}
