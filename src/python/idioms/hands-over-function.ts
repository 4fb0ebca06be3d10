import { MINOR, type RoleRule } from "../rules/rule.js";

/** Passes a function of the project to other code. Does not prove that it is called. */
export const handsOverFunction: RoleRule = {
  id: "hands-over-function",
  role: "wiring",
  *find(unit) {
    for (const { kind, to, statement, level } of unit.links) {
      if (kind === "callback")
        yield { statements: [statement], says: `hands over ${to.scope.name}`, weight: MINOR, level };
    }
  },
};
