/** All that comes of following the project's calls. */

import type { Neighbour } from "../contract/catalogue.js";
import { append } from "../contract/collections.js";
import type { Evidence } from "../contract/knowledge.js";
import type { Pin, Settings } from "../contract/settings.js";
import { UnitTable } from "../model/unit-table.js";
import type { Definition } from "../python/link/source-file.js";
import type { Sources } from "../python/load.js";
import { type Entries, findEntries } from "./entries/choose.js";
import type { ShownLink } from "./graph/call-graph.js";
import { Case } from "./obligations/evidence-builder.js";
import { Reaches } from "./obligations/reachable-code.js";
import { Project } from "./project.js";
import type { Bodies } from "./quoting/bodies.js";
import { type Findings, findingsIn, NO_FINDINGS } from "./quoting/unit-rows.js";
import { Ranking } from "./ranking/ranking.js";
import { Proofs } from "./roles/roles.js";
import type { Account } from "./unit-cache.js";

export class Analysis implements Account {
  readonly project: Project;
  readonly entries: Entries;
  readonly proofs: Proofs;
  readonly pins: { pin: Pin; unit: Definition }[];
  private reached: Reaches | undefined;
  private ranked: Ranking | undefined;
  private arrivals: UnitTable<ShownLink[]> | undefined;

  constructor(
    sources: Sources,
    settings: Settings,
    readonly bodies: Bodies,
  ) {
    const project = new Project(sources, settings);
    this.project = project;
    this.entries = findEntries(project, settings.entries);
    this.proofs = new Proofs(project.code, project.registrations, [...this.entries.primary, ...this.entries.all]);
    this.pins = settings.pins.flatMap((pin) => {
      const unit = project.finder.require(pin.unit, "the pinned unit");
      return unit ? [{ pin, unit }] : [];
    });
  }

  get reaches(): Reaches {
    this.reached ??= new Reaches(
      this.entries.primary.flatMap(({ starts }) => starts),
      this.project,
    );
    return this.reached;
  }

  get ranking(): Ranking {
    this.ranked ??= new Ranking(this.project, this.proofs, this.entries);
    return this.ranked;
  }

  findingsOf(unit: Definition): Findings {
    return this.project.program.isLinked(unit.file)
      ? findingsIn(unit, this.project, this.proofs.of(unit))
      : NO_FINDINGS;
  }

  callers(unit: Definition): Neighbour[] {
    if (!this.arrivals) {
      this.arrivals = new UnitTable();
      for (const link of this.project.graph.links)
        for (const to of [link.to, ...link.overrides]) append(this.arrivals, to, link);
    }
    return (this.arrivals.get(unit) ?? []).map((link) => neighbour(link.from, link));
  }

  callees(unit: Definition): Neighbour[] {
    return this.project.graph
      .leaving(unit)
      .map((link) => neighbour(link.to, link))
      .sort((a, b) => a.line - b.line);
  }

  ownership(unit: Definition): Evidence {
    const argued = new Case(this);
    argued.include(unit);
    return argued.close();
  }
}

function neighbour(other: Definition, { kind, level, home, file, at }: ShownLink): Neighbour {
  return { unit: other.id, kind, level, writtenIn: home.id, line: file.lineAt(at) };
}
