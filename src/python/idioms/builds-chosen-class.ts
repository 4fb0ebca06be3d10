import { MAJOR, NOTABLE, type RoleRule } from "../rules/rule.js";

/** Calls a value that was only ever seen to be one of the project's classes. Does not prove which. */
export const buildsChosenClass: RoleRule = {
  id: "builds-chosen-class",
  role: "assembly",
  *find(unit) {
    for (const site of unit.sites) {
      const { verdict, call } = site;
      if (verdict.is !== "unknown" || !verdict.traced || unit.statement(call.statement).kind === "raise") continue;
      if (verdict.candidates.length === 0 || verdict.candidates.some(({ scope }) => scope.kind !== "class")) continue;
      const weight = verdict.candidates.length > 1 ? MAJOR : NOTABLE;
      yield {
        statements: [call.statement],
        says: "builds a class that is chosen at run time",
        weight,
        level: "inferred",
        site,
      };
    }
  },
};
