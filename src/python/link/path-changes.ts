/** Where the product changes `sys.path`. That holds for every file that is imported later, and so raises doubts. */

import { posix } from "node:path";
import { folderOf, isAtOrBelow } from "../../contract/paths.js";
import { type Call, type ExprId, NONE, row } from "../facts/model.js";
import type { SourceFile } from "./source-file.js";

const PATH = "sys.path";
const CHANGERS = [`${PATH}.insert`, `${PATH}.append`, `${PATH}.extend`, "site.addsitedir"];
const CHANGING_CALL = new RegExp(String.raw`\b(${CHANGERS.join("|").replaceAll(".", "\\.")})$`);
/** A file that has none of these words cannot spell those names, so its facts need not be decoded. */
const MODULE_WORD = new RegExp(String.raw`\b(${[PATH, ...CHANGERS].map((name) => name.split(".")[0]).join("|")})\b`);
const JOINS_PATHS = /^(os\.path\.(join|abspath|realpath|normpath)|os\.fspath|pathlib\.\w*Path|str)$/;
const MAX_STEPS = 32;

interface Changes {
  words: Set<string>;
  folders: Set<string>;
  /** Each folder that can be worked out, with the folder of the file which adds it. */
  added: { folder: string; by: string }[];
}

export class PathChanges {
  private found: Changes | undefined;

  constructor(private readonly product: readonly SourceFile[]) {}

  /** Whether a file that changes the path has the folder's name in a string. */
  names(folder: string): boolean {
    return this.changes.words.has(posix.basename(folder));
  }

  /** A folder of the product may also be meant by `__file__`, or by a setting in another file. */
  mayAdd(folder: string): boolean {
    return this.names(folder) || this.changes.folders.has(folder);
  }

  /** The folders that are plainly added; with `near`, only by a file in that folder or above it. */
  added(near?: string): string[] {
    return this.changes.added.flatMap(({ folder, by }) =>
      near === undefined || isAtOrBelow(near, by) ? [folder] : [],
    );
  }

  private get changes(): Changes {
    if (this.found) return this.found;
    const changers = this.product.filter(changesPath);
    const strings = changers.flatMap(({ facts }) => facts.expressions.filter((expr) => expr.is === "text"));
    const folders = new Set<string>();
    for (const { path } of changers.length > 0 ? this.product : [])
      for (let at = folderOf(path); at !== ""; at = folderOf(at)) folders.add(at);
    const added = changers.flatMap((file) =>
      foldersAddedBy(file).map((folder) => ({ folder, by: folderOf(file.path) })),
    );
    this.found = { words: new Set(strings.flatMap(({ text }) => text.split(/[/\\\0]/))), folders, added };
    return this.found;
  }
}

function changesPath(file: SourceFile): boolean {
  if (!MODULE_WORD.test(file.text)) return false;
  const { stores, expressions } = file.facts;
  const isPath = (id: ExprId | undefined): boolean => `.${spelling(file, id ?? NONE)}`.endsWith(`.${PATH}`);
  return (
    changingCalls(file).length > 0 ||
    stores.some(({ of, name }) => (name === null ? isPath(of) : `${spelling(file, of)}.${name}` === PATH)) ||
    expressions.some((expr) => expr.is === "operation" && expr.inPlace && isPath(expr.operands[0]))
  );
}

function changingCalls(file: SourceFile): Call[] {
  return file.facts.calls.filter(({ callee }) => CHANGING_CALL.test(spelling(file, callee)));
}

function foldersAddedBy(file: SourceFile): string[] {
  const paths = changingCalls(file).flatMap(({ args }) => pathIn(file, args.at(-1), { steps: MAX_STEPS }) ?? []);
  // A relative path depends on where the program is started: at the root, or beside the file.
  return paths
    .flatMap((path) => (path.startsWith("/") ? [`.${path}`] : [path, posix.join(folderOf(file.path), path)]))
    .map((path) => posix.join(path, ".").replace(/^\.$|\/$/, ""));
}

/** The path that an expression spells, with a first slash for the project's root. Null if it cannot be told. */
function pathIn(file: SourceFile, id: ExprId | undefined, left: { steps: number }): string | null {
  const expr = left.steps-- > 0 ? file.facts.expressions[id ?? NONE] : undefined;
  const joined = (ids: readonly ExprId[], last = ""): string | null => {
    const parts = ids.map((part) => pathIn(file, part, left));
    return parts.includes(null) ? null : parts.join("/") + last;
  };
  switch (expr?.is) {
    case "text":
      return expr.holes.length === 0 ? expr.text.replace(/^\//, "./") : null;
    case "name":
      if (expr.name === "__file__") return `/${file.path}`;
      return joined(expr.bindings.map((binding) => row(file.facts.bindings, binding).value).slice(-1)) || null;
    case "attribute":
      return expr.name === "parent" ? joined([expr.of], "/..") : expr.name === "pardir" ? ".." : null;
    case "item": {
      const [owner, index] = [file.expr(expr.of), file.expr(expr.index)];
      if (owner.is !== "attribute" || owner.name !== "parents" || index.is !== "constant") return null;
      return /^\d$/.test(index.text) ? joined([owner.of], "/..".repeat(Number(index.text) + 1)) : null;
    }
    case "operation":
      return expr.operator === "/" || expr.operator === "+" ? joined(expr.operands) : null;
    case "call": {
      const { callee, args } = row(file.facts.calls, expr.call);
      const [written, name] = [file.expr(callee), spelling(file, callee)];
      if (name === "os.path.dirname") return joined(args, "/..");
      if (JOINS_PATHS.test(name)) return joined(args);
      const isMethod = written.is === "attribute" && /^(resolve|absolute|joinpath|as_posix)$/.test(written.name);
      return isMethod ? joined([written.of, ...args]) : null;
    }
    default:
      return null;
  }
}

/** The dotted name behind an expression, by this file's own imports: modules cannot be found before this is known. */
function spelling(file: SourceFile, id: ExprId, depth = 0): string {
  const expr = depth > 4 ? undefined : file.facts.expressions[id];
  if (expr?.is === "import") return expr.name === null ? expr.module : `${expr.module}.${expr.name}`;
  if (expr?.is === "attribute") return `${spelling(file, expr.of, depth + 1)}.${expr.name}`;
  if (expr?.is !== "name") return "";
  const [binding] = expr.bindings;
  return binding === undefined ? expr.name : spelling(file, row(file.facts.bindings, binding).value, depth + 1);
}
