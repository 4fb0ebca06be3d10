import type { Command } from "commander";
import type { Report } from "../../operations/certify/report.js";
import type { Workspace } from "../../operations/project/workspace.js";
import type { GateOptions } from "../shared/gate.js";
import { requireOption, withCommonOptions, workspaceFor } from "../shared/options.js";

interface Options extends GateOptions {
  staged?: boolean;
}

interface Done {
  report: Report;
  /** What to say if a new pack was written. */
  news: string;
}

export function addRecertify(program: Command): void {
  withCommonOptions(program.command("recertify"))
    .summary("bring the sealed pack up to date, changing as little as possible")
    .description(
      "Prove the sealed selection against today's source, replace what is gone, and say what changed. Also mends a pack with merge conflicts.",
    )
    .option("--staged", "read git's index and stage the result; unstaged edits are left alone")
    .addOption(requireOption())
    .action(async (options: Options, command: Command) => {
      const workspace = await workspaceFor(command);
      const { conclude } = await import("../shared/gate.js");
      const { report, news } = await (options.staged ? inIndex : inWorkTree)(workspace);
      const outcome = !report.sealed ? "the pack was left as it was" : report.written ? news : "the pack is up to date";
      process.exitCode = conclude(report, options, outcome);
    });
}

async function inWorkTree(workspace: Workspace): Promise<Done> {
  const { recertify } = await import("../../operations/certify/verdict-cache.js");
  return { report: await recertify(workspace), news: "recertified the pack" };
}

async function inIndex(workspace: Workspace): Promise<Done> {
  const { openStaged, recertifyStaged } = await import("../../operations/staged/staged.js");
  const { awaitsStaging, ...report } = await recertifyStaged(openStaged(workspace));
  return { report, news: awaitsStaging ? "recertified the pack; `git add` it" : "recertified the pack, and staged it" };
}
