/** The environment, the command line and files of settings. */

import { groupBy } from "../../../contract/collections.js";
import type { Effect } from "../../../model/effects.js";
import { MAJOR, MINOR } from "../../../model/findings.js";
import { makerOf, textArgument } from "../../graph/arguments.js";
import type { Program } from "../../graph/program.js";
import { foreignName, type Site } from "../../graph/sites.js";
import type { Definition } from "../../link/source-file.js";
import { handed, type Registrar } from "../../rules/registrar.js";
import { type CallRule, type CodeRule, callRule, perFile } from "../../rules/rule.js";
import { shownText } from "../../text/quote.js";

const VARIABLE = { id: "environment", role: "config", kind: "setting" } as const;
export const SETTINGS_FILE = { id: "settings-file", role: "config", kind: "parse-settings" } as const;
const PARSER = String.raw`^[cC]onfig[pP]arser\.\w+\(\)\.`;

export function readsVariable(names: RegExp): CallRule {
  return callRule(VARIABLE, [{ names, action: "read-variable", target: [0, "key"], weight: MINOR }]);
}

export function parsesCommandLine(names: RegExp): CallRule {
  return callRule({ ...SETTINGS_FILE, id: "command-line" }, [{ names, action: "command-line", weight: MAJOR }]);
}

/** `os.environ["NAME"]`, by the unit that reads it. */
const subscriptsIn = perFile((file, { names }) => {
  const reads = file.facts.expressions
    .filter((expr) => expr.is === "item")
    .filter(
      ({ of, index, isDeleted }) =>
        !isDeleted && /^\w+$/.test(file.literal(index) ?? "") && names.foreignName(file, of) === "os.environ",
    );
  return groupBy(reads, ({ statement }) => file.unitOf(statement));
});

const subscripts: CodeRule = {
  ...VARIABLE,
  *find(code) {
    for (const { statement, index } of subscriptsIn(code.file, code.program).get(code.unit) ?? []) {
      const name = code.file.literal(index);
      // The quotes are shown as they are written.
      const quote = code.text(statement).includes(`['${name}']`) ? "'" : '"';
      const target = quote + shownText(name ?? "") + quote;
      yield { effect: { kind: "setting", action: "read-variable", target }, statements: [statement], weight: MINOR };
    }
  },
};

export const ENVIRONMENT = [
  readsVariable(/^os\.(getenv|environ\.get)$/),
  callRule(VARIABLE, [
    { names: /^os\.environ\.setdefault$/, action: "default-variable", target: [0, "key"], weight: MINOR },
  ]),
  subscripts,
];

/** Formats that are made for settings. JSON is left out: it is data as often. */
export const SETTINGS_FILES = [
  callRule(SETTINGS_FILE, [
    { names: new RegExp(`${PARSER}read(_file|fp|_string)?$`), action: "ini", target: [0, "filenames"], weight: MAJOR },
    { names: /^(tomllib|tomli|toml|tomlkit)\.(loads?|parse)$/, action: "toml", weight: MAJOR },
  ]),
  callRule({ ...SETTINGS_FILE, kind: "setting" }, [
    { names: new RegExp(`${PARSER}(sections|options|items|get\\w*|has_\\w+)$`), action: "look-up", weight: MINOR },
    { names: /^logging\.(basicConfig|config\.(dict|file)Config)$/, action: "logging", weight: MINOR },
  ]),
];

const MOST_CALLS = 12;

/** argparse's idiom for subcommands: `sub = commands.add_parser("x")`, then `sub.set_defaults(run=handler)`. */
export const subcommands: Registrar = {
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
