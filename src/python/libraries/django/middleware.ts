import { row } from "../../facts/model.js";
import type { Program } from "../../graph/program.js";
import type { Definition } from "../../link/source-file.js";
import { callsProject, NOTABLE, type RoleRule } from "../../rules/rule.js";

const MOMENTS = new Map([
  ["__call__", "around each request"],
  ["process_request", "before each request"],
  ["process_view", "before each view"],
  ["process_response", "after each request"],
  ["process_exception", "when a view raises"],
]);

const listedByProgram = new WeakMap<Program, Set<string | null>>();

/** A hook of a class that a `MIDDLEWARE` setting lists, or that extends Django's `MiddlewareMixin`. */
export const djangoMiddleware: RoleRule = {
  id: "django-middleware",
  role: "wiring",
  *find({ definition: { scope, parent }, program, sites }) {
    const moment = MOMENTS.get(scope.name);
    if (!moment || parent?.scope.kind !== "class" || !isMiddleware(parent, program)) return;
    yield {
      statements: [scope.header],
      says: `is middleware that runs ${moment}`,
      weight: NOTABLE,
      level: "resolved",
      highlights: sites.filter(callsProject).map(({ call }) => call.statement),
    };
  },
};

function isMiddleware(type: Definition, program: Program): boolean {
  if (program.hierarchy.of(type).foreignBases.includes("django.utils.deprecation.MiddlewareMixin")) return true;
  if (!listedByProgram.has(program)) listedByProgram.set(program, new Set(listedIn(program)));
  const module = program.modules.dottedName(program.modules.of(type.file));
  return listedByProgram.get(program)?.has(`${module}.${type.scope.name}`) === true;
}

function listedIn({ linked }: Program): (string | null)[] {
  return linked.flatMap((file) =>
    (file.members(0).get("MIDDLEWARE") ?? []).flatMap((binding) => {
      const list = file.facts.expressions[row(file.facts.bindings, binding).value];
      return list?.is === "sequence" ? list.items.map((item) => file.literal(item)) : [];
    }),
  );
}
