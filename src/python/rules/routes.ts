/** Routes, as several web frameworks spell them: by a decorator, or by a call that is given the view. */

import type { Effect } from "../../model/effects.js";
import { type ExprId, row } from "../facts/model.js";
import { argumentText } from "../graph/arguments.js";
import { passedFunction } from "../graph/links.js";
import type { Program } from "../graph/program.js";
import type { Site } from "../graph/sites.js";
import { definitionsIn } from "../link/names.js";
import type { Definition, SourceFile } from "../link/source-file.js";
import type { Registered } from "./registrar.js";

/** For a call whose first argument is a status or a class of exceptions. */
export function errorHandler(site: Site): () => Effect {
  return () => ({ kind: "fail", action: "request", target: argumentText(site, 0) });
}

const VIEW_METHODS =
  /^(dispatch(_request)?|get|post|put|patch|delete|list|retrieve|(perform_)?(create|update|destroy)|partial_update|form_valid)$/;
const MOST_STEPS = 4;

/** The routes to a view that is passed to a call: a function, `View.as_view()`, or either in a wrapper. */
export function routed(
  site: Site,
  view: ExprId | undefined,
  route: Pick<Registered, "effect" | "table">,
  program: Program,
): Registered[] {
  const views = view === undefined ? [] : viewsIn(site.file, view, program);
  return views.map((to) => ({ ...route, from: site.from, to, site }));
}

function viewsIn(file: SourceFile, id: ExprId, program: Program, steps = 0): Definition[] {
  const expr = file.expr(id);
  if (expr.is === "call") {
    const { callee, args } = row(file.facts.calls, expr.call);
    const method = file.expr(callee);
    return (method.is === "attribute" && method.name === "as_view" ? [method.of] : args.slice(0, 1)).flatMap((part) =>
      viewsIn(file, part, program, steps),
    );
  }
  const [variable] = program.names.resolve(file, id);
  // `detail = Detail.as_view()`
  if (variable?.is === "variable" && variable.binding.value >= 0 && steps < MOST_STEPS)
    return viewsIn(variable.file, variable.binding.value, program, steps + 1);
  const [named] = definitionsIn(program.names.resolve(file, id));
  if (named?.scope.kind !== "class") return [passedFunction(program.flow, file, id)?.definition ?? []].flat();
  const info = program.hierarchy.of(named);
  const names = info.memberNames.filter((name) => VIEW_METHODS.test(name));
  return [named, ...names.flatMap((name) => program.hierarchy.method(info, name) ?? [])];
}
