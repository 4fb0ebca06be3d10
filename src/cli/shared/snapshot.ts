import { currentPack, noticeOf } from "../../operations/project/current.js";
import type { Today } from "../../operations/project/snapshot.js";
import type { Workspace } from "../../operations/project/workspace.js";
import type { Sealed } from "../../pack/seal.js";
import { printDiagnostics } from "../output/diagnostics.js";

/** The project as it is now, with a warning if its core is not the committed one. */
export async function todayFor(workspace: Workspace): Promise<Today> {
  const today = await (await import("../../operations/project/snapshot.js")).readToday(workspace);
  const notice = noticeOf(today);
  printDiagnostics("warning", [...(notice ? [{ code: today.core.origin, message: notice }] : []), ...today.warnings]);
  return today;
}

/** The same, for a command that cannot do without a core. */
export async function currentFor(
  workspace: Workspace,
): Promise<{ today: Today; sealed: Sealed; notice: string | null }> {
  const today = await todayFor(workspace);
  return { today, sealed: currentPack(today), notice: noticeOf(today) };
}
