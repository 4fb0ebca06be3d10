import { NONE } from "../../facts/model.js";
import { argumentOf, textArgument } from "../../rules/arguments.js";
import {
  decorated,
  decoratorCall,
  handed,
  mounted,
  type Registrar,
  receiverOf,
  tableOf,
} from "../../rules/registrar.js";
import { foreignName } from "../../rules/rule.js";

const APP = String.raw`^typer\.(main\.)?Typer\(\)\.`;
const COMMAND = new RegExp(`${APP}command\\(\\)$`);
const CALLBACK = new RegExp(`${APP}callback\\(\\)$`);
const ADD_TYPER = new RegExp(`${APP}add_typer$`);

export const typerCommands: Registrar = {
  id: "typer-command",
  find(site, program) {
    const call = decoratorCall(site, program);
    if (foreignName(site, CALLBACK)) return decorated(site, program, "hook", "runs before each command");
    if (foreignName(site, COMMAND) || foreignName(site, /^typer\.run$/)) {
      const given = call === site ? undefined : textArgument(call, 0, "name", program);
      return handed(site, site.call.args[0], program, "commands", "").map((command) => ({
        ...command,
        label: given ?? command.to.scope.name.toLowerCase().replaceAll("_", "-"),
        table: tableOf(call, receiverOf(call), program, ""),
      }));
    }
    if (!foreignName(site, ADD_TYPER)) return [];
    const argument = argumentOf(site, 0, "typer_instance");
    const inner = tableOf(site, argument, program, "name");
    const joins = inner && {
      ...inner,
      prefix: `${textArgument(site, NONE, "name", program) ?? inner.prefix} `.trimStart(),
    };
    const table = tableOf(site, receiverOf(site), program, "");
    return mounted(site, argument, program).map((mount) => ({ ...mount, table, joins }));
  },
};
