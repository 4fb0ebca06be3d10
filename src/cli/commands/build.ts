import { relative } from "node:path";
import type { Command } from "commander";
import { PREFIX_PATH } from "../../contract/paths.js";
import {
  type Budget,
  DEFAULT_BUDGET,
  type Declaration,
  type Pin,
  type SettingsLayer,
} from "../../contract/settings.js";
import type { GateOptions } from "../shared/gate.js";
import {
  each,
  parseCount,
  parseDeclaration,
  parsePin,
  parseSeconds,
  parseText,
  requireOption,
  withCommonOptions,
  workspaceFor,
} from "../shared/options.js";

interface Options extends GateOptions, Partial<Budget> {
  fresh?: boolean;
  entry?: string[];
  exclude?: string[];
  pin?: Pin[];
  declare?: Declaration[];
  timeout?: number;
}

export function addBuild(program: Command): void {
  withCommonOptions(program.command("build"))
    .summary("analyse the project and seal a pack in .kpack")
    .description(
      "Analyse the project and seal a pack in .kpack. A pack that still verifies under the same settings is kept.",
    )
    .option("--fresh", "select anew even if the sealed pack still verifies")
    .addOption(requireOption())
    .optionsGroup("Settings (sealed in the pack; the first four may be repeated):")
    .option("--entry <name>", "a primary entry: a script's name, a file or a unit", each(parseText))
    .option("--exclude <pattern>", "paths to leave out, written as in .gitignore", each(parseText))
    .option("--pin <unit[=role]>", "a unit that the pack must hold, and the role it must prove", each(parsePin))
    .option("--declare <'unit call -> targets'>", "what an unknown call reaches", each(parseDeclaration))
    .option("--core-bytes <n>", `the size of core.md (default: ${DEFAULT_BUDGET.coreBytes})`, parseCount)
    .option(
      "--body-bytes <n>",
      `the size of the selected bodies together (default: ${DEFAULT_BUDGET.bodyBytes})`,
      parseCount,
    )
    .option(
      "--search-states <n>",
      `the cap on the search for evidence (default: ${DEFAULT_BUDGET.searchStates})`,
      parseCount,
    )
    .optionsGroup("Options:")
    .option("--timeout <seconds>", "give up, blocked, after this long", parseSeconds)
    .addHelpText(
      "after",
      "\nA unit is written as path/to/file.py::Class.method.\n\nExamples:\n  kpack build\n  kpack build --entry shop/app.py::serve --pin shop/store.py::Store.save=persistence",
    )
    .action(async (options: Options, command: Command) => {
      const workspace = await workspaceFor(command);
      const [{ build }, { conclude }] = await Promise.all([
        import("../../operations/certify/verdict-cache.js"),
        import("../shared/gate.js"),
      ]);
      const report = await build(workspace, {
        flags: flagsOf(options),
        fresh: options.fresh,
        timeoutSeconds: options.timeout,
      });
      const path = relative(".", `${workspace.root}/${PREFIX_PATH}`);
      const outcome = !report.sealed
        ? "no pack was written"
        : report.written
          ? `sealed a pack; read ${path}`
          : `the pack is up to date; read ${path}`;
      process.exitCode = conclude(report, options, outcome);
    });
}

/** Only those that were given, since a flag overrides the configuration. */
function flagsOf({ entry, exclude, pin, declare, coreBytes, bodyBytes, searchStates }: Options): SettingsLayer {
  const budget = {
    ...(coreBytes && { coreBytes }),
    ...(bodyBytes && { bodyBytes }),
    ...(searchStates && { searchStates }),
  };
  return {
    ...(entry && { entries: entry }),
    ...(exclude && { exclude }),
    ...(pin && { pins: pin }),
    ...(declare && { declarations: declare }),
    ...(Object.keys(budget).length > 0 && { budget }),
  };
}
