/** Keeps what the deployment files declare, so that an edit of the source loads none of their parsers. */

import { digestOf } from "../../contract/digest.js";
import type { Deployment } from "../../model/deployment.js";
import { ByteCache } from "../../workspace/cache.js";
import { codeDigest } from "../../workspace/own-files.js";
import { editsSince, type Trace, traced } from "../../workspace/trace.js";
import { interestIn } from "./source-paths.js";
import type { Workspace } from "./workspace.js";

export async function loadDeployment(
  { root, tree, useCache }: Workspace,
  listed: readonly string[],
): Promise<Deployment> {
  const cache = useCache ? ByteCache.open(root, "deployment", codeDigest()) : undefined;
  const key = digestOf(listed.join("\n"));
  const cached = cache?.getJson<{ trace: Trace; deployment: Deployment }>(key);
  // The check reads each file through the tree again, so a trace or a watcher around this run notes them all.
  if (cached && editsSince(cached.trace, tree, interestIn)) return cached.deployment;
  const { readDeployment } = await import("../../deployment/read.js");
  const { tree: watched, trace } = traced(tree);
  const deployment = readDeployment(watched, listed);
  cache?.setJson(key, { trace, deployment });
  cache?.save();
  return deployment;
}
