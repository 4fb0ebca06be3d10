import { NOTABLE } from "../../../model/findings.js";
import type { ExprId } from "../../facts/model.js";
import { argumentOf, makerOf, textArgument } from "../../graph/arguments.js";
import type { Program } from "../../graph/program.js";
import { foreignName, type Site } from "../../graph/sites.js";
import { definitionsIn } from "../../link/names.js";
import type { Definition } from "../../link/source-file.js";
import type { Library } from "../../rules/library.js";
import { decorated, decoratorCall, holderOf, mounted, type Registered } from "../../rules/registrar.js";
import type { CodeRule } from "../../rules/rule.js";
import { mayHaveWritingMode } from "../stdlib/may-write.js";
import { exitsProcess } from "../stdlib/processes.js";

const CLICK = String.raw`^(rich_|async)?click\.`;
const STANDALONE = new RegExp(`${CLICK}(command|group)(\\(\\))?$`);
const OPTION = new RegExp(`${CLICK}(option|argument)\\(\\)$`);
const MOST_NESTED = 8;

/** A command's options and arguments, which stand in its decorators. */
const options: CodeRule = {
  id: "click-options",
  role: "config",
  *find({ unit, program }) {
    const [first, ...others] = program.decoratorsOf(unit).filter((site) => foreignName(site, OPTION));
    const weight = others.length > 2 ? NOTABLE : NOTABLE / 2;
    if (first) yield { effect: { kind: "setting", action: "options" }, statements: [first.statement], weight };
  },
};

/** `otherGroups` matches the groups of other libraries that are built on click. */
export function click(otherGroups: string): Library {
  const onGroup = new RegExp(
    `(${CLICK}(core\\.)?Group\\(\\)|${otherGroups})\\.((command|group)(\\(\\))?|add_command)$`,
  );
  return {
    registrars: [{ id: "click-command", assembles: true, find: (site, program) => commandsAt(site, program, onGroup) }],
    rules: [options, exitsProcess(/^click\.exceptions\.Exit$/)],
    mayWrite: (site, program) =>
      foreignName(site, /^click\.File$/) ? mayHaveWritingMode(site, 0, program) : undefined,
  };
}

export function commandName({ name }: Definition): string {
  return name.toLowerCase().replaceAll("_", "-");
}

function commandsAt(site: Site, program: Program, onGroup: RegExp): Registered[] {
  const call = decoratorCall(site, program);
  if (call.name === "add_command") return isOnGroup(site, program, onGroup) ? added(site, program, onGroup) : [];
  if (!makesCommand(site, program, onGroup)) return [];
  const name = nameGiven(site, program);
  const isAlone = foreignName(site, STANDALONE);
  return decorated(site, program, () => ({ kind: "command", name: isAlone ? "" : name })).map((command) => {
    const own = { key: command.to, prefix: `${name} ` };
    // Until `add_command` places it, a command stands under its own name, and nothing leads to it.
    if (isAlone) return { ...command, from: command.to, table: own };
    return { ...command, table: groupAt(call, call.receiver, program), joins: own };
  });
}

function added(site: Site, program: Program, onGroup: RegExp): Registered[] {
  const argument = argumentOf(site, 0, "cmd");
  const inner = groupAt(site, argument, program);
  const maker = makerOf(site.file, argument, program);
  return mounted(site, argument, program).map((mount) => {
    const decorator = program.decoratorsOf(mount.to).find((each) => makesCommand(each, program, onGroup));
    const ownName = maker ? textArgument(maker, 0, "name", program) : decorator && nameGiven(decorator, program);
    const name = textArgument(site, 1, "name", program) ?? ownName;
    return {
      ...mount,
      from: functionAt(site, site.receiver, program) ?? holderOf(site, site.receiver, program) ?? mount.from,
      table: groupAt(site, site.receiver, program),
      joins: inner && name !== undefined ? { ...inner, prefix: `${name} ` } : undefined,
    };
  });
}

function nameGiven(decorator: Site, program: Program): string {
  const call = decoratorCall(decorator, program);
  const given = call === decorator ? undefined : textArgument(call, 0, "name", program);
  return given ?? commandName(decorator.file.definition(decorator.call.decorates));
}

function makesCommand(site: Site, program: Program, onGroup: RegExp, depth = 0): boolean {
  if (!site.isDecorator) return false;
  if (foreignName(site, STANDALONE)) return true;
  return /^(command|group)$/.test(decoratorCall(site, program).name) && isOnGroup(site, program, onGroup, depth);
}

/** A decorator turns a function into a group, so its attributes are the group's. */
function isOnGroup(site: Site, program: Program, onGroup: RegExp, depth = 0): boolean {
  if (foreignName(site, onGroup)) return true;
  const group = functionAt(site, decoratorCall(site, program).receiver, program);
  if (!group || depth > MOST_NESTED) return false;
  return program
    .decoratorsOf(group)
    .some(
      (each) =>
        (foreignName(each, /\.group(\(\))?$/) || decoratorCall(each, program).name === "group") &&
        makesCommand(each, program, onGroup, depth + 1),
    );
}

function groupAt(site: Site, id: ExprId | undefined, program: Program): Registered["table"] {
  const key = functionAt(site, id, program) ?? makerOf(site.file, id, program)?.call;
  return key && { key, prefix: "" };
}

function functionAt({ file }: Site, id: ExprId | undefined, program: Program): Definition | undefined {
  return id === undefined ? undefined : definitionsIn(program.names.resolve(file, id))[0];
}
