import type { Command } from "commander";
import { visible } from "../../contract/masking.js";
import type { FactRow } from "../../contract/pack.js";
import type { FactChange, ListedFact } from "../../operations/facts/facts.js";
import { printDiagnostics } from "../output/diagnostics.js";
import { outColours as colours, print, printJson, printLines } from "../output/terminal.js";
import { type CommonOptions, EXIT, jsonOption, withCommonOptions, workspaceFor } from "../shared/options.js";
import { each, parseText } from "../shared/parsers.js";

type Options = CommonOptions & { unit?: string[] };

const NEXT = "run `kpack recertify` to seal this";
const operations = () => import("../../operations/facts/facts.js");

export function addFact(program: Command): void {
  const fact = program.command("fact").summary("pin statements of your own to the code that they are about");

  withCommonOptions(fact.command("add <text>"))
    .description("store a statement word for word; it goes stale when one of its units changes")
    .requiredOption(
      "--unit <id>",
      "a unit that it is about: path/to/file.py::Class.method, a unique name, or path:line (repeatable)",
      each(parseText),
    )
    .addHelpText("after", '\nExample:\n  kpack fact add "never call close() twice" --unit shop/store.py::Store.close')
    .action(async (text: string, options: Options, command: Command) => {
      const { addFact } = await operations();
      const change = await addFact(await workspaceFor(command), text, options.unit ?? [], "person");
      const known = "is already stored; if it is stale and still holds, confirm it";
      printChange(change, options, change.changed ? `added; ${NEXT}` : known);
    });

  withCommonOptions(fact.command("list"))
    .description("show each fact, and whether it is sealed, pending or stale")
    .action(async (options: Options, command: Command) => {
      const { facts, faults } = await (await operations()).listFacts(await workspaceFor(command));
      if (options.json) printJson({ facts, diagnostics: faults });
      else print(facts.map(factText).join("\n") || "no facts; add one with `kpack fact add`");
      printDiagnostics("failed", faults);
      if (faults.length > 0) process.exitCode = EXIT.gateFailed;
    });

  withCommonOptions(fact.command("confirm <id>"))
    .description("record that a fact still holds for today's code")
    .option("--unit <id>", "a unit that it is now about, in place of the old ones (repeatable)", each(parseText))
    .action(async (id: string, options: Options, command: Command) => {
      const change = await (await operations()).confirmFact(await workspaceFor(command), id, options.unit);
      printChange(change, options, change.changed ? `confirmed; ${NEXT}` : "is not stale");
    });

  fact
    .command("remove <id>")
    .description("delete a fact")
    .addOption(jsonOption())
    .action(async (id: string, options: Options, command: Command) => {
      printChange((await operations()).removeFact(await workspaceFor(command), id), options, `removed; ${NEXT}`);
    });
}

function printChange(change: FactChange, { json }: Options, outcome: string): void {
  if (json) printJson(change);
  else printLines([`${visible(change.fact.id)} ${outcome}`, ...statement(change.fact)]);
}

function factText(fact: ListedFact): string {
  const paint = { sealed: colours.green, pending: colours.yellow, stale: colours.red }[fact.state];
  return [
    `${visible(fact.id)} ${paint(fact.state)}, by ${fact.author === "agent" ? "an" : "a"} ${fact.author}`,
    ...statement(fact, fact.staleUnits),
  ].join("\n");
}

function statement({ text, evidence }: FactRow, stale: readonly string[] = []): string[] {
  const units = evidence.map(
    ({ unit }) => `  about ${visible(unit)}${stale.includes(unit) ? colours.red(" (changed or gone)") : ""}`,
  );
  return [...text.split(/\r?\n/).map((line) => `  > ${visible(line)}`), ...units];
}
