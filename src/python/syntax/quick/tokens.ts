/** Python's tokens, one at a time. */
import { nextTabStop } from "../../text/lines.js";
import { closeOfString, endOfLine, KEYWORDS } from "../../text/segments.js";
import { type Node, nodeOf } from "../node.js";

/** The text is broken, or uses syntax that only the tolerant parser reads. */
export class Declined extends Error {}

/** The deepest nesting of blocks and expressions together. The parser calls itself for each level. */
const MAX_DEPTH = 100;

/** The operators, longest first. */
const OPERATORS = `**= //= >>= <<= ... ** // >> << <= >= == != -> := += -= *= /= %= &= |= ^= @=
  ( ) [ ] { } , : ; . + - * / % & | ^ ~ < > = @ !`;
/** As an object's keys, the spellings are the engine's own copies, which it compares by address. */
const SPELLED = Object.keys(Object.fromEntries(`${KEYWORDS} ${OPERATORS}`.split(/\s+/).map((each) => [each, true])));
/** The spellings by their first character. */
const SPELLINGS = Array.from({ length: 128 }, (_, code) => SPELLED.filter((each) => each.charCodeAt(0) === code));
const NO_SPELLINGS: string[] = [];
const IN_WORD = Uint8Array.from({ length: 128 }, (_, code) => Number(/\w/.test(String.fromCharCode(code))));
const DIGITS = String.raw`\d(?:_?\d)*`;
const NUMBER = new RegExp(
  String.raw`0x(?:_?[\da-f])+|0o(?:_?[0-7])+|0b(?:_?[01])+|(?:${DIGITS}(?:\.(?:${DIGITS})?)?|\.${DIGITS})(?:e[+-]?${DIGITS})?j?`,
  "iy",
);
const STRING_PREFIX = /^(?:u|r?b?|br|(r?[ft]|[ft]r))$/i;

const TAB = 9;
const LINE_FEED = 10;
const SPACE = 32;
const DOUBLE_QUOTE = 34;
const HASH = 35;
const QUOTE = 39;
const DOT = 46;
const ZERO = 48;
const NINE = 57;
const BACKSLASH = 92;

export class Tokens {
  /**
   * A keyword or operator as it is written, or else `name`, `number`, `string`, `newline`, `indent`, `dedent`, `end`,
   * or `template` for the prefix of an f-string.
   */
  kind = "newline";
  start = 0;
  end = 0;
  /** Where the token before this one ended. */
  passed = 0;
  /** How many brackets are open. Inside them, a line's end is only a space. */
  brackets = 0;
  private readonly indents = [0];
  private width = 0;
  private depth = 0;

  constructor(readonly text: string) {
    this.next();
  }

  next(): void {
    this.passed = this.end;
    if (this.kind === "newline") this.skipToCode();
    else if (this.kind !== "dedent") {
      this.scan();
      return;
    }
    this.beginLine();
  }

  take(kind: string): boolean {
    if (this.kind !== kind) return false;
    this.next();
    return true;
  }

  expect(kind: string): void {
    if (!this.take(kind)) throw new Declined();
  }

  /** Takes one token as a node of this type. */
  leaf(type: string, kind: string = this.kind): Node {
    const node = nodeOf(type, this.start, this.end);
    this.expect(kind);
    return node;
  }

  /** A node that ends with the last token taken. */
  node(type: string, start: number, children?: Node[]): Node {
    return nodeOf(type, start, this.passed, children);
  }

  /** Goes on from another place in the same logical line. */
  resume(at: number, brackets: number): void {
    this.brackets = brackets;
    this.passed = at;
    this.end = at;
    this.scan();
  }

  descend(): void {
    if (++this.depth > MAX_DEPTH) throw new Declined();
  }

  ascend(): void {
    this.depth--;
  }

  /** Passes blank lines and comments, and measures the next line's indentation. */
  private skipToCode(): void {
    const { text } = this;
    let at = this.end;
    let width = 0;
    for (; at < text.length; at++) {
      const code = text.charCodeAt(at);
      if (code === SPACE) width++;
      else if (code === TAB) width = nextTabStop(width);
      else if (code === LINE_FEED) width = 0;
      else if (code === HASH) at = endOfLine(text, at) - 1;
      else if (code === BACKSLASH) throw new Declined();
      else break;
    }
    this.width = at < text.length ? width : 0;
    this.start = at;
    this.end = at;
  }

  private beginLine(): void {
    const { indents, width } = this;
    const open = indents[indents.length - 1] as number;
    if (width < open) {
      indents.pop();
      this.kind = "dedent";
    } else if (width > open) {
      if (this.kind === "dedent") throw new Declined();
      indents.push(width);
      this.kind = "indent";
    } else if (this.end < this.text.length) this.scan();
    else this.kind = "end";
  }

  private scan(): void {
    const { text } = this;
    let at = this.end;
    for (; at < text.length; at++) {
      const code = text.charCodeAt(at);
      if (code === SPACE || code === TAB || (code === LINE_FEED && this.brackets > 0)) continue;
      if (code === HASH) at = endOfLine(text, at) - 1;
      else if (code === BACKSLASH && at + 2 < text.length && text.charCodeAt(at + 1) === LINE_FEED) at++;
      else break;
    }
    this.start = at;
    const code = at < text.length ? text.charCodeAt(at) : LINE_FEED;
    if (code === LINE_FEED) this.set("newline", at);
    else if (isDigit(code) || (code === DOT && isDigit(text.charCodeAt(at + 1)))) this.scanNumber();
    else if (code < IN_WORD.length && IN_WORD[code] === 1) this.scanWord(code);
    else if (code === QUOTE || code === DOUBLE_QUOTE) this.scanString(at);
    else this.scanOperator(code);
  }

  private scanNumber(): void {
    NUMBER.lastIndex = this.start;
    NUMBER.test(this.text);
    this.set("number", NUMBER.lastIndex);
  }

  private scanWord(first: number): void {
    const { text, start } = this;
    let end = start;
    let code = first;
    while (code < IN_WORD.length && IN_WORD[code] === 1) code = ++end < text.length ? text.charCodeAt(end) : LINE_FEED;
    for (const keyword of SPELLINGS[first] ?? NO_SPELLINGS) {
      if (keyword.length !== end - start || !text.startsWith(keyword, start)) continue;
      this.set(keyword, end);
      return;
    }
    const prefix = code === QUOTE || code === DOUBLE_QUOTE ? STRING_PREFIX.exec(text.slice(start, end)) : null;
    if (!prefix) this.set("name", end);
    else if (prefix[1]) this.set("template", end);
    else this.scanString(end);
  }

  private scanString(quote: number): void {
    const end = closeOfString(this.text, quote);
    if (end === undefined) throw new Declined();
    this.set("string", end);
  }

  private scanOperator(first: number): void {
    for (const operator of SPELLINGS[first] ?? NO_SPELLINGS) {
      if (operator.length > 1 && !this.text.startsWith(operator, this.start)) continue;
      if (operator === "(" || operator === "[" || operator === "{") this.brackets++;
      else if (operator === ")" || operator === "]" || operator === "}") this.brackets--;
      this.set(operator, this.start + operator.length);
      return;
    }
    throw new Declined();
  }

  private set(kind: string, end: number): void {
    this.kind = kind;
    this.end = end;
  }
}

function isDigit(code: number): boolean {
  return code >= ZERO && code <= NINE;
}
