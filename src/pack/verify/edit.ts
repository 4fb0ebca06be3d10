/** Where in a changed body the edit lies. A pack holds no copy of the body, so this is as exact as it can be told. */
import type { Location } from "../../contract/diagnostic.js";
import { digestOf } from "../../contract/digest.js";
import { pathOf } from "../../contract/ids.js";
import type { Knowledge, UnitBody } from "../../contract/knowledge.js";
import type { OwnerRow, SourceRow } from "../../contract/pack.js";
import { lineAt } from "../../contract/text.js";
import { lineFor } from "./changes.js";

/** Earlier texts of a file, in which a sealed body may still be found. */
export type History = (path: string) => Iterable<string>;

export function locateEdit(
  owner: OwnerRow,
  sources: readonly SourceRow[],
  body: UnitBody,
  knowledge: Knowledge,
  history: History,
): Location {
  const lineOf = (offset: number): number => lineAt(body.fileText, Math.min(offset, body.end));
  const at = (line: number, endLine = line): Location => ({
    ...knowledge.locate(body.unit.id, line),
    ...(endLine > line && { endLine }),
  });
  const inOrder = sources.toSorted((a, b) => a.span[0] - b.span[0]);
  if (!owner.whole) {
    const intact = inOrder
      .slice(
        0,
        Math.max(
          0,
          inOrder.findIndex((source) => lineFor(source, body)?.id !== source.id),
        ),
      )
      .at(-1);
    const after = intact && lineFor(intact, body);
    return at(body.lines.find(({ start }) => start > (after?.start ?? -1))?.number ?? body.unit.startLine);
  }
  for (const text of history(pathOf(body.unit.id))) {
    const sealed = findBody(owner, text);
    if (sealed !== null)
      return at(lineOf(body.start + sharedLength(sealed, `${body.fileText.slice(body.start, body.end)}\n`)));
  }
  // The edit lies after the last quoted line that is still in its place, and not after the first that is not.
  let from = body.unit.startLine;
  for (const source of inOrder) {
    const line = lineFor(source, body);
    if (line?.id !== source.id) return at(lineOf(body.start + source.span[0]));
    if (line.start - body.start !== source.span[0]) return at(from, line.number);
    from = Math.min(lineOf(line.end) + 1, body.unit.endLine);
  }
  return at(from, body.unit.endLine);
}

function findBody({ length, digest }: OwnerRow, file: string): string | null {
  const text = `\n${file}\n`;
  for (let start = 0; start >= 0 && start + length < text.length; start = text.indexOf("\n", start + 1)) {
    const body = text.slice(start + 1, start + 1 + length);
    if (body.endsWith("\n") && digestOf(body) === digest) return body;
  }
  return null;
}

function sharedLength(a: string, b: string): number {
  let length = 0;
  while (length < a.length && a[length] === b[length]) length++;
  return length;
}
