/** Remembers that a pack was derived again and held, for as long as all that went into that is the same. */

import { isSame } from "../contract/digest.js";
import { isProjectFile } from "../python/files.js";
import { Cache } from "../workspace/cache.js";
import { codeDigest } from "../workspace/own-files.js";
import { editsSince, type Trace, traced } from "../workspace/trace.js";
import type { Workspace } from "./open.js";
import type { Report } from "./report.js";

type Verdicts = Cache<{ trace: Trace; report: Report }>;

const KEY = "verdict";

export function verify(workspace: Workspace): Promise<Report> {
  return remembered(workspace, async (traced) => (await import("./certify.js")).verifyAnew(traced));
}

export function recertify(workspace: Workspace): Promise<Report> {
  return remembered(workspace, async (traced) => (await import("./certify.js")).recertifyAnew(traced));
}

/**
 * `check` must write nothing when the pack holds. A pack that was just sealed is not remembered, so that the first
 * verify after a build is a real one.
 */
async function remembered(workspace: Workspace, check: (workspace: Workspace) => Promise<Report>): Promise<Report> {
  if (!workspace.useCache) return check(workspace);
  const cache = openVerdicts(workspace);
  const known = await recalled(cache, workspace);
  if (known) return known;

  const { tree, trace } = traced(workspace.tree);
  const report = await check({ ...workspace, tree });
  // A stale fact is a warning to recertify and a failure to verify, so such a report cannot serve both.
  const holds =
    report.sealed &&
    !report.written &&
    report.changes.length === 0 &&
    report.warnings.every(({ code }) => code !== "stale-fact");
  if (holds) {
    cache.set(KEY, { trace, report });
    cache.save();
  }
  return report;
}

export async function rememberedReport(workspace: Workspace): Promise<Report | null> {
  return workspace.useCache ? recalled(openVerdicts(workspace), workspace) : null;
}

async function recalled(cache: Verdicts, workspace: Workspace): Promise<Report | null> {
  const { trace, report } = cache.get(KEY) ?? {};
  if (!trace || !report?.sealed || !report.certificate) return null;
  const edited = editsSince(trace, workspace.tree, isProjectFile, new Set(report.unconsulted));
  if (!edited || edited.length === 0) return edited && report;

  // Only files such as tests were edited. They must still be read, since one may now be skipped.
  const { readSources } = await import("./workspace.js");
  const { snapshot, skipped } = await readSources(workspace, report.sealed.pack.core.policy.settings);
  const { certificate } = report;
  return isSame(skipped, certificate.skipped) ? { ...report, certificate: { ...certificate, snapshot } } : null;
}

function openVerdicts({ root }: Workspace): Verdicts {
  return Cache.open(root, KEY, codeDigest());
}
