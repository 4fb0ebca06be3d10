import type { Catalogue } from "../contract/catalogue.js";
import { greatest, groupBy, put } from "../contract/collections.js";
import type { Diagnostic, Location, SkippedFile } from "../contract/diagnostic.js";
import { ownName } from "../contract/ids.js";
import type { Duty, Knowledge, Step, Suggestion, Unit, UnitBody } from "../contract/knowledge.js";
import type { EntryRow, ObligationRow, OutlineRow } from "../contract/pack.js";
import { RULES_VERSION } from "../contract/rules-version.js";
import type { Settings } from "../contract/settings.js";
import type { Purpose } from "../contract/vocabulary.js";
import { type Entry, entryRows } from "../model/entries.js";
import type { Definition } from "../python/link/source-file.js";
import type { Sources } from "../python/load.js";
import { Survey } from "../python/project.js";
import { MINOR } from "../python/rules/rule.js";
import { Analysis } from "./analysis.js";
import { PythonCatalogue } from "./catalogue.js";
import { effectDuty } from "./obligations/effect.js";
import { noEntryDuty, unreadEntriesDuties } from "./obligations/missing-entries.js";
import { pinnedDuty } from "./obligations/pinned.js";
import { startDuty } from "./obligations/start.js";
import { outlineOf } from "./outline.js";
import { Bodies, unitOf } from "./quoting/bodies.js";
import { worthOfLines } from "./ranking/line-score.js";
import { inWalkingOrder } from "./ranking/reading-order.js";
import { type Account, Atlas, type Pages, pageOf } from "./unit-cache.js";
import { syntaxWarnings } from "./warnings.js";

const SHORTEST_PROBE = 6;

/** What is known of a Python project, in the terms that the compiler asks for. */
export class PythonKnowledge implements Knowledge {
  readonly language = "python";
  readonly rulesVersion: number = RULES_VERSION;
  readonly snapshot: string;
  readonly skipped: readonly SkippedFile[];
  readonly catalogue: Catalogue;
  private readonly survey: Survey;
  private readonly bodies: Bodies;
  private readonly atlas: Atlas | undefined;
  private readonly units = new Map<string, Unit>();
  private analysed: Analysis | undefined;
  private entryRows: EntryRow[] | undefined;
  private projectName: string | undefined;
  private arrivals: Map<string, Step[]> | undefined;

  /** With the `pages` of the same sources and settings, calls are followed only for a question that these cannot answer. */
  constructor(
    private readonly sources: Sources,
    private readonly settings: Settings,
    pages?: Pages,
  ) {
    this.snapshot = sources.snapshot;
    this.skipped = sources.skipped;
    this.survey = new Survey(sources, settings);
    this.atlas = pages && new Atlas(pages, (unit) => this.body(unit).lines);
    const account = (): Account => this.atlas ?? this.analysis;
    this.bodies = new Bodies(this.survey.program, (unit) => account().findingsOf(unit));
    this.catalogue = new PythonCatalogue(this.survey, account, (unit) =>
      this.analysis.project.graph.unknownSites(unit),
    );
    if (!pages) this.analysed = new Analysis(sources, settings, this.bodies);
  }

  get unconsulted(): string[] {
    return this.sources.files.filter(({ isOpen }) => !isOpen).map(({ path }) => path);
  }

  get name(): string {
    this.projectName ??= nameOfProject(this.survey, this.analysis.entries.primary);
    return this.projectName;
  }

  get entries(): readonly EntryRow[] {
    this.entryRows ??= entryRows(this.analysis.entries.primary, this.analysis.entries.all);
    return this.entryRows;
  }

  get warnings(): readonly Diagnostic[] {
    return [...this.analysis.entries.warnings, ...syntaxWarnings(this.survey.product)];
  }

  get mistakes(): readonly Diagnostic[] {
    return this.atlas ? [] : this.analysis.project.finder.mistakes;
  }

  get faults(): readonly Diagnostic[] {
    return this.analysis.project.finder.faults;
  }

  /** For a later `PythonKnowledge`. Settings with a mistake must not be written down. */
  *pages(): Iterable<[unit: string, page: Uint8Array]> {
    const { analysis } = this;
    // The analysis has opened every file that a relation leads to.
    for (const { definitions } of this.sources.files.filter(({ isOpen }) => isOpen))
      for (const unit of definitions) yield [unit.id, pageOf(unit, analysis)];
  }

  unit(id: string): Unit | undefined {
    const known = this.units.get(id);
    const definition = known ? undefined : this.survey.program.definition(id);
    return definition ? put(this.units, id, unitOf(definition)) : known;
  }

  lookUp(written: string): Unit | Diagnostic {
    const found = this.survey.finder.lookUp(written);
    return "code" in found ? found : unitOf(found);
  }

  lookalikes(id: string, lines: readonly string[]): Unit[] {
    const name = ownName(id);
    // A quoted line is reflowed and masked, but not before its first bracket or quote.
    const probes = lines
      .map((line) => line.split(/[([{"'…]/)[0] ?? "")
      .filter((probe) => probe.length >= SHORTEST_PROBE);
    const isAlike = ({ file, scope }: Definition): boolean =>
      scope.name === name ||
      (scope.kind !== "module" && probes.some((probe) => file.text.slice(scope.start, scope.end).includes(probe)));
    return this.survey.program.files
      .filter((file) => this.survey.mayEnterCore({ file }))
      .flatMap(({ definitions }) => definitions.filter(isAlike))
      .map(unitOf);
  }

  body(id: string): UnitBody {
    return this.bodies.of(this.definition(id)).body;
  }

  locate(unit: string, line?: number): Location {
    const { file, scope } = this.definition(unit);
    const lines = this.body(unit).lines;
    const at = line ?? file.lineAt(file.facts.statements[scope.header]?.start ?? scope.start);
    const excerpt = lines.find(({ number }) => number === at)?.text;
    return { path: file.path, line: at, ...(excerpt !== undefined && { excerpt }) };
  }

  stepsFrom(id: string): Step[] {
    return this.analysis.project.graph.from(this.definition(id)).map((edge) => ({
      from: id,
      to: edge.to.id,
      kind: edge.is === "proven" ? edge.link.kind : "call",
      trust: edge.is !== "proven" ? "unknown" : edge.link.level === "declared" ? "declared" : "proven",
    }));
  }

  stepsTo(id: string): Step[] {
    this.arrivals ??= groupBy(
      this.analysis.project.program.linked.flatMap(({ definitions }) =>
        definitions.flatMap((unit) => this.stepsFrom(unit.id)),
      ),
      ({ to }) => to,
    );
    return this.arrivals.get(id) ?? [];
  }

  duties(sealed: readonly ObligationRow[] = []): Duty[] {
    const { project, proofs, bodies, ranking, reaches, entries, pins } = this.analysis;
    const context = { project, proofs, bodies, ranking, reaches, sealed: new Map(sealed.map((row) => [row.id, row])) };
    const pinned = pins.map(({ pin, unit }) => pinnedDuty(pin, unit, context));
    if (entries.primary.length === 0) return [noEntryDuty(context), ...pinned];

    return [
      ...entries.primary.map((entry) => startDuty(entry, context)),
      ...(this.settings.entries.length === 0 ? unreadEntriesDuties(this.sources, context) : []),
      effectDuty("assembly", context),
      effectDuty("persistence", context),
      ...pinned,
    ];
  }

  purposesOf(id: string): Purpose[] {
    const unit = this.definition(id);
    if (!this.survey.mayEnterCore(unit)) return [];
    const proofs = this.analysis.proofs.of(unit);
    const strongest = (failure: boolean): number =>
      greatest(proofs, ({ role, weight }) => ((role === "failure") === failure ? weight : 0), 0);
    const [handles, plays] = [strongest(true), strongest(false)];
    const purposes: Purpose[] = plays > 0 ? ["role", "detail"] : ["detail"];
    return handles <= MINOR ? purposes : handles >= plays ? ["handler", ...purposes] : [...purposes, "handler"];
  }

  suggest(chosen: readonly string[], accept: (unit: string) => "taken" | "refused" | "full"): Suggestion[] {
    return this.analysis.ranking.suggest(
      chosen.map((id) => this.definition(id)),
      ({ id }) => accept(id),
    );
  }

  worth(unit: string, blocks: ReadonlySet<string>): Map<string, number> {
    return worthOfLines(this.definition(unit), blocks, this.analysis.ranking.reach, this.analysis);
  }

  readingOrder(units: readonly string[]): string[] {
    const { entries, ranking, project } = this.analysis;
    const definitions = units.map((id) => this.definition(id));
    return inWalkingOrder(definitions, entries.primary, ranking.reach, project.graph).map(({ id }) => id);
  }

  outline(): OutlineRow[] {
    return outlineOf(this.analysis.project, this.analysis.ranking.reach);
  }

  private get analysis(): Analysis {
    this.analysed ??= new Analysis(this.sources, this.settings, this.bodies);
    return this.analysed;
  }

  private definition(id: string): Definition {
    return this.survey.definition(id);
  }
}

/** Never the folder's name, which differs from one checkout to the next. A launcher such as manage.py is no name. */
function nameOfProject({ name, product, program: { modules } }: Survey, primary: readonly Entry[]): string {
  const names = [...primary.map(({ unit }) => unit.file), ...product].map((file) =>
    modules.dottedName(modules.of(file)),
  );
  const inPackage = names.slice(0, Math.max(1, primary.length)).find((each) => each.includes("."));
  return name ?? ((inPackage ?? names[0])?.split(".")[0] || "This project");
}
