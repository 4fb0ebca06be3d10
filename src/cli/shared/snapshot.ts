import type { Snapshot } from "../../operations/project/snapshot.js";
import type { Workspace } from "../../operations/project/workspace.js";
import { printDiagnostics } from "../output/diagnostics.js";

const NOTICES = {
  stale: "The committed pack is stale, so this is what `kpack recertify` would seal.",
  broken: "The committed pack is damaged, so this is what `kpack recertify` would seal.",
  absent: "There is no pack yet, so this is what `kpack build` would seal.",
};

/** Says why the snapshot's core is not the committed one. Null if it is, or if there is no core. */
export function noticeOf({ core: { sealed, origin } }: Snapshot): string | null {
  return sealed && origin !== "sealed" ? NOTICES[origin] : null;
}

/** Reads the project, and prints a warning if its core is not the committed one. */
export async function snapshotFor(workspace: Workspace): Promise<Snapshot> {
  const { readSnapshot } = await import("../../operations/project/snapshot.js");
  const snapshot = await readSnapshot(workspace);
  const notice = noticeOf(snapshot);
  const warnings = notice ? [{ code: snapshot.core.origin, message: notice }] : [];
  printDiagnostics("warning", [...warnings, ...snapshot.warnings]);
  return snapshot;
}
