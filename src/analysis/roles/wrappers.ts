/** Effects pass up through thin wrappers: a unit that calls `write_pidfile` writes the pidfile. */
import { getOrCreate } from "../../contract/collections.js";
import { bestFirst } from "../../contract/order.js";
import type { Role } from "../../contract/vocabulary.js";
import type { Site } from "../../python/graph/judge.js";
import type { CodeIndex, UnitCode } from "../../python/graph/unit-code.js";
import { type Definition, isFunction } from "../../python/link/source-file.js";
import { MINOR, NOTABLE, onlyReports, type Proof } from "../../python/rules/rule.js";

export const THROUGH_WRAPPER = "through-wrapper";

const PASSED_UP: readonly Role[] = ["persistence", "resource", "config", "wiring", "dispatch"];
/** These say how the callee itself is written or reached, and nothing of its caller. */
const STAYS_PUT = /^(cleans-up|work-loop|branch-dispatch|gateway-callable)$/;
/** For the unit that has the effect, and for one that only hands the call on to it. */
const MOST_STATEMENTS = [40, 10];
/** What so many call is part of the furniture, as a logger is, and tells little of any one caller. */
const COMMON_CALLERS = 8;
const MOST_OVERRIDES = 3;

interface Effect {
  proof: Proof;
  /** The unit whose own code has it. */
  home: Definition;
  weight: number;
  /** A branch or handler on the way may keep it from happening for this caller. */
  isConditional: boolean;
}

export class Wrappers {
  private readonly effects = MOST_STATEMENTS.map(() => new Map<Definition, Effect[]>());

  constructor(
    private readonly code: CodeIndex,
    private readonly direct: (unit: Definition) => readonly Proof[],
  ) {}

  proofsOf(unit: Definition): Proof[] {
    return this.code.of(unit).sites.flatMap((site) => {
      const level = site.verdict.is === "function" ? site.verdict.level : "resolved";
      return this.behind(site, MOST_STATEMENTS.length - 1).map(({ proof, home, weight, isConditional }) => ({
        role: proof.role,
        rule: THROUGH_WRAPPER,
        statements: [site.call.statement],
        says: `${proof.says} (${isConditional ? "conditionally " : ""}in ${nameOfHome(home, site)})`,
        weight,
        level: level === "resolved" ? proof.level : level,
        site,
      }));
    });
  }

  /** The strongest effect of each role that a call leads to. */
  private behind(site: Site, depth: number): Effect[] {
    if (site.verdict.is !== "function" || onlyReports(site)) return [];
    const { definition, overrides } = site.verdict.target;
    const callees = [definition, ...(overrides.length <= MOST_OVERRIDES ? overrides : [])].filter(
      (callee) => callee !== site.from,
    );
    const all = bestFirst(
      callees.flatMap((callee) => this.offeredBy(callee, depth)),
      ({ weight }) => weight,
    );
    return PASSED_UP.flatMap((role) => all.find(({ proof, home }) => proof.role === role && home !== site.from) ?? []);
  }

  private offeredBy(callee: Definition, depth: number): Effect[] {
    return getOrCreate(this.effects[depth] ?? new Map(), callee, () => {
      const code = this.code.of(callee);
      const size = isFunction(callee) ? code.working.length : Infinity;
      if (size > (MOST_STATEMENTS[0] ?? 0)) return [];
      const own = this.direct(callee)
        .filter(({ rule }) => !STAYS_PUT.test(rule))
        .map((proof) => ({
          proof,
          home: callee,
          weight: proof.weight,
          isConditional: isBranched(proof.statements[0], code),
        }));
      const handsOn = depth > 0 && size <= (MOST_STATEMENTS[depth] ?? 0);
      const inner = handsOn
        ? code.sites.flatMap((site) =>
            this.behind(site, depth - 1).map((effect) => ({
              ...effect,
              isConditional: effect.isConditional || isBranched(site.call.statement, code),
            })),
          )
        : [];
      const isCommon = new Set(code.callers.map(({ from }) => from)).size >= COMMON_CALLERS;
      return [...own, ...inner]
        .filter(({ weight }) => weight >= NOTABLE)
        .map((effect) => ({
          ...effect,
          weight: isCommon || effect.proof.rule === "run-time-dispatch" ? MINOR : effect.weight - MINOR,
        }));
    });
  }
}

/** An override is named with its class, since it is only one of the bodies that the call may run. */
function nameOfHome({ scope }: Definition, { verdict }: Site): string {
  return verdict.is === "function" && verdict.target.overrides.length > 0 ? scope.qualifiedName : scope.name;
}

function isBranched(statement: number | undefined, code: UnitCode): boolean {
  return (
    statement !== undefined &&
    code
      .clausesOver(statement)
      .some(({ kind }) => kind === "if" || kind === "else" || kind === "match" || kind === "except")
  );
}
