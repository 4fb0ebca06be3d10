import type { Effect } from "../../../model/effects.js";
import { makerOf, textArgument } from "../../graph/arguments.js";
import type { Program } from "../../graph/program.js";
import { foreignName, type Site } from "../../graph/sites.js";
import type { Definition } from "../../link/source-file.js";
import type { Library } from "../../rules/library.js";
import type { Registrar } from "../../rules/registrar.js";
import { handed } from "../../rules/registrar.js";

const MOST_CALLS = 12;

/** argparse's idiom for subcommands: `sub = commands.add_parser("x")`, then `sub.set_defaults(run=handler)`. */
const subcommands: Registrar = {
  id: "argparse-subcommand",
  assembles: true,
  find(site, program) {
    if (site.name !== "set_defaults") return [];
    const chain = callsLeadingTo(site, program);
    if (!chain.some((each) => foreignName(each, /^argparse\./))) return [];
    const names = chain
      .filter((each) => each.name === "add_parser")
      .map((each) => textArgument(each, 0, "name", program));
    const command = (to: Definition): Effect => ({ kind: "command", name: names.join(" ") || to.name });
    return site.call.keywords.flatMap(([, value]) => handed(site, value, program, command));
  },
};

/** From the outermost parser down. The resolved name of a nested parser is too long to be kept. */
function callsLeadingTo(site: Site, program: Program): Site[] {
  const chain: Site[] = [];
  for (let at: Site | undefined = site; at && chain.length < MOST_CALLS; at = makerOf(at.file, at.receiver, program))
    chain.unshift(at);
  return chain;
}

export const argparse: Library = { registrars: [subcommands] };
