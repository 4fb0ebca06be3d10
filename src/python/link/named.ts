import type { Binding } from "../facts/model.js";
import type { Module } from "./module-index.js";
import type { Definition, SourceFile } from "./source-file.js";

/** What a name can stand for. */
export type Named =
  | { is: "module"; module: Module }
  | { is: "definition"; definition: Definition }
  /** A name whose value is computed when the program runs. */
  | { is: "variable"; file: SourceFile; binding: Binding }
  /** Something of Python's or a dependency's, by its dotted name. */
  | { is: "foreign"; name: string }
  | { is: "missing"; reason: "unresolved-name" | "skipped-file" };
