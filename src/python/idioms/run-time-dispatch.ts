import { isChosenAtRunTime } from "../../model/calls.js";
import { MAJOR, MINOR, NOTABLE } from "../../model/findings.js";
import type { Site } from "../graph/sites.js";
import type { CodeRule } from "../rules/rule.js";
import { choosesClass } from "./construction.js";

/** Calls code that it looks up while running, or that subclasses supply. The call is proven; what runs is not. */
export const runTimeDispatch: CodeRule = {
  id: "run-time-dispatch",
  role: "dispatch",
  *find(code) {
    for (const site of code.sites.filter((each) => !each.onlyReports)) {
      const { verdict } = site;
      // To pick a class is to assemble, which another rule says.
      if (verdict.is === "unknown" && isChosenAtRunTime(site) && !choosesClass(site)) {
        const weight = verdict.candidates.length > 1 ? MAJOR : hasLiteralKey(site) ? MINOR : NOTABLE;
        yield { effect: { kind: "dispatch", action: "look-up" }, weight, site };
      } else if (verdict.is === "function" && verdict.target.overrides.length > 1)
        yield {
          effect: { kind: "dispatch", action: "override", name: verdict.target.definition.name },
          weight: MINOR,
          site,
        };
    }
  },
};

/** `hooks["done"]()` always fetches the same thing. */
function hasLiteralKey({ file, call }: Site): boolean {
  const callee = file.expr(call.callee);
  return callee.is === "item" && file.literal(callee.index) !== null;
}
