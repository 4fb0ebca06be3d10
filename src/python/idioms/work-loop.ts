import type { Clause } from "../facts/model.js";
import type { Site } from "../graph/judge.js";
import { phrase, type UnitCode } from "../graph/unit-code.js";
import { BUILTIN_METHODS } from "../link/known-names.js";
import { methodName } from "../rules/registrar.js";
import {
  callsProject,
  type Finding,
  isChosenAtRunTime,
  MINOR,
  NOTABLE,
  onlyReports,
  type RoleRule,
} from "../rules/rule.js";

/** A callee with fewer statements is a helper, and calling it for each item is no dispatch worth the name. */
const LEAST_WORK = 8;

/** Calls the project's code again and again: an open-ended `while`, or once for each item. */
export const workLoop: RoleRule = {
  id: "work-loop",
  role: "dispatch",
  *find(unit) {
    for (const clause of unit.clauses.map((index) => unit.clause(index))) {
      if (clause.kind === "loop" && !unit.clausesOver(clause.header).some(({ kind }) => kind === "loop"))
        yield* loopFinding(unit, clause);
    }
  },
};

function loopFinding(unit: UnitCode, loop: Clause): Finding[] {
  const work = unit
    .sitesIn(loop)
    .filter((site) => (callsProject(site) || isChosenAtRunTime(site) || callsItem(site, loop)) && !onlyReports(site));
  // A call whose result is dropped is made for its effect.
  const commands = work.filter(({ call }) =>
    /^(await )?$/.test(unit.file.text.slice(unit.statement(call.statement).start, call.start)),
  );
  const weighty = [...commands, ...work].filter((site) => isWeighty(site, unit));
  const [first] = [...weighty, ...commands, ...work];
  if (!first) return [];
  const header = unit.text(loop.header);
  if (isRetry(unit, loop))
    return [{ statements: [first.call.statement], says: "tries until it succeeds", weight: MINOR, level: "resolved" }];
  const isEndless = /^while (True|1|not [\w.]+(\(\))?|[\w]+\.[\w.]+(\(\))?):$/.test(header);
  const handsOut = commands.includes(first) || first.verdict.is === "unknown";
  const weight =
    (weighty.length === 0 ? MINOR / 2 : isEndless || handsOut ? NOTABLE : MINOR + 0.5) + (isEndless ? 1 : 0);
  const says = header.startsWith("while")
    ? "loops"
    : `calls ${phrase(methodName(first)) || "a function"} for each item`;
  return [
    {
      statements: [first.call.statement],
      says,
      weight,
      level: "resolved",
      highlights: commands.map(({ call }) => call.statement),
    },
  ];
}

/** A `while` that leaves at the end of its first clean pass, under no condition but `try` and `with`. */
function isRetry(unit: UnitCode, loop: Clause): boolean {
  return (
    unit.text(loop.header).startsWith("while") &&
    unit.statementsIn(loop).some((index) => {
      const { kind } = unit.statement(index);
      const over = unit.clausesOver(index);
      const between = over.slice(0, over.indexOf(loop));
      const leaves = kind === "return" || (kind === "jump" && unit.text(index) === "break");
      return (
        leaves &&
        between.some((clause) => clause.kind === "try") &&
        between.every((clause) => clause.kind === "try" || clause.kind === "with")
      );
    })
  );
}

function isWeighty({ verdict }: Site, unit: UnitCode): boolean {
  if (verdict.is !== "function") return verdict.is === "unknown";
  return verdict.target.overrides.length > 0 || unit.index.of(verdict.target.definition).working.length >= LEAST_WORK;
}

/** `for hook in hooks: hook()`, or a method of the item that the project defines. */
function callsItem({ file, call, verdict }: Site, loop: Clause): boolean {
  const callee = file.expr(call.callee);
  const item = callee.is === "attribute" ? file.expr(callee.of) : callee;
  if (verdict.is !== "unknown" || item.is !== "name" || (callee !== item && verdict.candidates.length === 0))
    return false;
  return (
    !BUILTIN_METHODS.has(callee.is === "attribute" ? callee.name : "") &&
    item.bindings.some((binding) => file.facts.bindings[binding]?.statement === loop.header)
  );
}
