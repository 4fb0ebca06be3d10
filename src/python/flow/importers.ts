/** A function of the project that imports by name gives each caller what that caller's path names. */

import { getOrCreate, words } from "../../contract/collections.js";
import { lastName } from "../link/names.js";
import type { Definition, SourceFile } from "../link/source-file.js";
import type { Cell, Solver } from "./cells.js";
import type { CallAt } from "./values.js";

const IMPORTS = words("import_module __import__ import_string resolve_name");

export class Importers {
  private readonly byFile = new Map<SourceFile, Set<Definition>>();

  constructor(private readonly solver: Solver) {}

  /** The result of a call, in which what the function looked up knows this caller. */
  resultFor(definition: Definition, { file, call }: CallAt, result: Cell): Cell {
    if (!this.importersIn(definition.file).has(definition)) return result;
    return this.solver.map(result, (value) => {
      const origin = value.is === "unknown" && value.origin;
      if (!origin || origin.caller || origin.file.unitOf(origin.call.statement) !== definition) return value;
      return { ...value, origin: { ...origin, caller: { file, call } }, alone: undefined };
    });
  }

  private importersIn(file: SourceFile): Set<Definition> {
    return getOrCreate(this.byFile, file, () => {
      const imports = file.facts.calls.filter(({ callee }) => IMPORTS.has(lastName(file, callee)));
      return new Set(imports.map(({ statement }) => file.unitOf(statement)));
    });
  }
}
