import { callsProject, NOTABLE, type RoleRule } from "../../rules/rule.js";

/** The `handle` of a management command, which Django finds by its file's place. */
export const djangoCommand: RoleRule = {
  id: "django-command",
  role: "entry",
  *find(unit) {
    const { scope, parent, file } = unit.definition;
    const name = /management\/commands\/(\w+)\.py$/.exec(file.path)?.[1];
    if (!name || scope.name !== "handle" || parent?.scope.kind !== "class") return;
    if (!unit.program.hierarchy.of(parent).foreignBases.some((base) => base.startsWith("django.core.management.")))
      return;
    const statement = unit.sites.find(callsProject)?.call.statement ?? scope.header;
    yield {
      statements: [statement],
      says: `is the management command \`${name}\``,
      weight: NOTABLE,
      level: "resolved",
    };
  },
};
