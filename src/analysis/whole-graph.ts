/** Every unit, relation and unknown of a project, with today's lines. */

import type { Diagnostic, SkippedFile } from "../contract/diagnostic.js";
import type { Unit } from "../contract/knowledge.js";
import { compareText, sortedDistinct } from "../contract/order.js";
import type { EntryRow } from "../contract/pack.js";
import type { Settings } from "../contract/settings.js";
import { shorten } from "../contract/text.js";
import type { Level, RelationKind, UnknownReason } from "../contract/vocabulary.js";
import { entryRows } from "../model/entries.js";
import { moduleEntries } from "../python/entries/modules.js";
import type { Site } from "../python/graph/judge.js";
import { calleeText } from "../python/graph/unit-code.js";
import type { Sources } from "../python/load.js";
import { findEntries } from "./entries/choose.js";
import { Project } from "./project.js";
import { unitOf } from "./quoting/bodies.js";
import { syntaxWarnings } from "./warnings.js";

const GRAPH_SCHEMA = "kpack/graph/v2";

export interface WholeGraph {
  schema: typeof GRAPH_SCHEMA;
  units: Unit[];
  relations: {
    from: string;
    to: string;
    kind: RelationKind;
    level: Level;
    line: number;
    virtual: boolean;
    overrides: string[];
  }[];
  unknowns: { from: string; line: number; call: string; reason: UnknownReason; candidates: string[] }[];
  entries: EntryRow[];
  skipped: SkippedFile[];
}

const MAX_CALL = 120;
/** A name that so many methods share is no lead, and listing them at each call would grow with the square of the project. */
const MOST_NAMESAKES = 50;

export function wholeGraph(
  sources: Sources,
  settings: Settings,
): { graph: WholeGraph; warnings: Diagnostic[]; mistakes: Diagnostic[] } {
  const project = new Project(sources, settings, true);
  const { program } = project;
  const entries = findEntries(project, settings.entries);
  const product = new Set(project.product);
  const sideEntries = sources.files
    .filter((file) => !product.has(file))
    .flatMap((file) => moduleEntries(file, program));
  const relations = project.graph.links.map(({ from, to, kind, level, overrides, file, at }) => {
    return {
      from: from.id,
      to: to.id,
      kind,
      level,
      line: file.lineAt(at),
      virtual: overrides.length > 0,
      overrides: sortedDistinct(overrides.map(({ id }) => id)),
    };
  });
  const sites = sources.files
    .flatMap((file) => program.sitesOfFile(file))
    .filter((site) => !project.graph.declared.sites.has(site));
  const inOrder = (a: { from: string; line: number }, b: { from: string; line: number }): number =>
    compareText(a.from, b.from) || a.line - b.line;
  const graph: WholeGraph = {
    schema: GRAPH_SCHEMA,
    units: program.units.map(unitOf),
    relations: relations.sort(inOrder),
    unknowns: sites.flatMap(unknownAt).sort(inOrder),
    entries: entryRows(entries.primary, [...entries.all, ...sideEntries]),
    skipped: sources.skipped,
  };
  return {
    graph,
    warnings: [...entries.warnings, ...syntaxWarnings(sources.files)],
    mistakes: project.finder.mistakes,
  };
}

function unknownAt(site: Site): WholeGraph["unknowns"] {
  const { verdict, file, call, from } = site;
  // A method of a value from outside the project was never read, though it is not the project's to explain.
  const isForeignMethod = verdict.is === "foreign" && verdict.level !== "resolved" && call.decorates < 0;
  if (verdict.is !== "unknown" && !isForeignMethod) return [];
  const isLead = verdict.is === "unknown" && (verdict.traced || verdict.candidates.length <= MOST_NAMESAKES);
  return [
    {
      from: from.id,
      line: file.lineAt(call.at),
      call: shorten(calleeText(site), MAX_CALL),
      reason: verdict.is === "unknown" ? verdict.reason : "foreign-receiver",
      candidates: isLead ? sortedDistinct(verdict.candidates.map(({ id }) => id)) : [],
    },
  ];
}
