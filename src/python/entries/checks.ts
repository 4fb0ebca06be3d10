/** The commands that test, lint or type-check a Python project. */

import { posix } from "node:path";
import { maskLiteral, visible } from "../../contract/masking.js";
import { folderOf } from "../../contract/paths.js";
import { type Check, type Invocation, programName } from "../../model/deployment.js";
import { COMPUTED } from "../../model/effects.js";
import { lastName } from "../link/names.js";
import type { SourceFile } from "../link/source-file.js";
import type { Manifest } from "../manifests/manifest.js";
import { pythonCommand } from "./command-line.js";

/** Each pattern is tested against the tool's name and its arguments. */
const TOOLS: readonly [command: RegExp, name: Check["name"]][] = [
  [/^(py\.?test|unittest|nosetests|nose2|trial|behave|run_?tests?\.py|tests?(\.\w+)+)( |$)/, "test"],
  [/^(manage\.py|django(-admin)?|setup\.py|hatch) test( |$)/, "test"],
  [/^(mypy|(based)?pyright|pytype|pyre|(ty|pyrefly) check)( |$)/, "type-check"],
  [/^(flake8|pylint|pycodestyle|pyflakes|pydocstyle|bandit|codespell|(pre[-_]commit|prek) run)( |$)/, "lint"],
  [/^ruff( (?!format|clean|version)|$)(?!.*--fix( |$))/, "lint"],
  // A formatter checks only when it is told not to write.
  [/^(black|isort|yapf|ruff format) (.* )?(--check(-only)?|--diff|-c)( |$)/, "lint"],
  [/^(tox|nox) (.* )?(-[es] ?|--session[ =])\S*(typ(e|ing)|mypy|pyright)/, "type-check"],
  [/^(tox|nox) (.* )?(-[es] ?|--session[ =])\S*(lint|style|flake|pre-commit)/, "lint"],
  [/^(tox|nox)( (run|r|-p|-v+|--parallel))*($| (-[es] ?|--session[ =])(py|test|unit))/, "test"],
];

export function findChecks(
  jobs: readonly Invocation[],
  files: readonly SourceFile[],
  manifests: readonly Manifest[],
): Check[] {
  const written = [...jobs, ...files.filter(({ path }) => posix.basename(path) === "noxfile.py").flatMap(noxCommands)];
  const found = written.flatMap(({ words, command, place }) => {
    const line = toolLine(words);
    const name = / (--version|--help|-V)( |$)/.test(line) ? undefined : kindOf(line);
    return name ? [{ name, command, place, line }] : [];
  });
  const isRun = (tool: string): boolean => found.some(({ line }) => line.split(" ")[0] === tool.split(" ")[0]);
  const configured = manifests.flatMap(({ path, tools = [] }) =>
    tools.flatMap(({ command, line }) => {
      const name = isRun(command) ? undefined : kindOf(command);
      return name ? [{ name, command: inFolderOf(path, command), place: { path, line } }] : [];
    }),
  );
  return [...found.map(({ name, command, place }) => ({ name, command, place })), ...configured];
}

function kindOf(line: string): Check["name"] | undefined {
  return TOOLS.find(([pattern]) => pattern.test(line))?.[1];
}

function toolLine(words: readonly string[]): string {
  const { name, args } = pythonCommand(words);
  return [programName(name).replace(/@.*/, ""), ...args].join(" ");
}

function inFolderOf(path: string, command: string): string {
  return path.includes("/") ? `cd ${visible(folderOf(path))} && ${command}` : command;
}

function noxCommands(file: SourceFile): Omit<Invocation, "runtime">[] {
  return file.facts.calls.flatMap((call) => {
    const given = call.args
      .slice(0, call.spreadAt < 0 ? undefined : call.spreadAt)
      .map((id) => file.literal(id) ?? COMPUTED);
    if (lastName(file, call.callee) !== "run" || given.length === 0) return [];
    const words = call.spreadAt < 0 ? given : [...given, COMPUTED];
    const masked = words.map((word, index) => maskLiteral(word, `["${words[index - 1]}", `));
    const command = visible(maskLiteral(masked.map((word) => (word.includes(" ") ? `'${word}'` : word)).join(" ")));
    return [
      { words, command: inFolderOf(file.path, command), place: { path: file.path, line: file.lineAt(call.start) } },
    ];
  });
}
