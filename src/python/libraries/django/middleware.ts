import { callsProject } from "../../../model/calls.js";
import type { Actions } from "../../../model/effects.js";
import { NOTABLE } from "../../../model/findings.js";
import { row } from "../../facts/model.js";
import type { Program } from "../../graph/program.js";
import type { Definition } from "../../link/source-file.js";
import { type CodeRule, perProgram } from "../../rules/rule.js";

const MOMENTS = new Map<string, Actions["middleware"]>([
  ["__call__", "around-request"],
  ["process_request", "before-request"],
  ["process_view", "before-view"],
  ["process_response", "after-request"],
  ["process_exception", "view-error"],
]);

const listedMiddleware = perProgram(({ linked }) =>
  linked.flatMap((file) =>
    (file.members(0).get("MIDDLEWARE") ?? []).flatMap((binding) => {
      const list = file.facts.expressions[row(file.facts.bindings, binding).value];
      return list?.is === "sequence" ? list.items.map((item) => file.literal(item)) : [];
    }),
  ),
);

/** A hook of a class that a `MIDDLEWARE` setting lists, or that extends Django's `MiddlewareMixin`. */
export const djangoMiddleware: CodeRule = {
  id: "django-middleware",
  role: "wiring",
  *find({ unit, program, sites }) {
    const action = MOMENTS.get(unit.name);
    if (!action || unit.parent?.kind !== "class" || !isMiddleware(unit.parent, program)) return;
    const highlights = sites.filter(callsProject).map(({ statement }) => statement);
    yield { effect: { kind: "middleware", action }, statements: [unit.header], weight: NOTABLE, highlights };
  },
};

function isMiddleware(type: Definition, program: Program): boolean {
  if (program.hierarchy.of(type).foreignBases.includes("django.utils.deprecation.MiddlewareMixin")) return true;
  return listedMiddleware(program).includes(`${program.nameOf(type.file)}.${type.name}`);
}
