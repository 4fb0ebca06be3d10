import type { Command } from "commander";
import type { Report } from "../../operations/certify/report.js";
import type { Workspace } from "../../operations/project/workspace.js";
import type { GateOptions } from "../shared/gate.js";
import { requireOption, withCommonOptions, workspaceFor } from "../shared/options.js";

interface Options extends GateOptions {
  staged?: boolean;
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
      const { awaitsStaging, ...report } = await recertifyIn(workspace, options);
      const staging = awaitsStaging ? "; `git add` it" : options.staged ? ", and staged it" : "";
      const done = report.written ? `recertified the pack${staging}` : "the pack is up to date";
      process.exitCode = conclude(report, options, report.sealed ? done : "the pack was left as it was");
    });
}

async function recertifyIn(workspace: Workspace, { staged }: Options): Promise<Report & { awaitsStaging?: boolean }> {
  if (!staged) return (await import("../../operations/certify/commands.js")).recertify(workspace);
  const { openStaged, recertifyStaged } = await import("../../operations/staged/staged.js");
  return recertifyStaged(openStaged(workspace));
}
