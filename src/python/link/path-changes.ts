/** Where the product changes `sys.path`. That holds for every file that is imported later, and so raises doubts. */

import { posix } from "node:path";
import { type ExprId, NONE, row } from "../facts/model.js";
import { folderOf } from "../files.js";
import type { SourceFile } from "./source-file.js";

const CHANGING_CALL = /\b(sys\.path\.(insert|append|extend)|site\.addsitedir)$/;

export class PathChanges {
  private found: { words: Set<string>; folders: Set<string> } | undefined;

  constructor(private readonly product: readonly SourceFile[]) {}

  /** Whether a file that changes the path has the folder's name in a string. */
  names(folder: string): boolean {
    return this.changes.words.has(posix.basename(folder));
  }

  /** A folder of the product may also be meant by `__file__`, or by a setting in another file. */
  mayAdd(folder: string): boolean {
    return this.names(folder) || this.changes.folders.has(folder);
  }

  private get changes(): NonNullable<PathChanges["found"]> {
    if (this.found) return this.found;
    const changers = this.product.filter(changesPath);
    const strings = changers.flatMap(({ facts }) => facts.expressions.filter((expr) => expr.is === "text"));
    const folders = new Set<string>();
    for (const { path } of changers.length > 0 ? this.product : [])
      for (let at = folderOf(path); at !== ""; at = folderOf(at)) folders.add(at);
    this.found = { words: new Set(strings.flatMap(({ text }) => text.split(/[/\\\0]/))), folders };
    return this.found;
  }
}

function changesPath(file: SourceFile): boolean {
  if (!/\b(sys|site)\b/.test(file.text)) return false;
  const { calls, stores, expressions } = file.facts;
  const isPath = (id: ExprId | undefined): boolean => /\bsys\.path$/.test(spelling(file, id ?? NONE));
  return (
    calls.some(({ callee }) => CHANGING_CALL.test(spelling(file, callee))) ||
    stores.some(({ of, name }) => (name === null ? isPath(of) : name === "path" && spelling(file, of) === "sys")) ||
    expressions.some((expr) => expr.is === "operation" && expr.inPlace && isPath(expr.operands[0]))
  );
}

/** The dotted name behind an expression, by this file's own imports: modules cannot be found before this is known. */
function spelling(file: SourceFile, id: ExprId, depth = 0): string {
  const expr = depth > 4 ? undefined : file.facts.expressions[id];
  if (expr?.is === "import") return expr.name === null ? expr.module : `${expr.module}.${expr.name}`;
  if (expr?.is === "attribute") return `${spelling(file, expr.of, depth + 1)}.${expr.name}`;
  const binding = expr?.is === "name" ? expr.bindings[0] : undefined;
  return binding === undefined ? "" : spelling(file, row(file.facts.bindings, binding).value, depth + 1);
}
