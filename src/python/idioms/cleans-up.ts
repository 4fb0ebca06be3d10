import type { Site } from "../graph/judge.js";
import type { UnitCode } from "../graph/unit-code.js";
import { callsProject, MAJOR, MINOR, NOTABLE, onlyReports, type RoleRule } from "../rules/rule.js";

/** Undoes something in `finally`, or after the `yield` of a context manager. */
export const cleansUp: RoleRule = {
  id: "cleans-up",
  role: "resource",
  *find(unit) {
    const { isContextManager } = unit.program.flow.styleOf(unit.definition);
    const yielding = isContextManager
      ? unit.statements.filter((index) => /^(\w+ = )?yield\b/.test(unit.text(index)))
      : [];
    for (const clause of unit.clauses.map((index) => unit.clause(index))) {
      const sites =
        clause.kind === "finally"
          ? unit.sitesIn(clause).filter((site) => !onlyReports(site) && !isTest(site, unit))
          : [];
      const site = sites.find(callsProject) ?? sites[0];
      if (!site) continue;
      const weight = isContextManager ? MAJOR : callsProject(site) ? NOTABLE : MINOR;
      yield {
        statements: [site.call.statement],
        says: "cleans up in `finally`",
        weight,
        level: "resolved",
        highlights: [...yielding, ...sites.map(({ call }) => call.statement)],
      };
    }
    const [held] = yielding;
    if (held !== undefined && unit.clausesOver(held).some(({ kind }) => kind === "with")) {
      yield { statements: [held], says: "holds a context for its caller", weight: NOTABLE, level: "resolved" };
    }
  },
};

function isTest({ call }: Site, unit: UnitCode): boolean {
  return /^(el)?if\b/.test(unit.text(call.statement));
}
