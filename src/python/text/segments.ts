export const KEYWORDS = `False None True and as assert async await break class continue def del elif else except finally for
  from global if import in is lambda nonlocal not or pass raise return try while with yield`;

const LINE_FEED = 10;
const BACKSLASH = 92;

export interface Segment {
  kind: "code" | "string" | "comment";
  start: number;
  end: number;
}

/** Splits Python text into code, string literals (quotes included, prefix not) and comments. */
export function* segmentsOf(text: string): Generator<Segment> {
  const opener = /["'#]/g;
  let start = 0;
  while (start < text.length) {
    opener.lastIndex = start;
    const at = opener.exec(text)?.index ?? text.length;
    if (at > start) yield { kind: "code", start, end: at };
    if (at === text.length) return;
    const isComment = text[at] === "#";
    start = isComment ? endOfLine(text, at) : endOfString(text, at);
    yield { kind: isComment ? "comment" : "string", start: at, end: start };
  }
}

export function endOfLine(text: string, from: number): number {
  const end = text.indexOf("\n", from);
  return end < 0 ? text.length : end;
}

export function startOfLine(text: string, from: number): number {
  return from === 0 ? 0 : text.lastIndexOf("\n", from - 1) + 1;
}

export function quoteAt(text: string, at: number): string {
  const mark = text.charAt(at);
  return text[at + 1] === mark && text[at + 2] === mark ? mark.repeat(3) : mark;
}

/** The offset just past the quote that closes the literal which opens at `start`, if one does. */
export function closeOfString(text: string, start: number): number | undefined {
  const quote = quoteAt(text, start);
  const end = endOfContent(text, start + quote.length, quote);
  return text.startsWith(quote, end) ? end + quote.length : undefined;
}

function endOfString(text: string, start: number): number {
  const quote = quoteAt(text, start);
  return closeOfString(text, start) ?? endOfContent(text, start + quote.length, quote);
}

function endOfContent(text: string, from: number, quote: string): number {
  const mark = quote.charCodeAt(0);
  for (let at = from; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code === BACKSLASH) at++;
    else if (code === mark ? text.startsWith(quote, at) : code === LINE_FEED && quote.length === 1) return at;
  }
  return text.length;
}
