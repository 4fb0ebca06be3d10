/** The roles that each unit can prove: by a rule, by a registration, as an entry, or through a thin wrapper. */

import { append, getOrCreate } from "../../contract/collections.js";
import type { Role } from "../../contract/vocabulary.js";
import { type CallSite, callsProject } from "../../model/calls.js";
import { type Effect, isEndpoint } from "../../model/effects.js";
import type { Entry } from "../../model/entries.js";
import { type Finding, MAJOR, MINOR, NOTABLE, type Registration } from "../../model/findings.js";
import { type Unit, UnitTable } from "../../model/units.js";
import type { CallGraph } from "../graph/call-graph.js";
import { ThinWrappers } from "./wrappers.js";

type Sweep = (unit: Unit) => readonly Finding[];

export class Roles {
  private readonly own = new UnitTable<Finding[]>();
  private readonly all = new UnitTable<Finding[]>();
  private readonly sweeps = new Map<string, Sweep>();
  private readonly rules: (unit: Unit) => Finding[];
  private readonly wrappers: ThinWrappers;
  private readonly starts = new UnitTable<Entry>();
  private readonly shown = new UnitTable<Registration[]>();
  private readonly registered = new UnitTable<Registration[]>();

  constructor(
    private readonly graph: CallGraph,
    entries: readonly Entry[],
  ) {
    this.rules = graph.semantics.rulesFor();
    this.wrappers = new ThinWrappers(graph, (unit) => this.direct(unit));
    // A command or guard says more about a unit than its being public does.
    for (const entry of entries.filter(({ form }) => form === "public-api"))
      for (const { unit } of entry.starts) this.starts.set(unit, entry);
    for (const entry of entries.toReversed()) if (entry.form !== "public-api") this.starts.set(entry.unit, entry);
    for (const each of graph.semantics.registrations) {
      if (each.home !== each.to) append(this.shown, each.home, each);
      append(this.registered, each.to, each);
    }
  }

  isRegistered(unit: Unit): boolean {
    return this.registered.get(unit) !== undefined;
  }

  /** What the unit's own statements show, with no resource followed yet. */
  direct(unit: Unit): Finding[] {
    return this.own.get(unit) ?? this.own.set(unit, this.find(unit, this.rules));
  }

  /** Like `direct`, for a sweep over the whole program that asks after a few roles. */
  withRoles(roles: readonly Role[]): Sweep {
    return getOrCreate(this.sweeps, roles.join(), () => {
      const rules = this.graph.semantics.rulesFor(roles);
      const isAsked = ({ role }: Finding): boolean => roles.includes(role);
      const found = new UnitTable<Finding[]>();
      return (unit) =>
        found.get(unit) ?? found.set(unit, (this.own.get(unit) ?? this.find(unit, rules)).filter(isAsked));
    });
  }

  /** The direct findings, and those that come through wrappers and components. */
  withIndirect(unit: Unit): Finding[] {
    const indirect = [...this.graph.semantics.componentsOpenedBy(unit), ...this.wrappers.behind(unit).map(deferred)];
    return [...this.direct(unit), ...indirect];
  }

  /** All findings, each acquisition with its release. */
  of(unit: Unit): Finding[] {
    const followed = (): Finding[] => this.withIndirect(unit).map((each) => withRelease(each, unit));
    return this.all.get(unit) ?? this.all.set(unit, followed());
  }

  /** The first call into the project, else the first statement, else the header. */
  openingStatement(unit: Unit): number {
    const code = this.graph.project.code(unit);
    const { working, statements } = code;
    const isWork = ({ statement }: CallSite): boolean =>
      working.includes(statement) && code.statement(statement).kind !== "raise";
    const call = this.graph.semantics
      .sites(unit)
      .find((site) => callsProject(site) && !site.onlyReports && isWork(site));
    const { header } = unit;
    return (
      call?.statement ?? working.find((index) => index !== header) ?? (header >= 0 ? header : (statements[0] ?? header))
    );
  }

  private find(unit: Unit, rules: (unit: Unit) => Finding[]): Finding[] {
    const wiring = this.shown.get(unit)?.map(asWiring) ?? [];
    return this.asEntry(unit).concat(wiring, this.asHandler(unit), rules(unit).map(deferred));
  }

  private asEntry(unit: Unit): Finding[] {
    const entry = this.starts.get(unit);
    if (!entry) return [];
    const { form, name, level } = entry;
    const statements = [(entry.unit === unit ? entry.statement : undefined) ?? this.openingStatement(unit)];
    const action = form === "public-api" ? "public" : form === "script" ? "script" : "other";
    const weight = action === "public" ? MINOR / 2 : MAJOR;
    return [{ role: "entry", rule: form, effect: { kind: "start", action, target: name }, statements, weight, level }];
  }

  /** By the first registration for which a framework calls the unit. */
  private asHandler(unit: Unit): Finding[] {
    const first = this.registered.get(unit)?.find(({ effect }) => effect.kind !== "wire");
    if (!first) return [];
    const { rule, effect, level, home, site, assembles } = first;
    const found = { rule, effect, level, statements: [home === unit ? site.statement : this.openingStatement(unit)] };
    if (effect.kind === "fail") return [{ ...found, role: "failure", weight: MAJOR }];
    if (effect.kind === "hook") return [{ ...found, role: "wiring", weight: NOTABLE, assembles }];
    return [
      { ...found, role: "entry", weight: NOTABLE },
      { ...found, role: "dispatch", weight: MINOR },
    ];
  }
}

/** A registration, as a finding in the unit that makes it. */
function asWiring({ rule, effect: registered, level, to, site, assembles }: Registration): Finding {
  const effect: Effect = isEndpoint(registered)
    ? { kind: "wire", action: registered.kind }
    : registered.kind === "wire" && registered.action !== "mount"
      ? registered
      : { kind: "wire", action: "mount", name: to.kind === "module" ? to.file.path : to.name };
  return { role: "wiring", rule, effect, statements: [site.statement], weight: NOTABLE, level, assembles };
}

function deferred(finding: Finding): Finding {
  if (!finding.site?.inLambda) return finding;
  return { ...finding, effect: { ...finding.effect, inLambda: true }, weight: Math.min(finding.weight, MINOR) };
}

function withRelease(finding: Finding, unit: Unit): Finding {
  const fate = finding.fate?.();
  if (!fate) return finding;
  const followed = { ...finding, fate: () => fate };
  const { release } = fate;
  if (!release || release.how === "with") return followed;
  const isHere = release.unit === unit;
  const released = { how: release.how, in: isHere ? null : release.unit.qualifiedName };
  return { ...followed, effect: { ...finding.effect, released }, highlights: isHere ? [release.statement] : [] };
}
