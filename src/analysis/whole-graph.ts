/** Every unit, relation and unknown of a project, with today's lines. */

import type { Diagnostic, SkippedFile } from "../contract/diagnostic.js";
import { compareText } from "../contract/order.js";
import type { EntryRow, RelationRow } from "../contract/pack.js";
import type { Settings } from "../contract/settings.js";
import { shorten } from "../contract/text.js";
import type { CallSite } from "../model/calls.js";
import type { Project } from "../model/project.js";
import { Analysis, syntaxWarnings } from "./analysis.js";
import { entryRows } from "./entries/primary.js";
import type { UnknownCall } from "./graph/neighbours.js";
import { located } from "./quoting/bodies.js";
import type { LocatedUnit } from "./quoting/lines.js";
import { idsOf } from "./quoting/unit-rows.js";

const GRAPH_SCHEMA = "kpack/graph/v2";

export interface WholeGraph {
  schema: typeof GRAPH_SCHEMA;
  units: LocatedUnit[];
  relations: (Pick<RelationRow, "from" | "to" | "kind" | "level"> & {
    line: number;
    virtual: boolean;
    overrides: string[];
  })[];
  unknowns: (UnknownCall & { from: string })[];
  entries: EntryRow[];
  skipped: SkippedFile[];
}

const MAX_CALL = 120;
/** A name that so many methods share is no lead, and listing them at each call would grow with the square of the project. */
const MOST_NAMESAKES = 50;

export function wholeGraph(
  project: Project,
  settings: Settings,
): { graph: WholeGraph; warnings: Diagnostic[]; mistakes: Diagnostic[] } {
  const { semantics, entries } = new Analysis(project, settings, "all");
  const units = project.files.flatMap(({ definitions }) => definitions);
  const relations = semantics.links.all.map(({ from, to, kind, level, overrides, home, at }) => {
    const [line, virtual] = [home.file.lineAt(at), overrides.length > 0];
    return { from: from.id, to: to.id, kind, level, line, virtual, overrides: idsOf(overrides) };
  });
  const sites = units
    .flatMap((unit) => [...semantics.sites(unit), ...project.code(unit).implicitSites])
    .filter((site) => !semantics.isDeclared(site));
  const inOrder = (a: { from: string; line: number }, b: { from: string; line: number }): number =>
    compareText(a.from, b.from) || a.line - b.line;
  const graph: WholeGraph = {
    schema: GRAPH_SCHEMA,
    units: units.map(located),
    relations: relations.sort(inOrder),
    unknowns: sites.flatMap(unknownAt).sort(inOrder),
    entries: entryRows({ ...entries, all: [...entries.all, ...semantics.entries.outsideProduct()] }),
    skipped: [...project.skipped],
  };
  const warnings = [...semantics.entries.warnings, ...syntaxWarnings(project.files)];
  return { graph, warnings, mistakes: project.finder.mistakes };
}

function unknownAt(site: CallSite): WholeGraph["unknowns"] {
  const { verdict, from } = site;
  // A method of a value from outside the project was never read, though it is not the project's to explain.
  const isForeignMethod = verdict.is === "foreign" && verdict.level !== "resolved" && !site.isDecorator;
  if (verdict.is !== "unknown" && !isForeignMethod) return [];
  const isLead = verdict.is === "unknown" && (verdict.traced || verdict.candidates.length <= MOST_NAMESAKES);
  const reason = verdict.is === "unknown" ? verdict.reason : "foreign-receiver";
  const candidates = isLead ? idsOf(verdict.candidates) : [];
  return [{ from: from.id, line: from.file.lineAt(site.at), call: shorten(site.callee, MAX_CALL), reason, candidates }];
}
