/** The files of process managers: Procfile, supervisord, systemd and s6. */

import { posix } from "node:path";
import { groupBy } from "../../contract/collections.js";
import type { Lifetime } from "../../contract/inventory.js";
import { folderOf } from "../../contract/paths.js";
import { inCheckout, inFolder, onHost } from "../../model/runtime-paths.js";
import { type IniEntry, iniValue, parseIni } from "../../workspace/ini.js";
import { isForDevelopment } from "../files/kinds.js";
import { splitWords } from "../shell/words.js";
import { type Declarations, pairsIn, withEnvironment } from "./declarations.js";

export const PROGRAM_SECTION = /^\[(fcgi-)?program:/m;

export function readProcfile(text: string, path: string, declarations: Declarations): void {
  const runtime = inCheckout(folderOf(path));
  for (const [index, line] of text.split("\n").entries()) {
    const [, name, command] = /^([\w-]+):\s*(\S.*)/.exec(line) ?? [];
    if (!name || !command || isForDevelopment(name)) continue;
    const lifetime = /^(release|postdeploy)$/.test(name)
      ? "start-up"
      : /^(console|shell)$/.test(name)
        ? "one-off"
        : "long-running";
    declarations.addShellText(command, { path, line: index + 1 }, { name, lifetime, runtime });
  }
}

export function readSupervisord(text: string, path: string, declarations: Declarations): void {
  for (const [section, entries] of groupBy(parseIni(text, "configparser"), (entry) => entry.section)) {
    const name = /^(?:fcgi-)?program:(.+)/.exec(section)?.[1];
    const command = entries.findLast(({ key }) => key === "command");
    const value = (key: string): string | undefined =>
      lastValue(entries, key)
        ?.replace(/\s[;#].*/, "")
        .replace(/%\((?:ENV_)?(\w+)\)\d*[sd]/g, "$${$1}");
    if (!name || !command) continue;
    const runtime = withEnvironment(
      inFolder(onHost(path), known(value("directory"))),
      pairsIn(value("environment") ?? ""),
    );
    const endsByItself = value("autorestart") === "false" && value("startsecs") === "0";
    const words = splitWords(value("command") ?? "", { path, line: command.line });
    declarations.addCommand(words, { name, lifetime: endsByItself ? "one-off" : "long-running", runtime });
  }
}

export function readSystemd(text: string, path: string, declarations: Declarations): void {
  const entries = parseIni(text, "flat").filter(({ section }) => section === "Service");
  const environment = entries.filter(({ key }) => key === "Environment").flatMap((entry) => pairsIn(iniValue(entry)));
  const runtime = withEnvironment(inFolder(onHost(path), known(lastValue(entries, "WorkingDirectory"))), environment);
  const hasTimer = declarations.files.paths.has(path.replace(/service$/, "timer"));
  const lifetime: Lifetime = hasTimer
    ? "scheduled"
    : lastValue(entries, "Type") === "oneshot"
      ? "one-off"
      : "long-running";
  const name = posix.basename(path).replace(/@?\.service$/, "");
  for (const entry of entries.filter(({ key }) => key === "ExecStartPre" || key === "ExecStart")) {
    const words = splitWords(iniValue(entry).replace(/^[-+!:]+/, ""), { path, line: entry.line });
    const own = entry.key === "ExecStart" ? { name, lifetime } : { name: null, lifetime: "start-up" as const };
    declarations.addCommand(words, { ...own, runtime });
  }
}

/** A service's `run` or `up` file, or a script that runs before all services. */
export function readS6(text: string, path: string, declarations: Declarations): void {
  const { files } = declarations;
  const folder = folderOf(path);
  const isInitScript = folder.endsWith("cont-init.d");
  const isOneshot = isInitScript || path.endsWith("/up") || files.peek(`${folder}/type`)?.trim() === "oneshot";
  const name = posix.basename(isInitScript ? path : folder);
  const lifetime = isOneshot ? "start-up" : "long-running";
  // execline chains its programs across lines, and its `cd` is one of them.
  const isChain = /^#!.*execlineb/.test(text);
  const script = isChain
    ? text
        .replace(/\b(?:foreground|if|background) +\{([^{}]*)\}/g, "$1;")
        .replace(/^\s*(fdmove|importas|export|s6-setuidgid \S+$).*/gm, "")
    : text;
  declarations.addShellText(script, { path, line: 1 }, { name, lifetime, runtime: onHost(path) });
}

function lastValue(entries: readonly IniEntry[], key: string): string | undefined {
  const entry = entries.findLast((each) => each.key === key);
  return entry && iniValue(entry);
}

/** A folder, unless a placeholder stands in it. */
function known(folder: string | undefined): string | undefined {
  return folder === undefined || /[%$]/.test(folder) ? undefined : folder;
}
