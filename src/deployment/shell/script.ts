/** The shape of a shell script, as far as it decides which commands run. */

import { words } from "../../contract/collections.js";
import { MOST_NESTING, TOO_DEEP, Unreadable } from "../files/deployment-files.js";
import { type Token, tokensOf } from "./tokens.js";

export type Statement =
  /** One that follows `&&` or `||` is conditional. */
  | { is: "command"; tokens: Token[]; inBackground: boolean; isConditional: boolean; isNegated: boolean }
  /** An `else` has an empty test. */
  | { is: "if"; branches: { test: Statement[]; body: Statement[] }[] }
  | { is: "case"; subject: Token; branches: { patterns: string[]; body: Statement[] }[] }
  /** An `optional` body, such as that of a loop, may not run. */
  | { is: "optional" | "group" | "subshell"; body: Statement[]; inBackground: boolean }
  | { is: "function"; name: string; body: Statement[] };

export const TESTS: ReadonlySet<string> = words("[ [[ test");

export function parseScript(text: string, firstLine = 1): Statement[] {
  return new ScriptParser(tokensOf(text, firstLine)).listUntil().body;
}

class ScriptParser {
  private at = 0;
  private depth = 0;

  constructor(private readonly tokens: readonly Token[]) {}

  /** Reads past the first of `ends`, and says which it was. */
  listUntil(...ends: string[]): { body: Statement[]; end: string } {
    const body: Statement[] = [];
    let joiner = "";
    /** What follows `[ … ] &&`, which is an `if` by another spelling. */
    let guarded: Statement[] | undefined;
    for (let token = this.next(); token; token = this.next()) {
      const last = body.at(-1);
      if (ends.includes(token.text)) return { body, end: token.text };
      if (token.text === "&" && last && "inBackground" in last) last.inBackground = true;
      if (token.text === "&&" || token.text === "||") joiner = token.text;
      if (token.text === "!" || (token.is === "operator" && token.text !== "(")) continue;
      const statement = this.statement(token, joiner !== "");
      const followsTest = joiner === "&&" && last?.is === "command" && TESTS.has(last.tokens[0]?.text ?? "");
      if (joiner !== "&&") guarded = undefined;
      if (guarded) guarded.push(statement);
      else if (followsTest) {
        guarded = [statement];
        body.splice(-1, 1, { is: "if", branches: [{ test: [last], body: guarded }] });
      } else if (joiner === "" || statement.is === "command") body.push(statement);
      else body.push({ is: "optional", body: [statement], inBackground: false });
      joiner = "";
    }
    if (ends.length > 0) throw new Unreadable(`a script lacks a \`${ends.at(-1)}\``);
    return { body, end: "" };
  }

  private statement(first: Token, isConditional: boolean): Statement {
    if (++this.depth > MOST_NESTING) throw new Unreadable(TOO_DEEP);
    const statement = this.compound(first) ?? this.command(first, isConditional);
    this.depth--;
    return statement;
  }

  private compound({ text }: Token): Statement | undefined {
    const block = (is: "optional" | "group" | "subshell", end: string): Statement => {
      return { is, body: this.listUntil(end).body, inBackground: false };
    };
    if (text === "(") return block("subshell", ")");
    if (text === "{") return block("group", "}");
    if (text === "if") return this.conditional();
    if (text === "case") return this.selection();
    if (text === "for" || text === "select") {
      while (this.peek() !== undefined && this.next()?.text !== "do");
      return block("optional", "done");
    }
    if (text === "while" || text === "until")
      return {
        is: "optional",
        body: [...this.listUntil("do").body, ...this.listUntil("done").body],
        inBackground: false,
      };
    if (text !== "function" && !(this.peek() === "(" && this.peek(1) === ")")) return undefined;
    const name = text === "function" ? (this.next()?.text ?? "") : text;
    if (this.peek() === "(" && this.peek(1) === ")") this.at += 2;
    this.skip("\n");
    const opening = this.next();
    return { is: "function", name, body: opening ? [this.statement(opening, false)] : [] };
  }

  private command(first: Token, isConditional: boolean): Statement {
    const start = this.at;
    const isNegated = this.tokens[start - 2]?.text === "!";
    while (this.tokens[this.at]?.is === "word") this.at++;
    return {
      is: "command",
      tokens: [first, ...this.tokens.slice(start, this.at)],
      inBackground: false,
      isConditional,
      isNegated,
    };
  }

  private conditional(): Statement {
    const branches = [];
    for (let keyword = "if"; keyword !== "fi"; ) {
      const test = keyword === "else" ? [] : this.listUntil("then").body;
      const { body, end } = this.listUntil("elif", "else", "fi");
      branches.push({ test, body });
      keyword = end;
    }
    return { is: "if", branches };
  }

  private selection(): Statement {
    const subject = this.next();
    this.skip("\n");
    if (!subject || this.next()?.text !== "in") throw new Unreadable("a script has a `case` without `in`");
    const branches = [];
    for (this.skip("\n"); this.peek() !== "esac"; this.skip("\n")) {
      const patterns = [];
      for (let token = this.next(); token && token.text !== ")"; token = this.next())
        if (token.is === "word") patterns.push(token.text.replace(/["']/g, ""));
      const { body, end } = this.listUntil(";;", ";&", ";;&", "esac");
      branches.push({ patterns, body });
      if (end === "esac") this.at--;
    }
    this.at++;
    return { is: "case", subject, branches };
  }

  private skip(text: string): void {
    while (this.peek() === text) this.at++;
  }

  private peek(ahead = 0): string | undefined {
    return this.tokens[this.at + ahead]?.text;
  }

  private next(): Token | undefined {
    return this.tokens[this.at++];
  }
}
