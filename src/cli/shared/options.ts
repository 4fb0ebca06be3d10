/** Flags that several commands share. */

import { type Command, InvalidArgumentError, Option } from "commander";
import { CannotRun } from "../../contract/diagnostic.js";
import { LEAST_BUDGET, MESSAGE_LIMIT } from "../../contract/message.js";
import type { Workspace } from "../../operations/project/workspace.js";
import { showProgress } from "../output/terminal.js";
import { parseCount } from "./parsers.js";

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
