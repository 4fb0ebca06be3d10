import { join, resolve } from "node:path";
import { digestOf } from "../../contract/digest.js";
import { gitLine, repositoryTop, requireRepository } from "../../workspace/git.js";
import { userFolder } from "../../workspace/system.js";

/** The folder of a root's ledger. Linked work trees share it, since a call made in one is paid for in all. */
export function stateFolder(root: string): string {
  if (repositoryTop(root) === null) return join(userFolder("state"), "kpack-state", nameFor(root));
  // Falling back to the user's folder when git fails would hide the calls that are already recorded.
  const { top, prefix } = requireRepository(root, "the ledger of this project");
  const common = gitLine(top, ["rev-parse", "--git-common-dir"]);
  return join(resolve(top, common), "kpack-state", nameFor(prefix));
}

function nameFor(path: string): string {
  return digestOf(path).slice(-16);
}
