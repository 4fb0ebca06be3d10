/** Source as it is shown: on one line, without comments, with long strings cut and credentials masked. */

import { CONTEXT_LENGTH, MASK, maskLiteral, maskNumbers, visible } from "../../contract/masking.js";
import { shorten } from "../../contract/text.js";
import { segmentsOf } from "./segments.js";

const MAX_STRING = 56;
/** A generated table can be one statement of megabytes. */
const MAX_READ = 4000;
const MAX_KEPT = 3;
/** Any gap but a single space between words, with the comma before it. */
const IRREGULAR_GAP = /,?(?:[^\S ]|\\\n| (?=\s|\\\n)|(?<=[([{]) )(?:\s+|\\\n)*/g;

export function oneLine(source: string): string {
  const text = source.slice(0, MAX_READ);
  let line = "";
  let code = "";
  // The end of the line, with each secret as `""`, and those in a row as one: a secret may have many parts.
  let context = "";
  const flush = (): void => {
    const flowed = maskNumbers(reflowed(code));
    line += flowed;
    context = (context + flowed).slice(-CONTEXT_LENGTH);
    code = "";
  };
  for (const { kind, start, end, comments = [] } of segmentsOf(text)) {
    if (kind === "code") code += text.slice(start, end);
    if (kind !== "string") continue;
    flush();
    const quote = /^("""|'''|.)/.exec(text.slice(start, start + 3))?.[0] ?? "";
    const from = start + quote.length;
    const inside = comments.reduceRight(
      (kept, comment) => kept.slice(0, comment.start - from) + kept.slice(comment.end - from),
      text.slice(from, Math.max(from, end - quote.length)),
    );
    // What would show a cut string to be a credential may lie past the cut.
    const isCut = end === text.length && source.length > MAX_READ && inside.length < MAX_STRING * 4;
    const shown = isCut ? "…" : shownText(inside, context, text.slice(end, end + CONTEXT_LENGTH));
    line += quote + shown + quote;
    context = contextAfter(context, shown);
  }
  flush();
  return visible(line.trim());
}

export function contextAfter(context: string, shown: string): string {
  return shown === MASK ? `${context.replace(/""[ ,+]*[a-z]{0,2}$/, "")}""` : `${context}"${shown || " "}"`;
}

/** The inside of a string as it is shown, given the code around it. */
export function shownText(inside: string, before = "", after = ""): string {
  const masked = maskLiteral(inside, before, after).replace(/\s\s+|\n/g, (gap) => (gap.includes("\n") ? " " : gap));
  return visible(shorten(masked, MAX_STRING));
}

/** Code with each gap as one space, or none inside a bracket. A comma goes with the line end before a closing bracket. */
export function reflowed(code: string): string {
  return code.replace(IRREGULAR_GAP, (gap, at: number) => {
    const hasComma = gap.startsWith(",");
    const isAfterOpening = !hasComma && /[([{]/.test(code.charAt(at - 1));
    const isBeforeClosing = /(?<!\\)\n/.test(gap) && /[)\]}]/.test(code.charAt(at + gap.length));
    return isAfterOpening || isBeforeClosing ? "" : hasComma ? ", " : " ";
  });
}

/** Cuts a long line, but still shows each of `keep` that the cut would hide. */
export function abridge(line: string, most: number, keep: readonly string[]): string {
  const head = shorten(line, most);
  if (head === line) return line;
  const hidden = [...new Set(keep)].filter((part) => !head.includes(part)).slice(0, MAX_KEPT);
  return [head, ...hidden.map((part) => `${part}(…`)].join(" ") + (line.endsWith(":") ? ":" : "");
}

/** The arguments of the call whose bracket opens at or after `from`, each on one line. */
export function argumentsAt(source: string, from: number): string[] {
  const text = oneLine(source.slice(from, from + 600));
  const found: string[] = [];
  let [depth, start] = [0, 0];
  for (const segment of segmentsOf(text)) {
    for (let at = segment.start; segment.kind === "code" && at < segment.end; at++) {
      const char = text.charAt(at);
      if ("([{".includes(char) && ++depth === 1) start = at + 1;
      const closes = ")]}".includes(char) && --depth === 0;
      if (closes || (char === "," && depth === 1)) {
        found.push(text.slice(start, at).trim());
        start = at + 1;
      }
      if (closes) return found.filter((argument) => argument !== "");
    }
  }
  return found;
}
