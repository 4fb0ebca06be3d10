import { phrase } from "../../graph/unit-code.js";
import type { ClassInfo } from "../../link/hierarchy.js";
import { MAJOR, NOTABLE, type RoleRule } from "../../rules/rule.js";

function isSettings({ foreignBases }: ClassInfo): boolean {
  return foreignBases.some((base) => /^pydantic(_settings|\.v1)?\.(main\.)?BaseSettings$/.test(base));
}

/** A class whose fields are filled from the environment, and the call that fills them. */
export const pydanticSettings: RoleRule = {
  id: "pydantic-settings",
  role: "config",
  *find(unit) {
    const { definition, program } = unit;
    if (definition.scope.kind === "class" && isSettings(program.hierarchy.of(definition))) {
      yield {
        statements: [definition.scope.header],
        says: "defines the settings that are read from the environment",
        weight: MAJOR,
        level: "resolved",
        highlights: unit.statements.filter((index) => unit.statement(index).kind === "simple"),
      };
    }
    for (const site of unit.sites) {
      const { verdict, call } = site;
      if (verdict.is !== "class" || !isSettings(verdict.type)) continue;
      const says = `reads ${phrase(verdict.type.definition.scope.name)} from the environment`;
      yield { statements: [call.statement], says, weight: NOTABLE, level: verdict.level, site };
    }
  },
};
