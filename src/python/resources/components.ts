/** A class of the project that keeps what it acquires is a resource to whoever constructs it. */
import { getOrCreate } from "../../contract/collections.js";
import type { CodeIndex } from "../graph/unit-code.js";
import type { ClassInfo } from "../link/hierarchy.js";
import type { Definition } from "../link/source-file.js";
import { type Closers, MAJOR, type Proof } from "../rules/rule.js";
import type { Releases } from "./releases.js";

/** How many calls may lie between a method and the release that makes it a closer. */
const MOST_CALLS = 2;

export class Components {
  private readonly closers = new Map<ClassInfo, Closers | null>();

  constructor(
    private readonly code: CodeIndex,
    private readonly releases: Releases,
    private readonly direct: (unit: Definition) => readonly Proof[],
  ) {}

  proofsOf(unit: Definition): Proof[] {
    return this.code.of(unit).sites.flatMap((site): Proof[] => {
      if (site.verdict.is !== "class") return [];
      const { type, level, initializers } = site.verdict;
      const acquires = getOrCreate(this.closers, type, () =>
        this.closersOf(
          type,
          initializers.map(({ definition }) => definition),
        ),
      );
      if (!acquires) return [];
      const says = `opens ${type.definition.scope.name}`;
      return [
        {
          role: "resource",
          rule: "opens-component",
          statements: [site.call.statement],
          says,
          weight: MAJOR,
          level,
          site,
          acquires,
        },
      ];
    });
  }

  /** By what its methods do, never by their names. Null if it keeps nothing, or others release that directly. */
  private closersOf(type: ClassInfo, initializers: readonly Definition[]): Closers | null {
    const kept = initializers.flatMap((init) =>
      this.direct(init).filter(({ statements }) =>
        this.code.of(init).stores.some(({ statement }) => statements.includes(statement)),
      ),
    );
    const fates = kept.flatMap(({ site, acquires }) =>
      site && acquires ? [this.releases.fateOf(site, acquires)] : [],
    );
    const releasers = new Set(fates.flatMap(({ all }) => all.map(({ unit }) => unit)));
    if (
      fates.length === 0 ||
      initializers.some((init) => releasers.has(init) && fates.every(({ release }) => release?.unit === init))
    )
      return null;
    const { hierarchy } = this.code.program;
    const methods = type.memberNames.filter((name) => {
      const method = hierarchy.method(type, name);
      return method && !initializers.includes(method) && this.leadsTo(method, releasers, MOST_CALLS);
    });
    const isOwnMethod = ({ parent }: Definition): boolean =>
      parent?.scope.kind === "class" && hierarchy.of(parent).family.has(type);
    if (methods.length === 0 && ![...releasers].every(isOwnMethod)) return null;
    return { methods, survivesWith: !methods.some((name) => /^__a?exit__$/.test(name)) };
  }

  /** Calling a generator runs none of its code. */
  private leadsTo(unit: Definition, releasers: ReadonlySet<Definition>, calls: number): boolean {
    if (unit.scope.yields.length > 0) return false;
    const onward = calls > 0 ? this.code.of(unit).links.filter(({ kind }) => kind === "call") : [];
    return releasers.has(unit) || onward.some(({ to }) => this.leadsTo(to, releasers, calls - 1));
  }
}
