import { MINOR, type RoleRule } from "../rules/rule.js";

/** Raises an exception class that the project defines. Does not prove who catches it. */
export const raisesOwnError: RoleRule = {
  id: "raises-own-error",
  role: "failure",
  *find(unit) {
    for (const site of unit.sites) {
      const { verdict, call } = site;
      if (verdict.is !== "class" || !verdict.type.isException || unit.statement(call.statement).kind !== "raise")
        continue;
      yield {
        statements: [call.statement],
        says: `raises ${verdict.type.definition.scope.name}`,
        weight: MINOR,
        level: verdict.level,
        site,
      };
    }
  },
};
