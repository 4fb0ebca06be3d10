import type { Site } from "../graph/judge.js";
import { isChosenAtRunTime, MAJOR, MINOR, NOTABLE, onlyReports, type RoleRule } from "../rules/rule.js";

/** Calls code that it looks up while running, or that subclasses supply. The call is proven; what runs is not. */
export const runTimeDispatch: RoleRule = {
  id: "run-time-dispatch",
  role: "dispatch",
  *find(unit) {
    for (const site of unit.sites.filter((each) => !onlyReports(each))) {
      const { verdict, call } = site;
      const found = { statements: [call.statement], site };
      if (verdict.is === "unknown" && isChosenAtRunTime(site)) {
        // To pick a class is to assemble, which another rule says.
        if (
          verdict.traced &&
          verdict.candidates.length > 0 &&
          verdict.candidates.every(({ scope }) => scope.kind === "class")
        )
          continue;
        const weight = verdict.candidates.length > 1 ? MAJOR : hasLiteralKey(site) ? MINOR : NOTABLE;
        yield { ...found, says: "picks what to call at run time", weight, level: "resolved" };
      } else if (verdict.is === "function" && verdict.target.overrides.length > 1) {
        yield {
          ...found,
          says: `leaves to subclasses \`${verdict.target.definition.scope.name}\``,
          weight: MINOR,
          level: verdict.level,
        };
      }
    }
  },
};

/** `hooks["done"]()` always fetches the same thing. */
function hasLiteralKey({ file, call }: Site): boolean {
  const callee = file.expr(call.callee);
  return callee.is === "item" && file.literal(callee.index) !== null;
}
