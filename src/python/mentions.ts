/** Finds the files and frames that a text names, as CPython, pytest, IPython and code hosts write them. */
import { posix } from "node:path";
import { groupBy } from "../contract/collections.js";
import type { Mention } from "../model/project.js";
import { linesOf } from "../model/units.js";
import type { Program } from "./graph/program.js";
import type { Definition, SourceFile } from "./link/source-file.js";

const PATH = String.raw`(?<![\p{L}\p{N}_./\\-])([\p{L}\p{N}_./\\-]{1,400}\.pyw?)\b`;
const LINE = String.raw`(?:"?,? line |:|#L)(\d{1,9})`;
const NAME = String.raw`(?:"?[,:]? in |::)([\p{L}\p{N}_<>]+(?:(?:\.|::)[\p{L}\p{N}_<>]+){0,8})`;
const PLACE = new RegExp(`${PATH}(?:${LINE})?(?:${NAME})?`, "gu");
/** A path that fits more files than this names none of them. */
const MOST_NAMESAKES = 3;

export class Mentions {
  private readonly byName: Map<string, SourceFile[]>;

  constructor(private readonly program: Program) {
    this.byName = groupBy(program.files, ({ path }) => posix.basename(path));
  }

  in(text: string): Mention[] {
    return [...text.matchAll(PLACE)].flatMap(([, path = "", line, name]) =>
      this.filesAt(path).map((file) => mentionIn(file, Number(line), name?.split(/\.|::/).at(-1))),
    );
  }

  /** A traceback comes from another machine, so only the end of its path can match. */
  private filesAt(written: string): SourceFile[] {
    const parts = written.split(/[/\\]+/).filter((part) => !/^\.*$/.test(part));
    const byOverlap = groupBy(this.byName.get(parts.at(-1) ?? "") ?? [], (file) => {
      const own = file.path.split("/");
      let shared = 0;
      while (shared < own.length && own.at(-1 - shared) === parts.at(-1 - shared)) shared++;
      const imported = this.program.nameOf(file).split(".").length + (own.at(-1) === "__init__.py" ? 1 : 0);
      return shared >= Math.min(parts.length, own.length, imported) ? shared : 0;
    });
    const best = byOverlap.get(Math.max(1, ...byOverlap.keys())) ?? [];
    return best.length <= MOST_NAMESAKES ? best : [];
  }
}

/** The name counts for more than the line, which moves with every release. */
function mentionIn(file: SourceFile, line: number, name: string | undefined): Mention {
  const distance = (definition: Definition): number => {
    const { startLine, endLine } = linesOf(definition);
    return Math.max(0, startLine - line, line - endLine);
  };
  const named = file.definitions.filter((unit) => unit.name === name);
  const found =
    named.toSorted((a, b) => distance(a) - distance(b))[0] ??
    (name === undefined || name.startsWith("<")
      ? file.definitions.findLast((each) => distance(each) === 0)
      : undefined);
  return { path: file.path, unit: found?.id ?? null, line: found && distance(found) === 0 ? line : null };
}
