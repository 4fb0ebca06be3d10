import { homedir } from "node:os";
import { isAbsolute, join, resolve } from "node:path";
import { digestOf } from "../../contract/digest.js";
import { gitOutput, repositoryTop, requireRepository } from "../../workspace/git.js";

/** One for each root. Linked work trees share it, since a call made in one is paid for in all. */
export function stateFolder(root: string): string {
  if (repositoryTop(root) === null) return join(userStateFolder(), "kpack-state", nameFor(root));
  // Falling back to the user's folder when git fails would hide the calls that are already recorded.
  const { top, prefix } = requireRepository(root, "the ledger of this project");
  const common = gitOutput(top, ["rev-parse", "--git-common-dir"]).toString().replace(/\n$/, "");
  return join(resolve(top, common), "kpack-state", nameFor(prefix));
}

function nameFor(path: string): string {
  return digestOf(path).slice(-16);
}

function userStateFolder(): string {
  const { XDG_STATE_HOME, LOCALAPPDATA } = process.env;
  if (XDG_STATE_HOME && isAbsolute(XDG_STATE_HOME)) return XDG_STATE_HOME;
  if (process.platform === "win32" && LOCALAPPDATA) return LOCALAPPDATA;
  return join(homedir(), process.platform === "darwin" ? "Library/Application Support" : ".local/state");
}
