/** uWSGI's options, from its command line and its INI files: the application, and the commands that it runs beside it. */

import type { Lifetime, Place } from "../../contract/inventory.js";
import { folderOf } from "../../contract/paths.js";
import { type DeclaredProcess, UNKNOWN_PART } from "../../model/deployment.js";
import { inFolder } from "../../model/runtime-paths.js";
import { iniValue, parseIni } from "../../workspace/ini.js";
import type { DeploymentFiles } from "../files/deployment-files.js";

interface Option {
  key: string;
  value: string;
  place: Place;
}

interface Uwsgi {
  /** Its words have the options that name the application, wherever they are written. */
  server: DeclaredProcess;
  attached: { text: string; place: Place; lifetime: Lifetime }[];
  paths: string[];
}

const APPLICATION_KEYS = /^(module|w|wsgi|wsgi-file|file|callable|mount|pythonpath|python-path|pp)$/;
/** The option, and where its value holds the command. */
const COMMANDS: readonly [key: RegExp, command: RegExp, lifetime: Lifetime][] = [
  [/^attach-(control-)?daemon$/, /^(.+)/, "long-running"],
  [/^smart-attach-daemon2?$/, /^\S+\s+(.+)/, "long-running"],
  [/^attach-daemon2$/, /(?:^|,)(?:cmd|command|exec)=([^,]+)/, "long-running"],
  [/^hook-(asap|(pre|post|in)-(jail|app)|as-(root|user)|master-start)$/, /^(?:safe)?exec:(.+)/, "start-up"],
  [/^exec-(asap|(pre|post|in)-(jail|app)|as-(root|user))$/, /^(.+)/, "start-up"],
  [/^(unique-)?cron$/, /^(?:-?\d+\s+){5}(.+)/, "scheduled"],
  [/^cron2$/, /^(?:\w+=\S+\s+)?(.+)/, "scheduled"],
];

export function readUwsgiCommand(process: DeclaredProcess, files: DeploymentFiles): Uwsgi {
  const { words, place } = process;
  const given = words.slice(1).flatMap((word, index): Option[] => {
    const [, key, attached] = /^--?([\w-]+)(?:=(.*))?$/s.exec(word) ?? [];
    if (key) return [{ key, value: attached ?? words[index + 2] ?? "", place }];
    return word.endsWith(".ini") && words[index] !== "--ini" ? [{ key: "ini", value: word, place }] : [];
  });
  const inis = given.flatMap(({ key, value }) => {
    const [written = "", section = "uwsgi"] = value.split(":");
    const path = key === "ini" ? files.paths.find(written, process.runtime) : undefined;
    return path ? [{ path, section }] : [];
  });
  const written = inis.flatMap(
    ({ path, section }) => files.readPlain(path, (text) => optionsIn(text, path, section)) ?? [],
  );
  const options = [...given, ...written];
  const filledIn = (value: string): string =>
    value
      .replace(/%\(([\w-]+)\)/g, (_, name: string) => options.find(({ key }) => key === name)?.value ?? UNKNOWN_PART)
      .replace(/%d/g, `${UNKNOWN_PART}/`)
      .replace(/[$%]\(\w*\)|%\w/g, UNKNOWN_PART);
  const folder = options.findLast(({ key }) => key === "chdir")?.value;
  const { runtime } = process;
  const home = runtime.mounts.length === 0 && inis[0] ? folderOf(inis[0].path) : runtime.home;
  const application = options.filter(({ key }) => APPLICATION_KEYS.test(key));
  const server: DeclaredProcess = {
    ...process,
    words: ["uwsgi", ...application.flatMap(({ key, value }) => [`--${key}`, filledIn(value)])],
    runtime: inFolder({ ...runtime, home }, folder && filledIn(folder)),
  };
  // A value from the command line has its variables filled in, so it cannot be shown.
  const attached = [...given.filter(({ value }) => process.command.includes(value)), ...written].flatMap((option) =>
    COMMANDS.flatMap(([key, command, lifetime]) => {
      const text = key.test(option.key) ? command.exec(option.value)?.[1] : undefined;
      return text ? [{ text: text.replace(/%\([\w-]+\)/g, "…"), place: option.place, lifetime }] : [];
    }),
  );
  return { server, attached, paths: inis.map(({ path }) => path) };
}

/** The line that names the application, if the text has one. */
export function applicationLine(text: string): number | undefined {
  return optionsIn(text, "", "uwsgi").find(({ key }) => /^(module|wsgi|wsgi-file|file|mount)$/.test(key))?.place.line;
}

function optionsIn(text: string, path: string, section: string): Option[] {
  return parseIni(text, "flat")
    .filter((entry) => entry.section === section)
    .map((entry) => ({ key: entry.key, value: iniValue(entry), place: { path, line: entry.line } }));
}
