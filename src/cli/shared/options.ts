/** Flags that several commands share, and the parsers of flag values. */
import { type Command, InvalidArgumentError, Option } from "commander";
import { CannotRun } from "../../contract/diagnostic.js";
import { LEAST_BUDGET, MESSAGE_LIMIT } from "../../contract/message.js";
import type { Declaration, Pin } from "../../contract/settings.js";
import { ROLES } from "../../contract/vocabulary.js";
import type { Workspace } from "../../operations/project/workspace.js";
import { showProgress } from "../output/terminal.js";

export const EXIT = { done: 0, gateFailed: 1, cannotRun: 2 } as const;

export interface CommonOptions {
  json?: boolean;
  cache?: boolean;
}

export function withCommonOptions(command: Command): Command {
  return command.addOption(jsonOption()).addOption(cacheOption());
}

export function jsonOption(): Option {
  return new Option("--json", "print one JSON document");
}

export function cacheOption(): Option {
  return new Option("--no-cache", "neither read nor write the cache");
}

export function depthOption(): Option {
  return new Option("--depth <n>", "how many calls to follow from the unit").argParser(parseCount).default(1);
}

/** Without a unit, --depth would be ignored in silence. */
export function checkDepth(unit: string | undefined, command: Command): void {
  if (unit === undefined && command.getOptionValueSource("depth") === "cli")
    throw new CannotRun({ code: "usage", message: "--depth needs a unit to start from" });
}

export function requireOption(): Option {
  return new Option("--require <status>", "the least status that passes")
    .choices(["partial", "complete"])
    .default("partial");
}

export function budgetOption(): Option {
  return new Option("--budget <bytes>", "the most that one message may take, for hosts with small limits")
    .argParser((text) => {
      const bytes = /^\d+$/.test(text) ? Number(text) : 0;
      if (bytes >= LEAST_BUDGET && bytes <= MESSAGE_LIMIT) return bytes;
      throw new InvalidArgumentError(`It must be a whole number from ${LEAST_BUDGET} to ${MESSAGE_LIMIT}.`);
    })
    .default(MESSAGE_LIMIT);
}

export function directoryOf(command: Command): string {
  return command.optsWithGlobals<{ directory: string }>().directory;
}

/** The workspace's code is loaded only here, so that help and usage errors come at once. */
export async function workspaceFor(command: Command): Promise<Workspace> {
  const { directory, cache = true } = command.optsWithGlobals<CommonOptions & { directory: string }>();
  const { openWorkspace } = await import("../../operations/project/workspace.js");
  return openWorkspace(directory, { useCache: cache, progress: showProgress });
}

/** The parser of a flag that may be repeated. */
export function each<T>(parse: (text: string) => T): (text: string, earlier: T[] | undefined) => T[] {
  return (text, earlier = []) => [...earlier, parse(text)];
}

export function parseText(text: string): string {
  if (text.trim() === "") throw new InvalidArgumentError("It must not be empty.");
  return text;
}

export function parseCount(text: string): number {
  if (!/^[1-9]\d{0,14}$/.test(text)) throw new InvalidArgumentError("It must be a whole number above 0.");
  return Number(text);
}

export function parseSeconds(text: string): number {
  if (!(Number(text) > 0)) throw new InvalidArgumentError("It must be a number of seconds above 0.");
  return Number(text);
}

export function parsePin(text: string): Pin {
  const [, unit = text, name] = /^(.+)=([^=/]*)$/.exec(parseText(text)) ?? [];
  const role = ROLES.find((known) => known === name) ?? null;
  if (name !== undefined && !role) throw new InvalidArgumentError(`The role must be one of: ${ROLES.join(", ")}.`);
  return { unit, role };
}

export function parseDeclaration(text: string): Declaration {
  const [, from, call, targets] = /^\s*(.+?::\S+)\s+(\S.*?)\s*->\s*(\S.*)$/.exec(text) ?? [];
  if (!from || !call || !targets)
    throw new InvalidArgumentError("Write it as 'shop/app.py::App.loop HANDLERS[kind] -> shop/pay.py::charge'.");
  return { from, call, to: targets.split(",").map((target) => parseText(target).trim()) };
}
