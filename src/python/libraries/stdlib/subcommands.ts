import type { Site } from "../../graph/judge.js";
import type { Program } from "../../graph/program.js";
import { makerOf, textArgument } from "../../rules/arguments.js";
import { handed, methodName, type Registrar, receiverOf } from "../../rules/registrar.js";
import { foreignName } from "../../rules/rule.js";

const MOST_CALLS = 12;

/** argparse's idiom for subcommands: `sub = commands.add_parser("x")`, then `sub.set_defaults(run=handler)`. */
export const subcommands: Registrar = {
  id: "argparse-subcommand",
  find(site, program) {
    if (methodName(site) !== "set_defaults") return [];
    const chain = callsLeadingTo(site, program);
    if (!chain.some((each) => foreignName(each, /^argparse\./))) return [];
    const names = chain
      .filter((each) => methodName(each) === "add_parser")
      .map((each) => textArgument(each, 0, "name", program));
    return site.call.keywords
      .flatMap(([, value]) => handed(site, value, program, "commands", names.join(" ")))
      .map((command) => ({ ...command, label: command.label || command.to.scope.name }));
  },
};

/** From the outermost parser down. The resolved name of a nested parser is too long to be kept. */
function callsLeadingTo(site: Site, program: Program): Site[] {
  const chain: Site[] = [];
  for (let at: Site | undefined = site; at && chain.length < MOST_CALLS; at = makerOf(at.file, receiverOf(at), program))
    chain.unshift(at);
  return chain;
}
