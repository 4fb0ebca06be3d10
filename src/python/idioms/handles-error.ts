import { NONE } from "../facts/model.js";
import { phrase } from "../graph/unit-code.js";
import { callsProject, foreignName, MAJOR, MINOR, NOTABLE, onlyReports, type RoleRule } from "../rules/rule.js";

/** An `except` clause: what it catches, the statement that says what follows, and the call that it guards. */
export const handlesError: RoleRule = {
  id: "handles-error",
  role: "failure",
  *find(unit) {
    for (const clause of unit.clauses.map((index) => unit.clause(index))) {
      if (clause.kind !== "except") continue;
      const body = unit.statementsIn(clause).filter((index) => unit.statement(index).kind !== "header");
      const sites = unit.sitesIn(clause);
      const exit = sites.find((site) => foreignName(site, /^(sys\.exit|os\._exit|builtins\.(exit|SystemExit))$/));
      const action = sites.find((site) => callsProject(site) && !onlyReports(site));
      const leaving = body.findLast((index) => ["raise", "return", "jump"].includes(unit.statement(index).kind));
      const follows = exit?.call.statement ?? action?.call.statement ?? leaving ?? body[0];
      if (follows === undefined) continue;
      const caught = /^except\*? ?\(?(.*?)\)?(?: as \w+)?:$/.exec(unit.text(clause.header))?.[1] ?? "";
      const isBroad = clause.subject === NONE || /\b(Base)?Exception\b|KeyboardInterrupt/.test(caught);
      const tried = unit.clause(clause.first);
      const calls = unit.sitesIn(tried).filter((site) => !onlyReports(site));
      const work = calls.find(callsProject) ?? calls.find((site) => site.verdict.is === "unknown");
      const guarded = (work ?? calls[0])?.call.statement ?? unit.statementsIn(tried)[0] ?? follows;
      const onlyPassesOn = !exit && !action && unit.text(follows) === "raise";
      const weight = !work
        ? MINOR / 2
        : onlyPassesOn
          ? MINOR
          : isBroad && sites.length > 0
            ? MAJOR
            : exit || action
              ? NOTABLE
              : MINOR;
      const says = `catches ${caught === "" ? "everything" : phrase(caught)}${exit ? " and exits" : ""}`;
      yield {
        statements: [follows, guarded],
        says,
        weight,
        level: "resolved",
        highlights: weight > MINOR && leaving !== undefined ? [leaving] : [],
      };
    }
  },
};
