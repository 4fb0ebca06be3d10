/** Where Python runs less, or more, than the written calls say. */

import { isFunction } from "../../model/units.js";
import { argumentsIn } from "../facts/model.js";
import { isBuiltin } from "../link/known-names.js";
import type { Definition } from "../link/source-file.js";
import type { PythonLink } from "./links.js";
import type { Program } from "./program.js";
import type { Site } from "./sites.js";
import type { PythonCode } from "./unit-code.js";

/** The call of a coroutine function or generator runs none of it, when it is a whole statement. */
export function isNeverStarted({ kind, to, overrides, site }: PythonLink, code: PythonCode): boolean {
  if (kind !== "call" || !site || overrides.length > 0 || to.scope.decorators.length > 0 || !isFunction(to))
    return false;
  return (to.scope.yields.length > 0 || to.scope.isAsync) && isWholeStatement(site, code);
}

/** Whether a call's result is dropped: not awaited, kept or passed on. */
export function isWholeStatement(site: Site, code: PythonCode): boolean {
  const { start, kind } = code.statement(site.statement);
  if (kind !== "simple" || site.call.start !== start) return false;
  return code.sites.findLast(({ call }) => call.start === start) === site;
}

/** Nested functions, classes that are passed as arguments, and a class's methods that are called from outside. */
export function impliedTargets(from: Definition, program: Program): Definition[] {
  const targets = from.kind === "class" ? calledFromOutside(from, program) : isFunction(from) ? [...from.inner] : [];
  for (const { call, verdict, isDecorator } of program.sitesOf(from)) {
    if (isDecorator || (verdict.is === "foreign" && verdict.names.some(isBuiltin))) continue;
    for (const argument of argumentsIn(call))
      for (const named of program.names.resolve(from.file, argument))
        if (named.is === "definition" && named.definition.kind === "class") targets.push(named.definition);
  }
  return targets;
}

/** An instance's `__call__` and `__init__`, and what a base outside the project may call: a thread's `run`, a `do_GET`. */
function calledFromOutside(type: Definition, { hierarchy, links }: Program): Definition[] {
  const info = hierarchy.of(type);
  const hasFramework = info.foreignBases.some((base) => !isBuiltin(base)) && !info.isException;
  const targets: Definition[] = [];
  for (const name of info.memberNames) {
    const isSpecial = name === "__call__" || name === "__init__";
    const method = isSpecial || (hasFramework && !name.startsWith("_")) ? hierarchy.method(info, name) : null;
    if (method && (isSpecial || links.writtenTo(method).length === 0)) targets.push(method);
  }
  return targets;
}
