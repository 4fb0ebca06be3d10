import { present } from "../contract/collections.js";
import { pathOf } from "../contract/ids.js";
import type { UnitKind } from "../contract/vocabulary.js";
import type { Project } from "../model/project.js";
import type { CodeFile } from "../model/units.js";

/** A unit's own text, without the definitions inside it. */
export interface Passage {
  unit: string;
  kind: UnitKind;
  /** Where each piece of it starts and ends in its file. */
  bounds: number[];
  statements: number;
}

export function passagesIn(file: CodeFile, project: Project): Passage[] {
  return file.definitions.map((unit) => ({
    unit: unit.id,
    kind: unit.kind,
    bounds: [unit.start, ...unit.inner.flatMap(({ start, end }) => [start, end]), unit.end],
    statements: project.code(unit).statements.length,
  }));
}

/** Not masked, so it is for searching and never for showing. */
export function textOf({ unit, bounds }: Passage, project: Project): string {
  const { text } = present(project.file(pathOf(unit)), `file of ${unit}`);
  return bounds.flatMap((start, at) => (at % 2 === 0 ? [text.slice(start, bounds[at + 1])] : [])).join("\n");
}
