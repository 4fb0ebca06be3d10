/** The project's code that is handed to code outside it, which may then run it. */

import { COMPUTED } from "../../model/effects.js";
import type { Handover } from "../../model/semantic-model.js";
import { isFunction } from "../../model/units.js";
import { argumentsIn, type ExprId, NONE } from "../facts/model.js";
import type { Cell } from "../flow/cells.js";
import type { Value } from "../flow/values.js";
import { type ClassInfo, COMPUTED_BASE } from "../link/hierarchy.js";
import type { Definition } from "../link/source-file.js";
import { foreignName, type Site } from "./sites.js";
import type { PythonCode } from "./unit-code.js";

/** These look at what they are given, keep it, or wrap it. Only a call that the project makes then runs it. */
const RUNS_NOTHING = new RegExp(
  `^(${[
    String.raw`builtins\.(?!(map|filter|sorted|min|max|iter|print|property|list\(\)\.sort)\b).*`,
    String.raw`(typing|typing_extensions|abc|dataclasses|enum|inspect|copy)\..*`,
    String.raw`functools\.(wraps|update_wrapper|lru_cache|cache|total_ordering)(\(\))?`,
    String.raw`contextlib\.(async)?contextmanager`,
  ].join("|")})$`,
);
const MOST_NESTING = 3;

/** By a decorator, an argument, an assignment to a foreign object, or a base class. */
export function handedOverBy(code: PythonCode): Handover[] {
  const { file, program, unit } = code;
  const handed = (ids: readonly ExprId[], to: string): Handover[] =>
    [...new Set(ids.flatMap((id) => (id === NONE ? [] : codeIn(program.flow.valuesOf(file, id), code))))].map(
      (each) => ({ unit: each, to }),
    );
  const byCalls = code.sites
    .filter((site) => !code.isDead(site.statement) && mayRunArguments(site))
    .flatMap((site) =>
      site.isDecorator
        ? membersOf(file.definition(site.call.decorates), code).map((each) => ({ unit: each, to: site.callee }))
        : handed(argumentsIn(site.call), site.callee),
    );
  const byStores = code.stores.flatMap(({ of, name, value }) => {
    const owner = program.flow.valuesOf(file, of).find((each) => each.is === "foreign");
    return owner ? handed([value], [owner.name.replaceAll("()", ""), name ?? []].flat().join(".")) : [];
  });
  const base = unit.kind === "class" ? callingBase(program.hierarchy.of(unit), code) : undefined;
  const byBase = base === undefined ? [] : membersOf(unit, code).map((each) => ({ unit: each, to: base }));
  return [...byCalls, ...byStores, ...byBase];
}

function mayRunArguments(site: Site): boolean {
  const { verdict, isDecorator, name, call } = site;
  if (verdict.is === "unknown") return isDecorator;
  if (verdict.is === "class")
    return verdict.initializers.length === 0 && verdict.type.foreignBases.some((base) => !RUNS_NOTHING.test(base));
  // `print` runs only special methods, unless it is given a stream.
  if (name === "print" && foreignName(site, /^builtins\./)) return call.keywords.some(([key]) => key === "file");
  return verdict.is === "foreign" && verdict.names.some((each) => !RUNS_NOTHING.test(each));
}

/** A base or metaclass outside the project, which may call any method by its name. */
function callingBase({ foreignBases, definition }: ClassInfo, { program }: PythonCode): string | undefined {
  const { file, scope } = definition;
  const metaclass = scope.metaclass === NONE ? null : program.names.foreignName(file, scope.metaclass);
  const base = [...foreignBases, metaclass ?? []].flat().find((name) => !RUNS_NOTHING.test(name));
  return base === COMPUTED_BASE ? COMPUTED : base?.replaceAll("()", "");
}

/** A function itself, or a class with all its methods. */
function membersOf(unit: Definition, { program }: PythonCode): Definition[] {
  return isFunction(unit) ? [unit] : [unit, ...program.hierarchy.of(unit).methods];
}

function codeIn(values: readonly Value[], code: PythonCode, depth = 0): Definition[] {
  const within = (cell: Cell): Definition[] =>
    depth < MOST_NESTING ? codeIn(code.program.flow.settled(cell), code, depth + 1) : [];
  const found = values.flatMap((value) => {
    if (value.is === "function") return [value.definition, ...value.overrides];
    if (value.is === "class" || value.is === "instance") return membersOf(value.of.definition, code);
    if (value.is === "module") return value.module.file?.module.inner.filter(isFunction) ?? [];
    return value.is === "container" ? within(value.items) : value.is === "partial" ? within(value.callee) : [];
  });
  return [...new Set(found)];
}
