import { type ExprId, NONE } from "../../facts/model.js";
import type { Site } from "../../graph/judge.js";
import type { Program } from "../../graph/program.js";
import { definitionsIn } from "../../link/names.js";
import type { Definition } from "../../link/source-file.js";
import { argumentOf, makerOf, textArgument } from "../../rules/arguments.js";
import {
  decorated,
  decoratorCall,
  holderOf,
  methodName,
  mounted,
  type Registrar,
  type Registration,
  receiverOf,
} from "../../rules/registrar.js";
import { foreignName } from "../../rules/rule.js";
import { FLASK_APP } from "../flask/routes.js";

const CLICK = String.raw`^(rich_|async)?click\.`;
const GROUP_OBJECT = String.raw`(${CLICK}(core\.)?Group\(\)|^flask\.cli\.(App|Flask)Group\(\)|${FLASK_APP}cli)\.`;
const ON_GROUP_OBJECT = new RegExp(`${GROUP_OBJECT}((command|group)(\\(\\))?|add_command)$`);
const STANDALONE = new RegExp(`${CLICK}(command|group)(\\(\\))?$`);
const MOST_NESTED = 8;

/** Commands and groups of click, and of the `flask` command, which is built on it. */
export const clickCommands: Registrar = {
  id: "click-command",
  find(site, program) {
    const call = decoratorCall(site, program);
    if (methodName(call) === "add_command") return isOnGroup(site, program) ? added(site, program) : [];
    if (!makesCommand(site, program)) return [];
    return decorated(site, program, "commands").map((command) => {
      const name = nameGiven(site, program);
      const own = { key: command.to, prefix: `${name} ` };
      // Until `add_command` places it, a command stands under its own name, and nothing leads to it.
      if (foreignName(site, STANDALONE)) return { ...command, from: command.to, label: "", table: own };
      return { ...command, label: name, table: groupAt(call, receiverOf(call), program), joins: own };
    });
  },
};

function added(site: Site, program: Program): Registration[] {
  const argument = argumentOf(site, 0, "cmd");
  const inner = groupAt(site, argument, program);
  const maker = makerOf(site.file, argument, program);
  return mounted(site, argument, program).map((mount) => {
    const decorator = decoratorsOf(mount.to, program).find((each) => makesCommand(each, program));
    const ownName = maker ? textArgument(maker, 0, "name", program) : decorator && nameGiven(decorator, program);
    const name = textArgument(site, 1, "name", program) ?? ownName;
    return {
      ...mount,
      from: functionAt(site, receiverOf(site), program) ?? holderOf(site, receiverOf(site), program) ?? mount.from,
      table: groupAt(site, receiverOf(site), program),
      joins: inner && name !== undefined ? { ...inner, prefix: `${name} ` } : undefined,
    };
  });
}

function nameGiven(decorator: Site, program: Program): string {
  const call = decoratorCall(decorator, program);
  const given = call === decorator ? undefined : textArgument(call, 0, "name", program);
  return given ?? decorator.file.definition(decorator.call.decorates).scope.name.toLowerCase().replaceAll("_", "-");
}

function makesCommand(site: Site, program: Program, depth = 0): boolean {
  if (site.call.decorates === NONE) return false;
  if (foreignName(site, STANDALONE)) return true;
  return /^(command|group)$/.test(methodName(decoratorCall(site, program))) && isOnGroup(site, program, depth);
}

/** A decorator turns a function into a group, so its attributes are the group's. */
function isOnGroup(site: Site, program: Program, depth = 0): boolean {
  if (foreignName(site, ON_GROUP_OBJECT)) return true;
  const group = functionAt(site, receiverOf(decoratorCall(site, program)), program);
  if (!group || depth > MOST_NESTED) return false;
  return decoratorsOf(group, program).some(
    (each) =>
      (foreignName(each, /\.group(\(\))?$/) || methodName(decoratorCall(each, program)) === "group") &&
      makesCommand(each, program, depth + 1),
  );
}

function groupAt(site: Site, id: ExprId | undefined, program: Program): Registration["table"] {
  const key = functionAt(site, id, program) ?? makerOf(site.file, id, program)?.call;
  return key && { key, prefix: "" };
}

function functionAt({ file }: Site, id: ExprId | undefined, program: Program): Definition | undefined {
  return id === undefined ? undefined : definitionsIn(program.names.resolve(file, id))[0];
}

function decoratorsOf({ file, scope }: Definition, program: Program): Site[] {
  return scope.decorators.flatMap((index) => program.sitesOfFile(file)[index] ?? []);
}
