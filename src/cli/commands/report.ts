import { resolve } from "node:path";
import type { Command } from "commander";
import { visible } from "../../contract/masking.js";
import { currentFor } from "../current.js";
import { type CommonOptions, parseText, withCommonOptions, workspaceFor } from "../options.js";
import { print, printJson } from "../terminal.js";

export function addReport(program: Command): void {
  withCommonOptions(program.command("report"))
    .summary("draw the pack as one HTML page")
    .description(
      "Write one HTML page that works offline: the program from its entries, the evidence of each block, and the obligations.",
    )
    .requiredOption("--out <file>", "where to write it; - for stdout", parseText)
    .action(async ({ out, json }: CommonOptions & { out: string }, command: Command) => {
      const [{ pageOf }, { readAsset }, { writeOutput }] = await Promise.all([
        import("../../report/page/page.js"),
        import("../../workspace/assets.js"),
        import("../../workspace/output.js"),
      ]);
      const { today, sealed, notice } = await currentFor(await workspaceFor(command));
      const page = pageOf(
        sealed,
        today.knowledge,
        { script: readAsset("report.js"), style: readAsset("report.css") },
        notice,
      );
      if (out === "-") return void process.stdout.write(page);
      writeOutput(resolve(command.optsWithGlobals<{ directory: string }>().directory, out), page, "<!doctype html");
      if (json) printJson({ path: out, bytes: Buffer.byteLength(page), status: sealed.pack.status });
      else print(`wrote ${visible(out)}; open it in a browser`);
    });
}
