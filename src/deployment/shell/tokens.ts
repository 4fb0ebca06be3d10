/** Cuts a shell script into words, as they are written, and operators. Comments and redirections are left out. */

import { Unreadable } from "../files/deployment-files.js";

export interface Token {
  is: "word" | "operator";
  text: string;
  line: number;
}

const IGNORED = /(?:[ \t\r]|\\\n)+|#.*/y;
const REDIRECTION = /(?:\d{0,3}(?:<<<|<<-?|>>|[<>][&|>]?)|&>>?)(?!\()[ \t]*/y;
const OPERATOR = /;;&?|;&|&&|\|[|&]?|[;&)\n]|\((?!\()/y;
const CLOSERS: Record<string, string> = { '"': '"', "'": "'", "`": "`", "(": ")", "{": "}" };

export function tokensOf(text: string, firstLine = 1): Token[] {
  const tokens: Token[] = [];
  const documentEnds: string[] = [];
  let [at, line, inTest] = [0, firstLine, false];
  const advance = (to: number): string => {
    const passed = text.slice(at, to);
    line += passed.split("\n").length - 1;
    at = to;
    return passed;
  };
  const take = (pattern: RegExp): string | undefined => {
    pattern.lastIndex = at;
    return pattern.test(text) ? advance(pattern.lastIndex) : undefined;
  };
  const skipDocuments = (): void => {
    for (const end of documentEnds.splice(0)) while (at < text.length && take(/[^\n]*\n?/y)?.trim() !== end);
  };
  while (at < text.length) {
    if (take(IGNORED)) continue;
    const start = line;
    const redirection = inTest ? undefined : take(REDIRECTION);
    if (redirection) {
      const target = advance(endOfWord(text, at));
      if (/^\d*<<(?!<)/.test(redirection)) documentEnds.push(target.replace(/["'\\]/g, ""));
      continue;
    }
    const operator = take(OPERATOR);
    const written = operator ?? advance(Math.max(at + 1, endOfWord(text, at)));
    tokens.push({ is: operator && !inTest ? "operator" : "word", text: written.replaceAll("\\\n", ""), line: start });
    if (written === "[[" || written === "]]") inTest = written === "[[";
    if (operator === "\n") skipDocuments();
  }
  return tokens;
}

/** With `isPart`, the end of the one bracket or quote that opens at `start`. */
export function endOfWord(text: string, start: number, isPart = false): number {
  const open: string[] = [];
  for (let at = start; at < text.length; at++) {
    const [char, before, awaited] = [text.charAt(at), at > start ? text.charAt(at - 1) : "", open.at(-1)];
    if (char === awaited) {
      open.pop();
      if (isPart && open.length === 0) return at + 1;
    } else if (awaited === "'") continue;
    else if (char === "\\") at++;
    else if (opens(char, before, awaited) || (at === start && char === "(")) open.push(CLOSERS[char] as string);
    else if (!awaited && /[\s;&|()<>]/.test(char) && !(at === start && text.charAt(at + 1) === "(")) return at;
  }
  if (open.length > 0) throw new Unreadable("a quote or a bracket in a command is not closed");
  return text.length;
}

function opens(char: string, before: string, awaited: string | undefined): boolean {
  if (char === "`" || (before === "$" && (char === "(" || char === "{"))) return true;
  if (awaited === '"') return false;
  if (char === "(") return awaited === ")" || /[=@?*+!<>]/.test(before);
  return char === "{" ? awaited === "}" : char === '"' || char === "'";
}
