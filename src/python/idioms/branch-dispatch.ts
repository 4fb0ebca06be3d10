import { groupBy } from "../../contract/collections.js";
import type { Clause } from "../facts/model.js";
import { phrase, type UnitCode } from "../graph/unit-code.js";
import { callsProject, MAJOR, NOTABLE, onlyReports, type RoleRule } from "../rules/rule.js";

const FEWEST_BRANCHES = 3;
const SUBJECT_TESTS = [
  /^(?:el)?if \(?([\w.]+(?:\[\w+\])?) (?:==|in|is(?! not| None)) /,
  /^(?:el)?if \(?["'][\w-]+["'] (?:==|in) ([\w.]+)/,
  /^(?:el)?if isinstance\(([\w.]+),/,
];

/** Compares one value with several constants or types, or matches it, and does something else for each. */
export const branchDispatch: RoleRule = {
  id: "branch-dispatch",
  role: "dispatch",
  *find(unit) {
    const tests = unit.clauses
      .map((index) => unit.clause(index))
      .filter(({ kind }) => kind === "if" || kind === "match");
    if (tests.length < FEWEST_BRANCHES) return;
    const reports = new Set(unit.sites.filter(onlyReports).map(({ call }) => call.statement));
    for (const [key, branches] of groupBy(tests, (clause) => `${clause.parent} ${subjectOf(unit, clause)}`)) {
      const subject = key.slice(key.indexOf(" ") + 1);
      if (subject === "" || branches.length < FEWEST_BRANCHES) continue;
      const actions = branches.map((branch) => {
        const own = unit
          .statementsIn(branch)
          .filter((index) => !reports.has(index) && ["simple", "return", "raise"].includes(unit.statement(index).kind));
        const call = unit.sitesIn(branch).find((site) => callsProject(site) && own.includes(site.call.statement));
        // A change of state says as much as a call, and more than a call made only to log.
        const store = unit.stores.find(({ statement }) => own.includes(statement));
        return { statement: call?.call.statement ?? store?.statement ?? own[0], calls: call !== undefined };
      });
      const [first, ...others] = actions.flatMap(({ statement }) => statement ?? []);
      const calling = actions.filter(({ calls }) => calls).length;
      if (first === undefined || calling === 0) continue;
      const weight = calling >= FEWEST_BRANCHES ? MAJOR : NOTABLE;
      yield {
        statements: [first],
        says: `branches on ${phrase(subject)}`,
        weight,
        level: "resolved",
        highlights: others,
      };
    }
  },
};

function subjectOf(unit: UnitCode, clause: Clause): string {
  const text = unit.text(clause.header);
  if (text.startsWith("case")) return /^match (.+):$/.exec(unit.text(unit.clause(clause.parent).header))?.[1] ?? "";
  return SUBJECT_TESTS.map((test) => test.exec(text)?.[1]).find(Boolean) ?? "";
}
