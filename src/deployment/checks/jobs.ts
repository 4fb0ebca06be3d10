/** The commands of CI files and task runners, through the scripts that they call. */

import { pushAll } from "../../contract/collections.js";
import { CannotRun } from "../../contract/diagnostic.js";
import type { Place } from "../../contract/inventory.js";
import { folderOf } from "../../contract/paths.js";
import type { Invocation, Runtime } from "../../model/deployment.js";
import { inCheckout, inFolder, mountedAt } from "../../model/runtime-paths.js";
import { parseIni } from "../../workspace/ini.js";
import { lineOfField, parseToml } from "../../workspace/toml.js";
import { type DeploymentFiles, Unreadable } from "../files/deployment-files.js";
import { parseYaml, type YamlValue } from "../files/yaml.js";
import { commandText } from "../shell/command-text.js";
import { CommandFollower } from "../shell/follow.js";
import { literalWord } from "../shell/words.js";

const SCRIPT_KEYS = /^(run|script|command|bash)$/;
const DATA_KEYS = /^(env|environment|variables|with|services|defaults|on)$/;
/** The tables of pyproject.toml and tox.toml that hold commands. */
const TASK_TABLES =
  /^(tool\.(poe\.tasks|pdm\.scripts|taskipy\.tasks|rye\.scripts|pixi\.tasks|hatch\.envs\.[^.]+\.scripts)\.[^.]+(\.(cmd|shell|sequence|composite|chain))?|(tool\.tox\.)?(env_run_base|env\..+)\.commands)$/;

export class Jobs {
  readonly all: Invocation[] = [];
  private readonly follower: CommandFollower;

  constructor(files: DeploymentFiles) {
    this.follower = new CommandFollower(files, "checks");
  }

  readCi(text: string, path: string): void {
    const visit = (value: YamlValue, outerFolder: string | undefined): void => {
      const folder =
        value.at("working-directory").text ?? value.at("defaults", "run", "working-directory").text ?? outerFolder;
      if (/^(pwsh|powershell|cmd|python)/.test(value.at("shell").text ?? "")) return;
      for (const item of value.items) visit(item, folder);
      for (const [key, inner] of value.entries) {
        const lines = SCRIPT_KEYS.test(key) ? [inner, ...inner.items].filter((each) => each.text !== undefined) : [];
        let runtime = inFolder(inCheckout(""), folder?.includes("$") ? undefined : folder);
        for (const { text: script = "", line } of lines) {
          this.add(script, { path, line }, runtime);
          // The items of one list run in one shell.
          runtime = inFolder(runtime, /^cd ([\w./-]+)$/.exec(script)?.[1]);
        }
        if (lines.length === 0 && !DATA_KEYS.test(key)) visit(inner, folder);
      }
    };
    for (const document of parseYaml(text)) visit(document, undefined);
  }

  readTox(text: string, path: string): void {
    const commands = parseIni(text, "configparser").filter(
      ({ section, key }) => section.startsWith("testenv") && key === "commands",
    );
    for (const { text: command, line } of commands.flatMap(({ values }) => values))
      this.add(
        withoutPlaceholders(command.replace(/^[\w!{},.-]+: +/, "").replace(/^[-!] */, "")),
        { path, line },
        beside(path),
      );
  }

  readTaskTables(text: string, path: string): void {
    const visit = (value: unknown, keys: string[]): void => {
      const holdsCommands = TASK_TABLES.test(keys.join("."));
      if (holdsCommands && (typeof value === "string" || Array.isArray(value))) {
        const place = { path, line: lineOfField(text, keys) ?? 1 };
        for (const command of [value].flat()) {
          const words = [command].flat().filter((each) => typeof each === "string");
          const line = Array.isArray(command) ? words.map((word) => literalWord(word, place).written.text) : words;
          this.add(withoutPlaceholders(line.join(" ")), place, beside(path));
        }
      } else if (typeof value === "object" && value !== null && keys.length < 7)
        for (const [key, inner] of Object.entries(value)) visit(inner, [...keys, key]);
    };
    try {
      visit(parseToml(text, path), []);
    } catch (error) {
      throw error instanceof CannotRun ? new Unreadable("it is not valid TOML") : error;
    }
  }

  readMakefile(text: string, path: string): void {
    const variables: Record<string, string> = {};
    const filledIn = (value: string): string =>
      value.replace(/\$[({](\w+)[)}]/g, (whole, name: string) => variables[name] ?? whole).slice(0, 500);
    let [target, line] = ["", 1];
    for (const written of text.split(/(?<!\\)\n/)) {
      const [, name, value = ""] = /^(?:export +)?(\w+)\s*[:?]{0,2}=\s*(.*)/s.exec(written) ?? [];
      if (name) variables[name] = filledIn(value);
      else if (!written.startsWith("\t"))
        target =
          /^(\w[\w./-]*)[^=:]*:(?!=)/.exec(written)?.[1] ??
          (/^\S.*:/.test(written) && !written.startsWith("#") ? "" : target);
      else if (target !== "") {
        const recipe = written
          .replace(/^[\t @+-]+/, "")
          .replace(/\$\((\w+)\)/g, "$${$1}")
          .replaceAll("$$", "$");
        const place = { path, line };
        // Only make can fill in its variables, so a reader is told to run that.
        const byMake = commandText(["make", target].map((word) => literalWord(word, place)));
        this.add(recipe, place, { ...beside(path), variables: { ...variables } }, byMake);
      }
      line += written.split("\n").length;
    }
  }

  private add(script: string, place: Place, start: Runtime, ifComputed?: string): void {
    try {
      const found = this.follower.shellText(script, place, start).map(({ words, command, place: at, runtime }) => {
        const isComputed = ifComputed !== undefined && at.path === place.path && command.includes("$");
        const [folder = ""] = mountedAt(".", isComputed ? start : runtime);
        const prefix = folder === "" ? "" : `${commandText(["cd", folder].map((word) => literalWord(word, at)))} && `;
        return {
          words,
          command: prefix + (isComputed ? ifComputed : command),
          place: at,
          runtime: { ...runtime, variables: {} },
        };
      });
      pushAll(this.all, found);
    } catch (error) {
      // A step may be written for another shell, which is no fault of the file.
      if (!(error instanceof Unreadable)) throw error;
    }
  }
}

function beside(path: string): Runtime {
  return inFolder(inCheckout(""), folderOf(path));
}

/** The substitutions of tox and Hatch, as they are when no argument is given. */
function withoutPlaceholders(command: string): string {
  return command
    .replace(/\{(env_?python|base_?python)\}/g, "python")
    .replace(/\{(env_?bin_?dir|tox_?ini_?dir|tox_root|root)\}(\/|\{\/\})/g, "")
    .replace(/\{(tox_?ini_?dir|tox_root|root)\}/g, ".")
    .replace(/\{(?:pos)?args(?::([^{}]*))?\}/g, "$1")
    .replace(/\{env:(\w+)[^{}]*\}/g, "$${$1}");
}
