/** Where Python runs less, or more, than the written calls say. */

import { isFunction } from "../../model/units.js";
import { argumentsIn } from "../facts/model.js";
import { isBuiltin } from "../link/known-names.js";
import type { Definition } from "../link/source-file.js";
import type { PythonLink } from "./links.js";
import type { Program } from "./program.js";
import type { PythonCode } from "./unit-code.js";

/** The call of a coroutine function or generator runs none of it, when it is a whole statement. */
export function isNeverStarted({ kind, to, overrides, statement, at }: PythonLink, code: PythonCode): boolean {
  if (kind !== "call" || overrides.length > 0 || to.scope.decorators.length > 0 || !isFunction(to)) return false;
  if (to.scope.yields.length === 0 && !to.scope.isAsync) return false;
  const { start, kind: statementKind } = code.statement(statement);
  const leading = code.sites.filter(({ call }) => call.start === start);
  return statementKind === "simple" && leading.length === 1 && leading[0]?.at === at;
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
