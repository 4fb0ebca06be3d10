import type { Command } from "commander";
import type { Way } from "../../analysis/impact.js";
import { visible } from "../../contract/masking.js";
import type { ImpactReport } from "../../operations/inspect/impact.js";
import { shortIds } from "../../pack/render/common/markdown.js";
import { printDiagnostics } from "../output/diagnostics.js";
import { outColours as colours, counted, firstFew, print, printJson } from "../output/terminal.js";
import { type CommonOptions, withCommonOptions, workspaceFor } from "../shared/options.js";

const MOST_SHOWN = 20;

export function addImpact(program: Command): void {
  withCommonOptions(program.command("impact [revision]"))
    .summary("what a change reaches: entries, facts and tests")
    .description(
      "List the units that changed since a commit (default: what is uncommitted), and the entries, facts and tests that reach them.",
    )
    .addHelpText("after", '\nExamples:\n  kpack impact\n  kpack impact "$(git merge-base origin/main HEAD)"')
    .action(async (revision: string | undefined, options: CommonOptions, command: Command) => {
      const { impactSince } = await import("../../operations/inspect/impact.js");
      const report = await impactSince(await workspaceFor(command), revision);
      printDiagnostics("warning", report.warnings);
      if (options.json) printJson(report);
      else print(impactText(report, visible(revision ?? "the last commit")));
    });
}

function impactText({ changed, entries, facts, tests }: ImpactReport, since: string): string {
  if (changed.length === 0) return `no unit has changed since ${since}`;
  const capped = (lines: string[]): string[] =>
    firstFew(lines, MOST_SHOWN, (count) => `… and ${count} more; --json lists them all`).map((line) => `  ${line}`);
  const chain = ({ path }: Way): string => visible(shortIds(path).join(" -> "));
  const factLine = (way: ImpactReport["facts"][number]): string =>
    `fact    "${visible(way.text)}" ${way.path.length === 1 ? colours.red("is about the changed") : "by"} ${chain(way)}`;
  const changedLine = ({ unit, change, inCore }: ImpactReport["changed"][number]): string =>
    `${change.padEnd(8)}${visible(unit)}${inCore ? colours.dim(" (in the pack)") : ""}`;
  const section = (trust: Way["trust"], title: string): string[] => {
    const isHere = (way: Way): boolean => way.trust === trust;
    const lines = [
      ...capped(entries.filter(isHere).map((way) => `entry   ${visible(way.name)}: ${chain(way)}`)),
      ...capped(facts.filter(isHere).map(factLine)),
      ...capped(tests.filter(isHere).map((way) => `test    ${chain(way)}`)),
    ];
    return ["", colours.bold(title), ...(lines.length > 0 ? lines : ["  no entry, fact or test"])];
  };
  return [
    colours.bold(`${counted(changed.length, "unit")} changed since ${since}`),
    ...capped(changed.map(changedLine)),
    ...section("proven", "Reached by proven calls from"),
    ...section("possible", "Possibly reached, through a call that is not proved, from"),
  ].join("\n");
}
