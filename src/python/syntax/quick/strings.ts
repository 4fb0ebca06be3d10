/** String literals. The inside of an f-string is read by character, and its expressions by token. */
import { quoteAt } from "../../text/segments.js";
import { type Node, nodeOf } from "../node.js";
import { assignedValue } from "./expressions.js";
import { Declined, type Tokens } from "./tokens.js";

const CONVERSION = /(?:![rsa])?/y;
const CHARACTER_NAME = /\\N\{[\w -]+\}/y;

export function strings(tokens: Tokens): Node {
  const first = string(tokens);
  if (!isAtString(tokens)) return first;
  const parts = [first];
  while (isAtString(tokens)) parts.push(string(tokens));
  return tokens.node("concatenated_string", first.start, parts);
}

function isAtString({ kind }: Tokens): boolean {
  return kind === "string" || kind === "template";
}

function string(tokens: Tokens): Node {
  if (tokens.kind === "string") return tokens.leaf("string");
  const { text, start, end, brackets } = tokens;
  const quote = quoteAt(text, end);
  const isRaw = /r/i.test(text.slice(start, end));
  const parts: Node[] = [];
  let at = end + quote.length;
  while (!text.startsWith(quote, at)) {
    const until = endOfContent(text, at, quote, isRaw);
    const part = until > at ? nodeOf("string_content", at, until) : interpolation(tokens, at);
    parts.push(part);
    at = part.end;
  }
  tokens.resume(at + quote.length, brackets);
  return tokens.node("string", start, parts);
}

/** The offset of the closing quote, or of a brace that is not doubled. */
function endOfContent(text: string, from: number, quote: string, isRaw: boolean): number {
  for (let at = from; at < text.length; at++) {
    const char = text[at];
    if (char === "\\") {
      CHARACTER_NAME.lastIndex = at;
      if (!isRaw && CHARACTER_NAME.test(text)) at = CHARACTER_NAME.lastIndex - 1;
      else if (text[at + 1] !== "{" && text[at + 1] !== "}") at++;
    } else if (char === "{" || char === "}") {
      if (text[at + 1] !== char) return at;
      at++;
    } else if (text.startsWith(quote, at)) return at;
    else if (char === "\n" && quote.length === 1) break;
  }
  throw new Declined();
}

function interpolation(tokens: Tokens, start: number): Node {
  const { text } = tokens;
  if (text[start] !== "{") throw new Declined();
  tokens.descend();
  tokens.resume(start + 1, 1);
  const parts = [assignedValue(tokens)];
  tokens.take("=");
  CONVERSION.lastIndex = tokens.start;
  CONVERSION.test(text);
  let at = CONVERSION.lastIndex;
  if (text[at] === ":") {
    while (text[at] !== "}") {
      if (at >= text.length || "\n\"'\\".includes(text.charAt(at))) throw new Declined();
      const nested = text[at] === "{" ? interpolation(tokens, at) : undefined;
      if (nested) parts.push(nested);
      at = nested?.end ?? at + 1;
    }
  }
  if (text[at] !== "}") throw new Declined();
  tokens.ascend();
  return nodeOf("interpolation", start, at + 1, parts);
}
