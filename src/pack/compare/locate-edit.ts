/** Where in a changed body the edit lies. A pack holds no copy of the body, so this is as exact as it can be told. */
import type { Knowledge } from "../../analysis/knowledge.js";
import type { UnitBody } from "../../analysis/quoting/lines.js";
import type { Location } from "../../contract/diagnostic.js";
import { digestOf, lengthWithDigest } from "../../contract/digest.js";
import { pathOf } from "../../contract/ids.js";
import type { OwnerRow, SourceRow } from "../../contract/pack.js";
import { lineAt, shorten } from "../../contract/text.js";
import { lineFor } from "./block-changes.js";

const LONGEST_EXCERPT = 110;
const MOST_DELETED = 16_384;

/**
 * Earlier texts of a file, in which a sealed body may still be found. `witness` is the committed file that holds the
 * body's digest, if that is not the pack.
 */
export type History = (path: string, witness?: string) => Iterable<string>;

export function locateEdit(
  owner: OwnerRow,
  sources: readonly SourceRow[],
  body: UnitBody,
  knowledge: Knowledge,
  history: History,
): Location {
  const at = (line: number, endLine = line): Location =>
    endLine > line ? { ...knowledge.locate(body.unit.id, line), endLine } : locateLine(body, line, knowledge);
  const inOrder = sources.toSorted((a, b) => a.span[0] - b.span[0]);
  if (!owner.whole) {
    const intact = inOrder[inOrder.findIndex((source) => lineFor(source, body)?.id !== source.id) - 1];
    const after = intact && lineFor(intact, body);
    return at(body.lines.find(({ start }) => start > (after?.start ?? -1))?.number ?? body.unit.startLine);
  }
  for (const text of history(pathOf(body.unit.id))) {
    const sealed = findOwned(owner, text);
    if (sealed !== null) return at(firstDifference(body, sealed));
  }
  // The edit lies after the last quoted line that is still in its place, and not after the first that is not.
  let from = body.unit.startLine;
  for (const source of inOrder) {
    const line = lineFor(source, body);
    if (line?.id !== source.id) return at(lineIn(body, body.start + source.span[0]));
    if (line.start - body.start !== source.span[0]) return at(from, line.number);
    from = Math.min(lineIn(body, line.end) + 1, body.unit.endLine);
  }
  return at(from, body.unit.endLine);
}

/**
 * The edit in a body of which only the digest was kept, as by a fact. The body is looked for under today's first line, so
 * the answer is null if that line was edited, or if no earlier text holds it.
 */
export function locateByDigest(
  digest: string,
  body: UnitBody,
  knowledge: Knowledge,
  earlier: Iterable<string>,
): Location | null {
  const [first] = body.fileText.slice(body.start, body.end).split("\n", 1);
  // A first line may be as common as a decorator, so the search from each is bounded.
  const longest = body.end - body.start + MOST_DELETED;
  for (const file of earlier) {
    const text = `\n${file}\n`;
    for (let at = text.indexOf(`\n${first}\n`); at >= 0; at = text.indexOf(`\n${first}\n`, at + 1)) {
      const rest = text.slice(at + 1, at + 1 + longest);
      const length = lengthWithDigest(rest, digest);
      if (length !== null) return locateLine(body, firstDifference(body, rest.slice(0, length)), knowledge);
    }
  }
  return null;
}

/** A location with the line's text, even where no statement starts on it. */
function locateLine({ unit }: UnitBody, line: number, knowledge: Knowledge): Location {
  const location = knowledge.locate(unit.id, line);
  const text = knowledge.listing(unit.id)[line - unit.startLine]?.trim();
  const excerpt = location.excerpt ?? (text && shorten(text, LONGEST_EXCERPT));
  return excerpt ? { ...location, excerpt } : location;
}

function findOwned({ length, digest }: OwnerRow, file: string): string | null {
  const text = `\n${file}\n`;
  for (let start = 0; start >= 0 && start + length < text.length; start = text.indexOf("\n", start + 1)) {
    const body = text.slice(start + 1, start + 1 + length);
    if (body.endsWith("\n") && digestOf(body) === digest) return body;
  }
  return null;
}

function firstDifference(body: UnitBody, sealed: string): number {
  return lineIn(body, body.start + sharedLength(sealed, `${body.fileText.slice(body.start, body.end)}\n`));
}

function lineIn({ fileText, end }: UnitBody, offset: number): number {
  return lineAt(fileText, Math.min(offset, end));
}

function sharedLength(a: string, b: string): number {
  let length = 0;
  while (length < a.length && a[length] === b[length]) length++;
  return length;
}
