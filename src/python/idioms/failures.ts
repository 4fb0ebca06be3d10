import { callsProject } from "../../model/calls.js";
import { MAJOR, MINOR, NOTABLE } from "../../model/findings.js";
import { NONE } from "../facts/model.js";
import { foreignName } from "../graph/sites.js";
import type { CodeRule } from "../rules/rule.js";

/** An `except` clause: what it catches, the statement that says what follows, and the call that it guards. */
export const handlesError: CodeRule = {
  id: "handles-error",
  role: "failure",
  *find(code) {
    for (const clause of code.clausesOf("except")) {
      const body = code.statementsIn(clause).filter((index) => code.statement(index).kind !== "header");
      const sites = code.sitesIn(clause);
      const exit = sites.find((site) => foreignName(site, /^(sys\.exit|os\._exit|builtins\.(exit|SystemExit))$/));
      const action = sites.find((site) => callsProject(site) && !site.onlyReports);
      const leaving = body.findLast((index) => ["raise", "return", "jump"].includes(code.statement(index).kind));
      const follows = exit?.statement ?? action?.statement ?? leaving ?? body[0];
      if (follows === undefined) continue;
      const caught = /^except\*? ?\(?(.*?)\)?(?: as \w+)?:$/.exec(code.text(clause.header))?.[1] ?? "";
      const isBroad = clause.subject === NONE || /\b(Base)?Exception\b|KeyboardInterrupt/.test(caught);
      const tried = code.clause(clause.first);
      const calls = code.sitesIn(tried).filter((site) => !site.onlyReports);
      const work = calls.find(callsProject) ?? calls.find((site) => site.verdict.is === "unknown");
      const guarded = (work ?? calls[0])?.statement ?? code.statementsIn(tried)[0] ?? follows;
      const onlyPassesOn = !exit && !action && code.text(follows) === "raise";
      const ownWeight = isBroad && sites.length > 0 ? MAJOR : exit || action ? NOTABLE : MINOR;
      const weight = !work ? MINOR / 2 : onlyPassesOn ? MINOR : ownWeight;
      const effect = { kind: "catch", action: exit ? "exit" : "continue", target: caught || undefined } as const;
      const highlights = weight > MINOR && leaving !== undefined ? [leaving] : [];
      yield { effect, statements: [follows, guarded], weight, highlights };
    }
  },
};

/** Raises an exception class that the project defines. Does not prove who catches it. */
export const raisesOwnError: CodeRule = {
  id: "raises-own-error",
  role: "failure",
  *find(code) {
    for (const site of code.sites) {
      const type = site.verdict.is === "class" ? site.verdict.type : null;
      if (type?.isException && code.statement(site.statement).kind === "raise")
        yield { effect: { kind: "fail", action: "raise", name: type.definition.name }, weight: MINOR, site };
    }
  },
};

/** The routine that handlers pass a failure to: called under `except`, and itself doing more than a line. */
export const runsOnError: CodeRule = {
  id: "runs-on-error",
  role: "failure",
  *find(code) {
    const { unit, program, index } = code;
    const callers = program.links.writtenTo(unit).filter(({ kind, from }) => kind === "call" && from !== unit);
    const inHandlers = callers.filter(({ from, statement }) => index.of(from).isUnder(statement, "except"));
    const [first] = inHandlers;
    if (!first || inHandlers.length * 2 < callers.length || unit.naming === "initializer") return;
    const work = code.sites.filter((site) => callsProject(site) && !site.onlyReports).map(({ statement }) => statement);
    const raises = code.statements.filter((each) => code.statement(each).kind === "raise");
    const [proof, ...highlights] = [...work, ...raises];
    if (proof === undefined || highlights.length === 0) return;
    const effect = { kind: "fail", action: "on-error", name: first.from.qualifiedName } as const;
    yield { effect, statements: [proof], weight: MAJOR, level: first.level, highlights };
  },
};
