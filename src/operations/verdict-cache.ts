/** Remembers that a pack was derived again and held, for as long as every byte that went into that is the same. */
import { isProjectFile } from "../python/files.js";
import { Cache } from "../workspace/cache.js";
import { codeDigest } from "../workspace/own-files.js";
import { stillHolds, type Trace, traced } from "../workspace/trace.js";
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
  const known = recalled(cache, workspace);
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

export function rememberedReport(workspace: Workspace): Report | null {
  return workspace.useCache ? recalled(openVerdicts(workspace), workspace) : null;
}

function recalled(cache: Verdicts, { tree }: Workspace): Report | null {
  const known = cache.get(KEY);
  return known && stillHolds(known.trace, tree, isProjectFile) ? known.report : null;
}

function openVerdicts({ root }: Workspace): Verdicts {
  return Cache.open(root, KEY, codeDigest());
}
