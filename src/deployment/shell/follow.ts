/** Follows a command through wrappers, `sh -c` and the repository's shell scripts, to the programs that it starts. */

import { getOrCreate, pushAll } from "../../contract/collections.js";
import type { Place } from "../../contract/inventory.js";
import { type Invocation, programName, type Runtime, UNKNOWN_PART } from "../../model/deployment.js";
import { inFolder, mountedAt } from "../../model/runtime-paths.js";
import { type DeploymentFiles, Unreadable } from "../files/deployment-files.js";
import { type Branch, caseBranches, judgeTest } from "./branches.js";
import { commandText, isSecretName } from "./command-text.js";
import { parseScript, type Statement } from "./script.js";
import type { Token } from "./tokens.js";
import { type Bindings, evaluate, expand, type Word, withoutQuotes } from "./words.js";
import { UTILITIES, unwrap } from "./wrappers.js";

export interface Started extends Invocation {
  /** `last` replaces the shell. `before` has to end before another starts, and `beside` runs in the background. */
  order: "last" | "open" | "before" | "beside";
  /** The value for which a script's branch runs it, where the file does not say which branch is taken. */
  branch: string | null;
}

/** One shell's state. It changes as a script is read. */
interface Shell extends Bindings, Runtime {
  path: string;
  functions: Map<string, { path: string; body: Statement[] }>;
  hasEnded: boolean;
}

const SHELLS = /^(ba|da|a|z|k)?sh$/;
const SHELL_SHEBANG = /^#!.*\b((ba|da|a|z|k)?sh|bashio|execlineb)\b/;
const PROGRAM_FOLDERS = ["/usr/local/bin", "/usr/local/sbin", "/usr/bin", "/bin"];
const MOST_CALL_DEPTH = 12;
const MOST_COMMANDS = 5000;
const MOST_WORDS = 500;

export class CommandFollower {
  private readonly scripts = new Map<string, Statement[] | undefined>();
  private readonly underWay: unknown[] = [];
  private commands = 0;

  constructor(
    private readonly files: DeploymentFiles,
    private readonly purpose: "production" | "checks",
  ) {}

  /** With `takesMore`, whoever starts it may add arguments, as to an image that has no `CMD`. */
  command(words: readonly Word[], runtime: Runtime, takesMore = false): Started[] {
    const shell = newShell(runtime, words[0]?.written.place.path ?? "", null);
    return this.fromTop(() => this.start(words, shell, takesMore));
  }

  shellText(text: string, { path, line }: Place, runtime: Runtime): Started[] {
    return this.fromTop(() => this.run(parseScript(text, line), newShell(runtime, path, null)));
  }

  private fromTop(follow: () => Started[]): Started[] {
    this.commands = this.underWay.length = 0;
    return follow().filter(({ words }) => programName(words[0] ?? "") !== "");
  }

  private run(statements: readonly Statement[], shell: Shell): Started[] {
    const parts: { started: Started[]; isCertain: boolean }[] = [];
    for (const statement of statements) {
      if (shell.hasEnded) break;
      const started = this.runOne(statement, shell);
      const isBeside = "inBackground" in statement && statement.inBackground;
      if (isBeside) for (const each of started) if (each.order !== "before") each.order = "beside";
      if (started.length > 0) parts.push({ started, isCertain: started.some(({ branch }) => branch === null) });
    }
    // Branches for different values are alternatives, unless something follows that runs for all of them.
    const lastCertain = parts.findLastIndex(({ isCertain }) => isCertain);
    for (const [index, { started }] of parts.slice(0, -1).entries())
      for (const each of started)
        if (each.order === "open" && (each.branch === null || index < lastCertain)) each.order = "before";
    return parts.flatMap(({ started }) => started);
  }

  private runOne(statement: Statement, shell: Shell): Started[] {
    if (++this.commands > MOST_COMMANDS) throw new Unreadable(`it leads to more than ${MOST_COMMANDS} commands`);
    switch (statement.is) {
      case "function":
        shell.functions.set(statement.name, { path: shell.path, body: statement.body });
        return [];
      case "group":
        return this.run(statement.body, statement.inBackground ? { ...shell } : shell);
      case "subshell":
        return this.run(statement.body, { ...shell }).map(asChild);
      case "optional":
        return this.choose([{ isTaken: undefined, label: null, isForDevelopment: false, body: statement.body }], shell);
      case "case":
        return this.choose(caseBranches(statement, shell), shell);
      case "if": {
        const tests = statement.branches.flatMap(({ test }) => this.run(test, { ...shell }));
        const branches = statement.branches.map(({ test, body }) => ({ ...judgeTest(test, shell), body }));
        return [...tests.map((each): Started => ({ ...each, order: "before" })), ...this.choose(branches, shell)];
      }
      case "command": {
        const started = this.simpleCommand(statement.tokens, shell);
        if (statement.isConditional || statement.inBackground) shell.hasEnded = false;
        return started;
      }
    }
  }

  /** Runs each branch that may be taken. Afterwards, the shell knows only what all of them agree on. */
  private choose(branches: readonly Branch[], shell: Shell): Started[] {
    const taken = branches.findIndex(({ isTaken }) => isTaken);
    const possible = branches
      .slice(0, taken < 0 ? undefined : taken + 1)
      .filter((each) => each.isTaken !== false && !(each.isForDevelopment && this.purpose === "production"));
    const outcomes = taken < 0 ? [{ ...shell }] : [];
    const started: Started[] = [];
    for (const { body, label, isTaken } of possible) {
      const inner = { ...shell };
      const own = this.run(body, inner);
      for (const each of own) each.branch ??= isTaken ? null : label;
      if (inner.hasEnded) for (const each of own) if (each.order === "open") each.order = "last";
      pushAll(started, own);
      outcomes.push(inner);
    }
    const [first, ...others] = outcomes.filter(({ hasEnded }) => !hasEnded);
    if (!first) shell.hasEnded = true;
    else {
      const agreed = Object.entries(first.variables).filter(([name, value]) =>
        others.every(({ variables }) => variables[name] === value),
      );
      shell.variables = Object.fromEntries(agreed);
      shell.certain = first.certain;
      shell.folder = others.every(({ folder }) => folder === first.folder) ? first.folder : null;
      // `set -- program "$@"` under a test of `$1` is there for other arguments than the declared ones.
      shell.parameters = first.parameters;
    }
    return started;
  }

  private simpleCommand(tokens: readonly Token[], shell: Shell): Started[] {
    const declares = /^(export|declare|local|readonly|typeset)$/.test(tokens[0]?.text ?? "");
    if (declares || tokens.every(({ text }) => /^\w+\+?=/.test(text))) {
      for (const { text } of tokens) assign(text, shell);
      return [];
    }
    const words = tokens.flatMap((token) => expand(token, shell.path, shell)).slice(0, MOST_WORDS);
    const [program = "", first] = words.map(({ value }) => value);
    const called = shell.functions.get(program);
    if (called) return this.inline(called.path, called.body, shell, words.slice(1));
    if (program === "cd" || program === "pushd") shell.folder = inFolder(shell, first ?? "~").folder;
    else if (program === "popd") shell.folder = null;
    else if (program === "shift") shell.parameters = shell.parameters?.slice(Number(first ?? 1)) ?? null;
    else if (program === "set") shell.parameters = first === "--" ? words.slice(2) : shell.parameters;
    else if (program === "exit") shell.hasEnded = true;
    else if (program === "source" || program === ".") {
      // A sourced file of variables is an `.env` file by another name.
      const path = first && !/env[^/]*$/i.test(first) ? this.files.paths.find(first, shell) : undefined;
      return path ? this.inline(path, this.scriptAt(path) ?? [], shell, shell.parameters) : [];
    } else return this.start(words, shell, false);
    return [];
  }

  /** Runs a function or a sourced file in the same shell. */
  private inline(path: string, body: Statement[], shell: Shell, parameters: Bindings["parameters"]): Started[] {
    const outer = { path: shell.path, parameters: shell.parameters };
    const started = this.enter(body, Object.assign(shell, { path, parameters }));
    Object.assign(shell, outer);
    return started;
  }

  private enter(body: Statement[], shell: Shell): Started[] {
    if (this.underWay.includes(body) || this.underWay.length >= MOST_CALL_DEPTH) return [];
    this.underWay.push(body);
    const started = this.run(body, shell);
    this.underWay.pop();
    return started;
  }

  private start(command: readonly Word[], shell: Shell, takesMore: boolean): Started[] {
    const { words, shown, variables, folder, replacesShell } = unwrap(command);
    const [program] = words;
    if (!program) return [];
    shell.hasEnded ||= replacesShell;
    const { mounts, home } = shell;
    const known = Object.entries({ ...shell.variables, ...variables }).filter(([name]) => !isSecretName(name));
    const runtime = inFolder({ folder: shell.folder, mounts, home, variables: Object.fromEntries(known) }, folder);
    const inner = this.followShell(words, runtime, takesMore);
    if (!inner && UTILITIES.has(programName(program.value))) return [];
    // An image's entry point and a service's command stand in two files, and the second tells them apart.
    const { path } = (words.at(-1) ?? program).written.place;
    const { place } = (words.find(({ written }) => written.place.path === path) ?? program).written;
    const values = words.map(({ value }) => value);
    const started = inner?.map(asChild) ?? [
      { words: values, command: commandText(shown), place, runtime, order: "open", branch: null },
    ];
    return started.map((each) => (replacesShell && each.order === "open" ? { ...each, order: "last" } : each));
  }

  /** What a shell or a shell script starts. Undefined for any other program. */
  private followShell(words: readonly Word[], runtime: Runtime, takesMore: boolean): Started[] | undefined {
    const name = programName(words[0]?.value ?? "");
    const isShell = SHELLS.test(name);
    const inlineAt = isShell || name === "su" ? words.findIndex(({ value }) => /^-[a-z]*c$/.test(value)) : -1;
    const isOperand = ({ value }: Word, index: number): boolean =>
      index > 0 && !/^[-+]/.test(value) && !/^-[a-z]*o$/.test(words[index - 1]?.value ?? "");
    const scriptAt = isShell ? words.findIndex(isOperand) : 0;
    const inline =
      inlineAt > 0 && (!isShell || inlineAt < scriptAt) ? words[isShell ? scriptAt : inlineAt + 1] : undefined;
    if (inline) {
      const { text, place } = inline.written;
      // The outer shell's variables stay as they are written, so that their values reach no row.
      const script = withoutQuotes(text);
      return this.enter(parseScript(script, place.line), newShell(runtime, place.path, words.slice(scriptAt + 2)));
    }
    const path = this.findScript(words[scriptAt]?.value ?? "", runtime, isShell);
    if (path === undefined) return isShell && scriptAt < 0 ? [] : undefined;
    const parameters = words.slice(scriptAt + 1);
    const shell = newShell(runtime, path, takesMore && parameters.length === 0 ? null : parameters);
    return this.enter(this.scriptAt(path) ?? [], shell);
  }

  private findScript(written: string, runtime: Runtime, isGivenToShell: boolean): string | undefined {
    const { files } = this;
    const isBare = !written.includes("/") && !isGivenToShell;
    const installed = isBare ? PROGRAM_FOLDERS.flatMap((folder) => mountedAt(`${folder}/${written}`, runtime)) : [];
    const path =
      installed.find((each) => files.paths.has(each)) ??
      (isBare && !written.endsWith(".sh") ? undefined : files.paths.find(written, runtime));
    if (path === undefined || /\.(?!(ba)?sh$)[^./]+$/.test(path)) return undefined;
    const text = files.peek(path) ?? "";
    return isGivenToShell || SHELL_SHEBANG.test(text.slice(0, 200)) || (path.endsWith("sh") && !text.startsWith("#!"))
      ? path
      : undefined;
  }

  private scriptAt(path: string): Statement[] | undefined {
    return getOrCreate(this.scripts, path, () => this.files.read(path, parseScript));
  }
}

function newShell(runtime: Runtime, path: string, parameters: Bindings["parameters"]): Shell {
  return { ...runtime, path, parameters, certain: new Set(), functions: new Map(), hasEnded: false };
}

/** What replaces a child shell does not end its parent. */
function asChild(started: Started): Started {
  return started.order === "last" ? { ...started, order: "open" } : started;
}

function assign(text: string, shell: Shell): void {
  const [, name, adds, written = ""] = /^([A-Za-z_]\w*)(\+?)=(.*)$/s.exec(text) ?? [];
  if (!name) return;
  const items = /^\(.*\)$/s.test(written) ? written.slice(1, -1).trim().replace(/\s+/g, " ") : undefined;
  const { value, isCertain } = evaluate(items ?? written, shell);
  const before = adds ? `${shell.variables[name] ?? UNKNOWN_PART}${items ? " " : ""}` : "";
  shell.variables = { ...shell.variables, [name]: before + value };
  shell.certain = new Set([
    ...[...shell.certain].filter((each) => each !== name),
    ...(isCertain && !adds ? [name] : []),
  ]);
}
