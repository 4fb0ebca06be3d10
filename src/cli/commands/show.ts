import type { Command } from "commander";
import { CannotRun } from "../../contract/diagnostic.js";
import type { Workspace } from "../../operations/project/workspace.js";
import { print, printJson } from "../output/terminal.js";
import { type CommonOptions, checkDepth, depthOption, withCommonOptions, workspaceFor } from "../shared/options.js";
import { currentFor, todayFor } from "../shared/snapshot.js";

interface Options extends CommonOptions {
  depth: number;
  obligations?: boolean;
}

export function addShow(program: Command): void {
  withCommonOptions(program.command("show [unit]"))
    .summary("read the pack, one unit, or the open obligations")
    .description(
      "Print the pack. With a unit (an id, a unique name or path:line), print its source, roles, callers, callees and unknown calls, and why it was or was not selected.",
    )
    .addOption(depthOption())
    .option("--obligations", "list the obligations, and what would close each open one")
    .addHelpText(
      "after",
      "\nExamples:\n  kpack show App.run --depth 2\n  kpack show shop/app.py:35\n  kpack show --obligations",
    )
    .action(async (unit: string | undefined, options: Options, command: Command) => {
      if (unit !== undefined && options.obligations)
        throw new CannotRun({ code: "usage", message: "--obligations is about the whole pack, so it takes no unit" });
      checkDepth(unit, command);
      const workspace = await workspaceFor(command);
      await (unit === undefined ? showPack(workspace, options) : showUnit(unit, workspace, options));
    });
}

async function showPack(workspace: Workspace, { json, obligations }: Options): Promise<void> {
  const [{ obligationsText, prefixText }, { remedyFor }, { configurationFor }, { rememberedReport }] =
    await Promise.all([
      import("../output/pack-text.js"),
      import("../../pack/remedies.js"),
      import("../../workspace/config.js"),
      import("../../operations/certify/verdict-cache.js"),
    ]);
  const { pack, prefix } = (await rememberedReport(workspace))?.sealed ?? (await currentFor(workspace)).sealed;
  if (!obligations) return json ? printJson({ ...pack, text: prefix }) : print(prefixText(prefix));
  const { path, write } = configurationFor(workspace.tree);
  const explained = pack.core.obligations.map((row) => {
    const remedy = remedyFor(row, pack.core);
    return { ...row, remedy: remedy && { ...remedy, configuration: write(remedy.settings) } };
  });
  return json ? printJson({ status: pack.status, obligations: explained }) : print(obligationsText(explained, path));
}

async function showUnit(written: string, workspace: Workspace, { json, depth }: Options): Promise<void> {
  const [{ viewUnit }, { shownUnit }, { unitText }] = await Promise.all([
    import("../../operations/inspect/unit.js"),
    import("../../operations/inspect/shown-unit.js"),
    import("../output/unit-text.js"),
  ]);
  const today = await todayFor(workspace);
  const view = viewUnit(written, today.knowledge, today.inputs.facts);
  const shown = shownUnit(view, depth, today.core.sealed?.pack.core ?? null, today.knowledge);
  return json ? printJson(shown) : print(unitText(shown));
}
