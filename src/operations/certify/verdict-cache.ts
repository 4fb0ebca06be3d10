/** Remembers that a pack was derived again and held, for as long as all that went into that is the same. */

import { isSame } from "../../contract/digest.js";
import { PACK_PATH, PREFIX_PATH } from "../../contract/paths.js";
import { interestIn } from "../../python/files.js";
import { Cache } from "../../workspace/cache.js";
import { codeDigest } from "../../workspace/own-files.js";
import type { PackTexts } from "../../workspace/pack-files.js";
import { editsSince, type Trace, traced, withTexts } from "../../workspace/trace.js";
import type { Workspace } from "../project/workspace.js";
import type { BuildOptions, Certifying } from "./from-source.js";
import type { Report } from "./report.js";

type Verdicts = Cache<{ trace: Trace; report: Report }>;

const KEY = "verdict";

export async function build(workspace: Workspace, options?: BuildOptions): Promise<Report> {
  return (await import("./from-source.js")).buildAnew(remembering(workspace), options);
}

export async function verify(workspace: Workspace): Promise<Report> {
  return (await rememberedReport(workspace)) ?? (await import("./from-source.js")).verifyAnew(remembering(workspace));
}

export async function recertify(workspace: Workspace): Promise<Report> {
  return (
    (await rememberedReport(workspace)) ?? (await import("./from-source.js")).recertifyAnew(remembering(workspace))
  );
}

function remembering(workspace: Workspace): Certifying {
  if (!workspace.useCache) return workspace;
  const { tree, trace } = traced(workspace.tree);
  const remember = (report: Report, files?: PackTexts): void => {
    const texts = new Map(
      files && [
        [PACK_PATH, files.pack],
        [PREFIX_PATH, files.prefix],
      ],
    );
    const cache = openVerdicts(workspace);
    cache.set(KEY, { trace: withTexts(trace, texts), report });
    cache.save();
  };
  return { ...workspace, tree, remember };
}

export async function rememberedReport(workspace: Workspace): Promise<Report | null> {
  return workspace.useCache ? recalled(openVerdicts(workspace), workspace) : null;
}

async function recalled(cache: Verdicts, workspace: Workspace): Promise<Report | null> {
  const { trace, report } = cache.get(KEY) ?? {};
  if (!trace || !report?.sealed || !report.certificate) return null;
  const edited = editsSince(trace, workspace.tree, interestIn, new Set(report.unconsulted));
  if (!edited || edited.length === 0) return edited && report;

  // Only files such as tests were edited. They must still be read, since one may now be skipped.
  const { readSources } = await import("../project/load.js");
  const { snapshot, skipped } = await readSources(workspace, report.sealed.pack.core.policy.settings);
  const { certificate } = report;
  return isSame(skipped, certificate.skipped) ? { ...report, certificate: { ...certificate, snapshot } } : null;
}

function openVerdicts({ root }: Workspace): Verdicts {
  return Cache.open(root, KEY, codeDigest());
}
