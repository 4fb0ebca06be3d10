import { callsProject, MAJOR, onlyReports, type RoleRule } from "../rules/rule.js";

/** The routine that handlers pass a failure to: called under `except`, and itself doing more than a line. */
export const runsOnError: RoleRule = {
  id: "runs-on-error",
  role: "failure",
  *find(unit) {
    const callers = unit.callers.filter(({ kind, from }) => kind === "call" && from !== unit.definition);
    const inHandlers = callers.filter(({ file, statement }) => {
      const { clauses, statements } = file.facts;
      let clause = clauses[statements[statement]?.clause ?? -1];
      while (clause && clause.kind !== "except") clause = clauses[clause.parent];
      return clause !== undefined;
    });
    const [first] = inHandlers;
    if (!first || inHandlers.length * 2 < callers.length || unit.definition.scope.name === "__init__") return;
    const work = unit.sites
      .filter((site) => callsProject(site) && !onlyReports(site))
      .map(({ call }) => call.statement);
    const raises = unit.statements.filter((index) => unit.statement(index).kind === "raise");
    const [proof, ...highlights] = [...work, ...raises];
    if (proof === undefined || highlights.length === 0) return;
    yield {
      statements: [proof],
      says: `runs when ${first.from.scope.qualifiedName} catches an error`,
      weight: MAJOR,
      level: first.level,
      highlights,
    };
  },
};
