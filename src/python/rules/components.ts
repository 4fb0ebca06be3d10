/** A class of the project that keeps what it acquires is a resource to whoever constructs it. */

import { getOrCreate } from "../../contract/collections.js";
import { type Finding, MAJOR } from "../../model/findings.js";
import type { Unit } from "../../model/units.js";
import { isNeverStarted } from "../graph/implicit.js";
import type { PythonLink } from "../graph/links.js";
import type { CodeIndex } from "../graph/unit-code.js";
import type { ClassInfo } from "../link/hierarchy.js";
import type { Definition } from "../link/source-file.js";
import type { Closers, Releases } from "../resources/releases.js";
import type { RuleSet } from "./rule-set.js";

/** How many calls may lie between a method and the release that makes it a closer. */
const MOST_CALLS = 2;

export class Components {
  private readonly closers = new Map<ClassInfo, Closers | null>();

  constructor(
    private readonly code: CodeIndex,
    private readonly releases: Releases,
    private readonly resources: RuleSet,
  ) {}

  openedBy(unit: Definition): Finding[] {
    return this.code.of(unit).sites.flatMap((site): Finding[] => {
      if (site.verdict.is !== "class") return [];
      const { type, level } = site.verdict;
      const initializers = site.verdict.initializers.map(({ definition }) => definition);
      const closers = getOrCreate(this.closers, type, () => this.closersOf(type, initializers));
      if (!closers) return [];
      const effect = { kind: "acquire", action: "component", name: type.definition.name } as const;
      const found = { rule: "opens-component", effect, statements: [site.statement], weight: MAJOR, level, site };
      return [{ ...found, role: "resource", fate: () => this.releases.fateOf(site, closers) }];
    });
  }

  /** By what its methods do, never by their names. Null if it keeps nothing, or others release that directly. */
  private closersOf(type: ClassInfo, initializers: readonly Definition[]): Closers | null {
    const fates = initializers.flatMap((init) => {
      const code = this.code.of(init);
      const isKept = ({ statements }: Finding): boolean =>
        code.stores.some(({ statement }) => statements.includes(statement));
      return this.resources.apply(code).flatMap((finding) => (isKept(finding) && finding.fate ? finding.fate() : []));
    });
    const releasers = new Set(fates.flatMap(({ all }) => all.map(({ unit }) => unit)));
    const releasesAll = (init: Unit): boolean =>
      releasers.has(init) && fates.every(({ release }) => release?.unit === init);
    if (fates.length === 0 || initializers.some(releasesAll)) return null;
    const { hierarchy } = this.code.program;
    const methods = type.memberNames.filter((name) => {
      const method = hierarchy.method(type, name);
      return method && !initializers.includes(method) && this.leadsTo(method, releasers, MOST_CALLS);
    });
    const isOwnMethod = ({ parent }: Unit): boolean =>
      parent?.kind === "class" && hierarchy.of(parent as Definition).family.has(type);
    if (methods.length === 0 && ![...releasers].every(isOwnMethod)) return null;
    return { methods, survivesWith: !methods.some((name) => /^__a?exit__$/.test(name)) };
  }

  /** Calling a generator runs none of its code. */
  private leadsTo(unit: Definition, releasers: ReadonlySet<Unit>, calls: number): boolean {
    if (unit.scope.yields.length > 0) return false;
    const code = this.code.of(unit);
    const runs = (link: PythonLink): boolean =>
      link.kind === "call" && !code.isDead(link.statement) && !isNeverStarted(link, code);
    const onward = calls > 0 ? code.links.filter(runs) : [];
    return releasers.has(unit) || onward.some(({ to }) => this.leadsTo(to, releasers, calls - 1));
  }
}
