import { MAJOR, MINOR, NOTABLE, type RoleRule } from "../rules/rule.js";

/** Constructs a class of the project that has behaviour. Exceptions and plain records are not components. */
export const buildsComponent: RoleRule = {
  id: "builds-component",
  role: "assembly",
  *find(unit) {
    for (const site of unit.sites) {
      const { verdict, call } = site;
      if (verdict.is !== "class" || verdict.type.isException || unit.statement(call.statement).kind === "raise")
        continue;
      const methods = verdict.type.methods.filter(
        ({ scope }) => !scope.name.startsWith("__") || scope.name === "__call__",
      ).length;
      if (methods === 0) continue;
      const isKept = unit.stores.some((store) => store.statement === call.statement);
      const weight = methods < 3 ? MINOR : isKept ? MAJOR : NOTABLE;
      yield {
        statements: [call.statement],
        says: `builds ${verdict.type.definition.scope.name}`,
        weight,
        level: verdict.level,
        site,
      };
    }
  },
};
