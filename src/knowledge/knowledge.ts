import type { Catalogue } from "../contract/catalogue.js";
import { groupBy, present } from "../contract/collections.js";
import type { Diagnostic, Location, SkippedFile } from "../contract/diagnostic.js";
import { ownName } from "../contract/ids.js";
import type { Duty, Knowledge, Step, Suggestion, Unit, UnitBody } from "../contract/knowledge.js";
import { sortedBy } from "../contract/order.js";
import type { EntryRow, ObligationRow, OutlineRow } from "../contract/pack.js";
import type { Pin, Settings } from "../contract/settings.js";
import type { Purpose } from "../contract/vocabulary.js";
import type { Definition } from "../python/link/source-file.js";
import type { Sources } from "../python/load.js";
import { isPartlyRead } from "./areas.js";
import { Bodies, unitOf } from "./bodies.js";
import { PythonCatalogue } from "./catalogue/catalogue.js";
import { Case, type Context } from "./duties/case.js";
import { effectDuty } from "./duties/effect.js";
import { pinnedDuty } from "./duties/pinned.js";
import { Reaches } from "./duties/reaches.js";
import { startDuty } from "./duties/start.js";
import { unreadEntriesDuty } from "./duties/unread.js";
import { type Entry, entryRows } from "./entries/entry.js";
import { type Entries, findEntries } from "./entries/find.js";
import { outlineOf } from "./outline.js";
import { Project } from "./project.js";
import { Proofs } from "./proofs.js";
import { Ranking } from "./ranking/ranking.js";
import { worthOfLines } from "./ranking/worth.js";
import { MINOR } from "./rules/rule.js";
import { RULES_VERSION } from "./rules/version.js";
import { syntaxWarnings } from "./warnings.js";

const SHORTEST_PROBE = 6;

/** What is known of a Python project, in the terms that the compiler asks for. */
export class PythonKnowledge implements Knowledge {
  readonly language = "python";
  readonly rulesVersion: number = RULES_VERSION;
  readonly name: string;
  readonly snapshot: string;
  readonly skipped: readonly SkippedFile[];
  readonly warnings: readonly Diagnostic[];
  readonly mistakes: readonly Diagnostic[];
  readonly faults: readonly Diagnostic[];
  readonly entries: readonly EntryRow[];
  private readonly context: Omit<Context, "sealed" | "ranking" | "reaches">;
  private readonly found: Entries;
  private readonly pins: { pin: Pin; unit: Definition }[];
  private readonly mayMissEntries: boolean;
  private reached: Reaches | undefined;
  private ranked: Ranking | undefined;
  private arrivals: Map<string, Step[]> | undefined;
  private catalogued: Catalogue | undefined;

  constructor(sources: Sources, settings: Settings) {
    const project = new Project(sources, settings);
    this.found = findEntries(project, settings.entries);
    this.mayMissEntries = settings.entries.length === 0 && isPartlyRead(sources);
    const proofs = new Proofs(project.code, project.registrations, [...this.found.primary, ...this.found.all]);
    this.context = { project, proofs, bodies: new Bodies(project, proofs) };
    this.pins = settings.pins.flatMap((pin) => {
      const unit = project.finder.require(pin.unit, "the pinned unit");
      return unit ? [{ pin, unit }] : [];
    });
    this.entries = entryRows(this.found.primary, this.found.all);
    this.name = nameOfProject(project, this.found.primary);
    this.snapshot = sources.snapshot;
    this.skipped = sources.skipped;
    this.warnings = [...this.found.warnings, ...syntaxWarnings(project.product)];
    this.mistakes = project.finder.mistakes;
    this.faults = project.finder.faults;
  }

  get catalogue(): Catalogue {
    this.catalogued ??= new PythonCatalogue({ ...this.context, reaches: this.reaches });
    return this.catalogued;
  }

  unit(id: string): Unit | undefined {
    const definition = this.context.project.program.definition(id);
    return definition && unitOf(definition);
  }

  lookUp(written: string): Unit | Diagnostic {
    const found = this.context.project.finder.lookUp(written);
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
    const { project } = this.context;
    return project.program.units.filter((unit) => project.mayEnterCore(unit) && isAlike(unit)).map(unitOf);
  }

  body(id: string): UnitBody {
    return this.context.bodies.of(this.definition(id)).body;
  }

  locate(unit: string, line?: number): Location {
    const { file, scope } = this.definition(unit);
    const lines = this.body(unit).lines;
    const at = line ?? file.lineAt(file.facts.statements[scope.header]?.start ?? scope.start);
    const excerpt = lines.find(({ number }) => number === at)?.text;
    return { path: file.path, line: at, ...(excerpt !== undefined && { excerpt }) };
  }

  stepsFrom(id: string): Step[] {
    return this.context.project.graph.from(this.definition(id)).map((edge) => ({
      from: id,
      to: edge.to.id,
      kind: edge.is === "proven" ? edge.link.kind : "call",
      trust: edge.is !== "proven" ? "unknown" : edge.link.level === "declared" ? "declared" : "proven",
    }));
  }

  stepsTo(id: string): Step[] {
    this.arrivals ??= groupBy(
      this.context.project.program.linked.flatMap(({ definitions }) =>
        definitions.flatMap((unit) => this.stepsFrom(unit.id)),
      ),
      ({ to }) => to,
    );
    return this.arrivals.get(id) ?? [];
  }

  duties(sealed: readonly ObligationRow[] = []): Duty[] {
    const { primary } = this.found;
    const context = {
      ...this.context,
      ranking: this.ranking,
      reaches: this.reaches,
      sealed: new Map(sealed.map((row) => [row.id, row])),
    };
    const pinned = this.pins.map(({ pin, unit }) => pinnedDuty(pin, unit, context));
    if (primary.length === 0) {
      const missing = new Case(context);
      missing.claim({
        kind: "entry",
        subject: "project",
        state: "unmet",
        note: "no entry point was found; name one with --entry or in the configuration",
      });
      return [{ id: "entry", options: [missing.close()] }, ...pinned];
    }
    return [
      ...primary.map((entry) => startDuty(entry, context)),
      ...(this.mayMissEntries ? [unreadEntriesDuty(context)] : []),
      effectDuty("assembly", context),
      effectDuty("persistence", context),
      ...pinned,
    ];
  }

  purposesOf(id: string): Purpose[] {
    const unit = this.definition(id);
    if (!this.context.project.mayEnterCore(unit)) return [];
    const proofs = this.context.proofs.of(unit);
    const strongest = (failure: boolean): number =>
      Math.max(0, ...proofs.filter(({ role }) => (role === "failure") === failure).map(({ weight }) => weight));
    const [handles, plays] = [strongest(true), strongest(false)];
    const purposes: Purpose[] = plays > 0 ? ["role", "detail"] : ["detail"];
    return handles <= MINOR ? purposes : handles >= plays ? ["handler", ...purposes] : [...purposes, "handler"];
  }

  suggest(chosen: readonly string[], accept: (unit: string) => "taken" | "refused" | "full"): Suggestion[] {
    return this.ranking.suggest(
      chosen.map((id) => this.definition(id)),
      ({ id }) => accept(id),
    );
  }

  worth(unit: string, blocks: ReadonlySet<string>): Map<string, number> {
    return worthOfLines(this.definition(unit), blocks, this.ranking.reach, this.context);
  }

  readingOrder(units: readonly string[]): string[] {
    const { reach } = this.ranking;
    const { graph } = this.context.project;
    const starts = this.found.primary.flatMap((entry) => entry.starts.map(({ unit }) => unit));
    // The way from an entry, as the place of each call in its caller, sorts into the order of a walk.
    const way = (id: string): string => {
      const path = reach.pathTo(this.definition(id));
      const root = starts.indexOf(path[0] as Definition);
      const calls = path
        .slice(1)
        .map((to, index) => graph.from(path[index] as Definition).findIndex((edge) => edge.to === to));
      const place = (index: number): string => String(index).padStart(6, "0");
      return [root < 0 ? `~${path[0]?.id} ` : place(root), ...calls.map(place)].join("");
    };
    return sortedBy(units, way);
  }

  outline(): OutlineRow[] {
    return outlineOf(this.context.project, this.ranking.reach);
  }

  private get reaches(): Reaches {
    this.reached ??= new Reaches(
      this.found.primary.flatMap(({ starts }) => starts),
      this.context.project,
    );
    return this.reached;
  }

  private get ranking(): Ranking {
    this.ranked ??= new Ranking(this.context.project, this.context.proofs, this.found);
    return this.ranked;
  }

  private definition(id: string): Definition {
    return present(this.context.project.program.definition(id), `unit ${id}`);
  }
}

/** Never the folder's name, which differs from one checkout to the next. A launcher such as manage.py is no name. */
function nameOfProject({ name, product, program: { modules } }: Project, primary: readonly Entry[]): string {
  const names = [...primary.map(({ unit }) => unit.file), ...product].map((file) =>
    modules.dottedName(modules.of(file)),
  );
  const inPackage = names.slice(0, Math.max(1, primary.length)).find((each) => each.includes("."));
  return name ?? ((inPackage ?? names[0])?.split(".")[0] || "This project");
}
