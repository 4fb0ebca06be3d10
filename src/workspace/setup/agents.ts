/** Points coding agents at the pack, from the instructions that they already read. */
import { realpathSync } from "node:fs";
import { join } from "node:path";
import { PREFIX_PATH } from "../../contract/paths.js";
import { appended, blockOf, withBlockReplaced } from "./marked-block.js";
import { type Change, planWrite, readUserFile } from "./user-file.js";

const AGENTS = "AGENTS.md";
const CLAUDE = "CLAUDE.md";

const POINTER = blockOf(
  "<!-- kpack:start -->",
  `## How this program runs

Read \`${PREFIX_PATH}\` before exploring the code. It says how the program starts, what it assembles, where it
keeps state and how it fails, with the source that proves each point. Do not edit it: after changing code,
run \`kpack recertify\`. \`kpack verify\` tells whether it is still true.`,
  "<!-- kpack:end -->",
);

/** The pointer goes in each file that exists, unless one includes the other. With neither, in a new AGENTS.md. */
export function planAgents(root: string): Change[] {
  const [agents, claude] = [readUserFile(root, AGENTS), readUserFile(root, CLAUDE)];
  const plan = (path: string, text: string): Change =>
    planWrite(root, path, withBlockReplaced(path, text, POINTER) ?? appended(text, POINTER.lines));
  if (claude === null) {
    const note = agents === null ? `for Claude Code, put the line @${AGENTS} in ${CLAUDE}` : undefined;
    return [{ ...plan(AGENTS, agents ?? ""), note }];
  }
  if (agents === null) return [plan(CLAUDE, claude)];
  const isOneFile = realpathSync.native(join(root, AGENTS)) === realpathSync.native(join(root, CLAUDE));
  const isBridged = isOneFile || (/(?:^|\s)@(?:\.\/)?AGENTS\.md\b/.test(claude) && !claude.includes(POINTER.start));
  return [plan(AGENTS, agents), ...(isBridged ? [] : [plan(CLAUDE, claude)])];
}
