import type { Effect } from "../../../model/effects.js";
import { NONE } from "../../facts/model.js";
import { argumentOf, textArgument } from "../../graph/arguments.js";
import { foreignName } from "../../graph/sites.js";
import type { Definition } from "../../link/source-file.js";
import type { Library } from "../../rules/library.js";
import { decorated, decoratorCall, handed, hook, mounted, type Registrar, tableOf } from "../../rules/registrar.js";
import { commandName } from "../click/index.js";
import { exitsProcess } from "../stdlib/processes.js";

const APP = String.raw`^typer\.(main\.)?Typer\(\)\.`;
const COMMAND = new RegExp(`${APP}command\\(\\)$`);
const CALLBACK = new RegExp(`${APP}callback\\(\\)$`);
const ADD_TYPER = new RegExp(`${APP}add_typer$`);

const commands: Registrar = {
  id: "typer-command",
  assembles: true,
  find(site, program) {
    const call = decoratorCall(site, program);
    if (foreignName(site, CALLBACK)) return decorated(site, program, hook("before-command"));
    if (foreignName(site, COMMAND) || foreignName(site, /^typer\.run$/)) {
      const given = call === site ? undefined : textArgument(call, 0, "name", program);
      const table = tableOf(call, call.receiver, program);
      const command = (to: Definition): Effect => ({ kind: "command", name: given ?? commandName(to) });
      return handed(site, site.call.args[0], program, command).map((each) => ({ ...each, table }));
    }
    if (!foreignName(site, ADD_TYPER)) return [];
    const argument = argumentOf(site, 0, "typer_instance");
    const inner = tableOf(site, argument, program, "name");
    const joins = inner && {
      ...inner,
      prefix: `${textArgument(site, NONE, "name", program) ?? inner.prefix} `.trimStart(),
    };
    const table = tableOf(site, site.receiver, program);
    return mounted(site, argument, program).map((mount) => ({ ...mount, table, joins }));
  },
};

export const typer: Library = { registrars: [commands], rules: [exitsProcess(/^typer\.Exit$/)] };
