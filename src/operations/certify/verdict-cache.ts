/** Caches the verdict that a pack verifies, for as long as every file that the run read is the same. */

import { isSame } from "../../contract/digest.js";
import { ByteCache } from "../../workspace/cache.js";
import { codeDigest } from "../../workspace/own-files.js";
import { type PackTexts, textsByPath } from "../../workspace/pack-files.js";
import { editsSince, type Trace, traced, withTexts } from "../../workspace/trace.js";
import { interestIn } from "../project/source-paths.js";
import type { Workspace } from "../project/workspace.js";
import type { Report } from "./report.js";

export interface CachingWorkspace extends Workspace {
  /** Stores what `verify` would report for all that has been read. `files`, if given, replace the pack as read. */
  cacheVerdict?(verdict: Report, files?: PackTexts): void;
}

const KEY = "verdict";

export function caching(workspace: Workspace): CachingWorkspace {
  if (!workspace.useCache) return workspace;
  const { tree, trace } = traced(workspace.tree);
  const cacheVerdict = (report: Report, files?: PackTexts): void => {
    const cache = openVerdicts(workspace);
    cache.setJson(KEY, { trace: files ? withTexts(trace, textsByPath(files)) : trace, report });
    cache.save();
  };
  return { ...workspace, tree, cacheVerdict };
}

export async function cachedReport(workspace: Workspace): Promise<Report | null> {
  if (!workspace.useCache) return null;
  const { trace, report } = openVerdicts(workspace).getJson<{ trace: Trace; report: Report }>(KEY) ?? {};
  if (!trace || !report?.sealed || !report.certificate) return null;
  const edited = editsSince(trace, workspace.tree, interestIn, new Set(report.unconsulted));
  if (!edited || edited.length === 0) return edited && report;

  // Only files such as tests were edited. They must still be read, since one may now be skipped.
  const { readProject } = await import("../project/load.js");
  const { snapshot, skipped } = await readProject(workspace, report.sealed.pack.core.policy.settings);
  const { certificate } = report;
  return isSame(skipped, certificate.skipped) ? { ...report, certificate: { ...certificate, snapshot } } : null;
}

function openVerdicts({ root }: Workspace): ByteCache {
  return ByteCache.open(root, KEY, codeDigest());
}
