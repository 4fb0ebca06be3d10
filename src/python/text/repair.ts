/** Rewrites what the grammar misreads. Offsets are kept, and names and operators are read from the real source. */
import { TAB_WIDTH, widthOf } from "./lines.js";
import { endOfLine, KEYWORDS, segmentsOf } from "./segments.js";

const BACKSLASH_ONLY_LINE = /^([ \t\f]*)\\$/gm;
const LONG_COMMENT_RUN = 100;
const SUBSCRIPTED_NAME = /((?:[:=]|->)(?:\s|\\\n)*)([\p{L}_][\p{L}\p{N}_]*)(?=[ \t]*\[)/gu;
/** Words that may stand before a bracket, and be no name. */
const RESERVED = new Set(`${KEYWORDS} match case print`.split(/\s+/));
/** A star that begins an item, with the bracket that follows it. The grammar reads a starred name. */
const STARRED_ITEM =
  /\*(?<=(?:\n|^|\b(?:return|yield|for|in|as)|[,=;:([])[ \t]*\*) *(?:([([])|(?=[-+~{"'.\d]|\w\w?["']|(?:None|True|False|await)\b))/g;

export function prepareForParser(source: string): string {
  const text = withPlainTabs(source)
    // `type(x).a = 1` would parse as a type alias, and `print >> a` as Python 2's statement.
    .replace(/\btype(?=(?:[ \t]|\\\n)*[([])|\bprint(?=(?:[ \t]|\\\n)*>>)/g, (word) => "_".repeat(word.length))
    // An annotation that begins `A[` has a poorer grammar of its own. With a number for `A`, it is an expression.
    .replace(SUBSCRIPTED_NAME, (all, before, name) => (RESERVED.has(name) ? all : before + "1".repeat(name.length)))
    // The grammar binds `^` more tightly than `&`, and Python the other way round.
    .replace(/[&^]/g, (operator) => (operator === "&" ? "^" : "&"))
    // From each `\N{` the scanner looks for a closing brace, to the end of the file if need be.
    .replace(/\\N\{(?![\w -]+\})/g, "\\n{");
  return hasLongCommentRun(text) || text.search(BACKSLASH_ONLY_LINE) >= 0 ? withoutLayout(text, false) : text;
}

/** The grammar counts each tab in full, also after spaces. It counts nothing for a form feed, which keeps the length. */
function withPlainTabs(text: string): string {
  return text.replace(/^[ \t]*\t/gm, (tabbed) =>
    "\t".repeat(widthOf(tabbed) / TAB_WIDTH).padStart(tabbed.length, "\f"),
  );
}

/** The repairs to try after an error, in order. */
export const RETRIES: readonly ((text: string) => string)[] = [
  // The grammar trips over dedented comments, and dedented lines in brackets.
  (text) => withoutLayout(text, true),
  // It also trips over most starred items in a bare tuple, as in `return *[a], *(b)`.
  (text) => withoutStars(withoutLayout(text, true)),
  // It also trips over the default of a type parameter, which is evaluated only on demand.
  (text) => withoutTypeDefaults(withoutStars(withoutLayout(text, true))),
];

/** The bracket or a minus takes the star's place, so that the item's node still begins at the star. */
function withoutStars(text: string): string {
  return text.replace(STARRED_ITEM, (all, bracket = "-") => bracket.padEnd(all.length));
}

const TYPE_PARAMETERS = /^[ \t\f]*(?:(?:async[ \t]+)?def|class|type)[ \t]+[^\s([:=]+[ \t]*\[.*/gm;
const BRACKET_OR_STRING = /"(?:[^"\\]|\\.)*"?|'(?:[^'\\]|\\.)*'?|[([{}\]),=]/g;

/** Blanks the defaults of type parameters, in a text whose lines are joined inside brackets. */
function withoutTypeDefaults(text: string): string {
  return text.replace(TYPE_PARAMETERS, (line) => {
    let [kept, depth, from] = ["", 0, -1];
    for (const { 0: token, index } of line.matchAll(BRACKET_OR_STRING)) {
      if (depth === 1 && token === "=" && from < 0) from = index;
      else if (depth === 1 && (token === "," || token === "]") && from >= 0) {
        if (line.slice(from + 1, index).trim() !== "")
          kept += line.slice(kept.length, from).padEnd(index - kept.length);
        from = -1;
      }
      depth += Number("([{".includes(token)) - Number(")]}".includes(token));
      if (depth === 0) break;
    }
    return kept + line.slice(kept.length);
  });
}

function withoutLayout(text: string, joinBrackets: boolean): string {
  const parts: string[] = [];
  let depth = 0;
  for (const { kind, start, end } of segmentsOf(text)) {
    const part = text.slice(start, end);
    if (kind === "comment") parts.push(" ".repeat(part.length));
    else if (kind === "string") parts.push(withoutRuns(part));
    else if (!joinBrackets) parts.push(joinContinuations(part).replace(/(?<!\\)(\n[ \t\f]*)\\(?=\n)/g, "$1 "));
    else {
      parts.push(
        part.replace(/[([{}\])]|\\?\n/g, (token) => {
          if (token.endsWith("\n")) return depth > 0 || token !== "\n" ? " ".repeat(token.length) : token;
          depth = Math.max(0, depth + ("([{".includes(token) ? 1 : -1));
          return token;
        }),
      );
    }
  }
  return parts.join("");
}

/** The parser takes quadratic time over a run of lines that hold only a backslash, so each run becomes one line. */
function joinContinuations(text: string): string {
  return text.replace(/\\\n(?=[ \t\f]*\\\n)/g, "  ");
}

/** The parser may take for code what looks like a string here, as after a quote that is never closed. */
function withoutRuns(literal: string): string {
  const joined = joinContinuations(literal);
  return hasLongCommentRun(joined) ? joined.replace(/^([ \t\f]*)#/gm, "$1_") : joined;
}

/** The parser takes quadratic time over a run of comment lines. */
function hasLongCommentRun(text: string): boolean {
  let run = 0;
  for (const [, first] of text.matchAll(/^[ \t\f]*(\S)/gm)) {
    run = first === "#" ? run + 1 : 0;
    if (run >= LONG_COMMENT_RUN) return true;
  }
  return false;
}

/**
 * An upper bound on the nesting of blocks, whatever the parser makes of strings and errors:
 * each open block has a width of its own. Widths are counted as the grammar's scanner counts them.
 */
export function indentationWidths(text: string): number {
  const widths = new Set<number>();
  for (let at = 0; at < text.length; at = endOfLine(text, at) + 1) {
    let width = 0;
    for (; at < text.length; at++) {
      const char = text[at];
      if (char === " ") width++;
      else if (char === "\t") width += 8;
      else if (char === "\n" || char === "\f" || char === "\r") width = 0;
      else if (char === "\\" && text[at + 1] === "\n") at++;
      else break;
    }
    if (text[at] !== "#") widths.add(width);
  }
  return widths.size;
}
