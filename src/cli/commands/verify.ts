import { type Command, Option } from "commander";
import { CannotRun } from "../../contract/diagnostic.js";
import type { Report } from "../../operations/certify/report.js";
import type { Workspace } from "../../operations/project/workspace.js";
import { findRepository } from "../../workspace/git.js";
import { annotationsOf, workflowCommandOf } from "../output/annotations.js";
import { sarifOf } from "../output/sarif.js";
import { print, printJson } from "../output/terminal.js";
import type { GateOptions } from "../shared/gate.js";
import { requireOption, withCommonOptions, workspaceFor } from "../shared/options.js";

const FORMATS = ["text", "json", "github", "sarif"] as const;
type Format = (typeof FORMATS)[number];

interface Options extends GateOptions {
  staged?: boolean;
  format?: Format;
}

export function addVerify(program: Command): void {
  withCommonOptions(program.command("verify"))
    .summary("check the sealed pack against today's source")
    .description(
      "Derive every row of the sealed pack from today's source again. Exit 1 if any differs. Writes nothing in the work tree.",
    )
    .option("--staged", "take the source, the configuration, the facts and the pack from git's index")
    .addOption(new Option("--format <format>", "how to print the result (default: text)").choices(FORMATS))
    .addOption(requireOption())
    .action(async (options: Options, command: Command) => {
      const format = formatOf(options);
      const workspace = await workspaceFor(command);
      try {
        const report = await verifyIn(workspace, options);
        process.exitCode = await printReport(report, format, workspace, options);
      } catch (error) {
        if (format === "github" && error instanceof CannotRun)
          for (const annotation of annotationsOf("error", [error.diagnostic], prefixOf(workspace)))
            print(workflowCommandOf(annotation));
        throw error;
      }
    });
}

function formatOf({ json, format = json ? "json" : "text" }: Options): Format {
  if (!json || format === "json") return format;
  const message = `--json means --format json, so it cannot go with --format ${format}`;
  throw new CannotRun({ code: "usage", message });
}

async function verifyIn(workspace: Workspace, { staged }: Options): Promise<Report> {
  if (!staged) return (await import("../../operations/certify/commands.js")).verify(workspace);
  const { openStaged, verifyStaged } = await import("../../operations/staged/staged.js");
  return verifyStaged(openStaged(workspace));
}

/** Returns the exit code. */
async function printReport(report: Report, format: Format, workspace: Workspace, options: Options): Promise<number> {
  const { conclude, exitCodeOf, withRequirement } = await import("../shared/gate.js");
  if (format === "github" || format === "sarif") {
    const gated = withRequirement(report, options);
    const prefix = prefixOf(workspace);
    const annotations = [
      ...annotationsOf("error", gated.diagnostics, prefix),
      ...annotationsOf("warning", gated.warnings, prefix),
    ];
    if (format === "sarif") {
      printJson(sarifOf(annotations));
      return exitCodeOf(gated);
    }
    for (const annotation of annotations) print(workflowCommandOf(annotation));
  }
  const outcome = report.sealed
    ? `the pack is true of ${options.staged ? "the staged" : "today's"} source`
    : `the ${options.staged ? "staged " : ""}pack does not verify`;
  return conclude(report, { ...options, json: format === "json" }, outcome);
}

function prefixOf({ root }: Workspace): string {
  return findRepository(root)?.prefix ?? "";
}
