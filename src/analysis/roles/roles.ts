/** The roles that each unit can prove: by a rule, by a registration, as an entry, or through a thin wrapper. */

import { getOrCreate } from "../../contract/collections.js";
import type { Role } from "../../contract/vocabulary.js";
import type { Entry } from "../../model/entries.js";
import { UnitTable } from "../../model/unit-table.js";
import { type CodeIndex, phrase, type UnitCode } from "../../python/graph/unit-code.js";
import { ROLE_RULES } from "../../python/libraries/index.js";
import type { Definition } from "../../python/link/source-file.js";
import { Components } from "../../python/resources/components.js";
import { type Fate, Releases } from "../../python/resources/releases.js";
import type { Registered, Registrations } from "../../python/rules/registrations.js";
import { callsProject, MAJOR, MINOR, NOTABLE, onlyReports, type Proof } from "../../python/rules/rule.js";
import { deferred, RuleSet } from "../../python/rules/rule-set.js";
import { Wrappers } from "./wrappers.js";

export interface PairedProof extends Proof {
  /** Set for an acquisition. */
  fate?: Fate;
}

type Sweep = (unit: Definition) => readonly Proof[];

export class Proofs {
  private readonly ruled = new UnitTable<Proof[]>();
  private readonly rules = new RuleSet(ROLE_RULES);
  private readonly sweeps = new Map<string, Sweep>();
  private readonly all = new Map<Definition, PairedProof[]>();
  private readonly releases: Releases;
  private readonly components: Components;
  private readonly wrappers: Wrappers;
  private readonly starts = new UnitTable<Entry>();

  constructor(
    private readonly code: CodeIndex,
    private readonly registrations: Registrations,
    entries: readonly Entry[],
  ) {
    this.releases = new Releases(code);
    this.components = new Components(code, this.releases, (unit) => this.direct(unit));
    this.wrappers = new Wrappers(code, (unit) => this.direct(unit));
    // A command or guard says more about a unit than its being public does.
    for (const entry of entries.filter(({ form }) => form === "public-api"))
      for (const { unit } of entry.starts) this.starts.set(unit, entry);
    for (const entry of entries.toReversed()) if (entry.form !== "public-api") this.starts.set(entry.unit, entry);
  }

  /** What the unit's own statements show, with no resource followed yet. */
  direct(unit: Definition): Proof[] {
    const known = this.ruled.get(unit);
    if (known) return known;
    const code = this.code.of(unit);
    return this.ruled.set(unit, this.asEntry(code).concat(this.registered(code), this.rules.apply(code)));
  }

  /** Like `direct`, for a sweep over the whole program that asks after a few roles. */
  withRoles(roles: readonly Role[]): Sweep {
    return getOrCreate(this.sweeps, roles.join(), () => {
      const rules = new RuleSet(ROLE_RULES.filter(({ role }) => roles.includes(role)));
      const isAsked = ({ role }: Proof): boolean => roles.includes(role);
      const found = new UnitTable<Proof[]>();
      const find = (code: UnitCode): Proof[] =>
        (roles.includes("entry") ? this.asEntry(code) : []).concat(this.registered(code), rules.apply(code));
      return (unit) =>
        found.get(unit) ?? found.set(unit, (this.ruled.get(unit) ?? find(this.code.of(unit))).filter(isAsked));
    });
  }

  /** The direct ones, and those that come through wrappers and components. */
  unpaired(unit: Definition): Proof[] {
    return [
      ...this.direct(unit),
      ...this.components.proofsOf(unit),
      ...this.wrappers.proofsOf(unit).map((proof) => deferred(proof, this.code.of(unit))),
    ];
  }

  of(unit: Definition): PairedProof[] {
    return getOrCreate(this.all, unit, () => this.unpaired(unit).map((proof) => this.paired(proof, unit)));
  }

  private asEntry(code: UnitCode): Proof[] {
    const entry = this.starts.get(code.definition);
    if (!entry) return [];
    const statements = [
      entry.unit === code.definition && entry.statement !== undefined ? entry.statement : openingStatement(code),
    ];
    const isPublic = entry.form === "public-api";
    const says = isPublic ? "is public" : entry.form === "script" ? `starts ${phrase(entry.name)}` : "is an entry";
    return [
      { role: "entry", rule: entry.form, statements, says, weight: isPublic ? MINOR / 2 : MAJOR, level: entry.level },
    ];
  }

  private registered(code: UnitCode): Proof[] {
    if (!this.registrations.involve(code.definition)) return [];
    const proofOf = (
      { rule, site }: Registered,
      role: Role,
      says: string,
      weight: number,
      statement = site.call.statement,
    ): Proof => {
      return {
        role,
        rule,
        statements: [statement],
        says,
        weight,
        level: site.verdict.is === "foreign" ? site.verdict.level : "inferred",
      };
    };
    const made = this.registrations.shownIn(code.definition).filter(({ to }) => to !== code.definition);
    const handled = this.registrations
      .of(code.definition)
      .filter(({ kind }) => kind !== "mount")
      .slice(0, 1);
    return [
      ...made.map((each) =>
        proofOf(
          each,
          "wiring",
          each.says ??
            (["routes", "commands", "tasks"].includes(each.kind)
              ? `registers ${each.kind}`
              : `brings in ${nameOfTarget(each)}`),
          NOTABLE,
        ),
      ),
      ...handled.flatMap((each) => {
        const statement = each.home === code.definition ? each.site.call.statement : openingStatement(code);
        if (each.kind === "error-handler") return [proofOf(each, "failure", each.label, MAJOR, statement)];
        if (each.kind === "hook") return [proofOf(each, "wiring", each.label, NOTABLE, statement)];
        const says = `${each.kind === "routes" ? "serves" : `is the ${each.kind.slice(0, -1)}`} ${phrase(each.label)}`;
        return [proofOf(each, "entry", says, NOTABLE, statement), proofOf(each, "dispatch", says, MINOR, statement)];
      }),
    ];
  }

  private paired(proof: Proof, unit: Definition): PairedProof {
    if (!proof.acquires || !proof.site) return proof;
    const fate = this.releases.fateOf(proof.site, proof.acquires);
    const { release } = fate;
    if (!release || release.how === "with") return { ...proof, fate };
    const where = release.unit === unit ? "" : ` in ${release.unit.scope.qualifiedName}`;
    const when = {
      call: where ? "" : " here",
      finally: `${where ? " under" : " in"} \`finally\``,
      handler: " only on an error",
    }[release.how];
    const says = `${proof.says}, released${where}${when}`;
    return { ...proof, fate, says, highlights: release.unit === unit ? [release.statement] : [] };
  }
}

function nameOfTarget({ to }: Registered): string {
  return to.scope.kind === "module" ? to.file.path : to.scope.name;
}

/** The first call into the project, else the first statement, else the header. */
export function openingStatement(code: UnitCode): number {
  const work = code.working;
  const call = code.sites.find(
    (site) =>
      callsProject(site) &&
      !onlyReports(site) &&
      work.includes(site.call.statement) &&
      code.statement(site.call.statement).kind !== "raise",
  );
  const { header } = code.definition.scope;
  return (
    call?.call.statement ??
    work.find((index) => index !== header) ??
    (header >= 0 ? header : (code.statements[0] ?? header))
  );
}
