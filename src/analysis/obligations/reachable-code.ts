import type { Definition, SourceFile } from "../../python/link/source-file.js";
import { ANY_EDGE, CITABLE, PROVEN } from "../graph/indexed-graph.js";
import type { Reach, Root } from "../graph/reach.js";
import type { Project } from "../project.js";

export type Effect = "assembly" | "persistence";

/** Each effect has one obligation, for the whole project. */
export const SUBJECT = "project";

/** What some roots lead to, by edges of each degree of trust. */
export class Reaches {
  readonly starts: ReadonlySet<Definition>;
  readonly any: Reach;
  readonly citable: Reach;
  readonly proven: Reach;
  private files: SourceFile[] | undefined;

  constructor(
    private readonly roots: readonly Root[],
    private readonly project: Project,
  ) {
    this.starts = new Set(roots.map(({ unit }) => unit));
    this.any = project.reach(roots, ANY_EDGE);
    this.citable = project.reach(roots, CITABLE);
    this.proven = project.reach(roots, PROVEN);
  }

  /** The files that hold the proven code, and all that they import. */
  get loaded(): readonly SourceFile[] {
    if (this.files) return this.files;
    const files = new Set(this.proven.units.map(({ file }) => file));
    for (const file of files)
      for (const module of this.project.program.loadedWith(file)) if (module.file) files.add(module.file);
    this.files = [...files];
    return this.files;
  }

  /** A file that is imported, and could not be read. */
  get skipped(): string | undefined {
    return (
      this.loaded.flatMap((file) => this.project.program.loadedWith(file)).find((module) => module.skipped)?.skipped ??
      undefined
    );
  }

  /** Also from the top-level code of each module that is loaded. */
  withImports(): Reaches {
    const modules = this.loaded.map(({ module }) => module).filter((unit) => this.project.mayEnterCore(unit));
    return new Reaches([...this.roots, ...modules.map((unit) => ({ unit, closeness: 1 }))], this.project);
  }
}
