/** The proven relations of a file: calls, and what Python does without one being written. */

import type { Level, RelationKind } from "../../contract/vocabulary.js";
import type { Link } from "../../model/calls.js";
import { isFunction } from "../../model/units.js";
import { argumentsIn, type ExprId, NONE, row } from "../facts/model.js";
import type { Flow } from "../flow/flow.js";
import type { FunctionValue, Value } from "../flow/values.js";
import { definitionsIn } from "../link/names.js";
import { type Definition, memberName, type SourceFile } from "../link/source-file.js";
import { agreedFunction, type Target } from "./agreement.js";
import type { Site } from "./sites.js";

export interface PythonLink extends Link {
  from: Definition;
  to: Definition;
  home: Definition;
}

type Place = Pick<Link, "statement" | "at">;
type Add = (kind: RelationKind, level: Level, target: Target | null, place: Place, from?: Definition) => void;

/** These look at a function and never call it. */
const INSPECTORS =
  /^(builtins\.(isinstance|issubclass|hasattr|getattr|setattr|callable|id|repr|str|type|print|super)|inspect\.\w+|functools\.(wraps|update_wrapper))$/;

export function linksOf(flow: Flow, file: SourceFile, sites: readonly Site[]): PythonLink[] {
  const links: PythonLink[] = [];
  const add: Add = (kind, level, target, { statement, at }, from = file.unitOf(statement)) => {
    if (target)
      links.push({ from, to: target.definition, kind, level, overrides: target.overrides, home: from, statement, at });
  };
  for (const site of sites) addWritten(site, flow, add);
  for (const expr of file.facts.expressions) {
    if (expr.is === "attribute" && flow.attributes.mayBeProperty(expr.name))
      add("call", "inferred", getterBehind(flow, file, expr.of, expr.name), expr);
    else if (expr.is === "entered") {
      const managers = flow.valuesOf(file, expr.of);
      const entering = managers.map((manager) => methodOf(flow, manager, ["__enter__", "__aenter__"]));
      const leaving = managers.flatMap((manager) => exitsOf(flow, manager));
      add("call", "inferred", agreed(flow, entering), expr);
      add("release", "inferred", agreed(flow, leaving), expr);
    }
  }
  for (const definition of file.definitions) {
    if (definition.scope.kind !== "class") continue;
    const statement = definition.scope.header;
    const place = { statement, at: row(file.facts.statements, statement).start };
    for (const base of flow.hierarchy.of(definition).bases)
      if (typeof base !== "string")
        add("inherit", "resolved", { definition: base.definition, overrides: [] }, place, definition);
  }
  return links;
}

function addWritten({ file, call, verdict }: Site, flow: Flow, add: Add): void {
  if (verdict.is === "function") add("call", verdict.level, verdict.target, call);
  if (verdict.is === "class") {
    add("construct", verdict.level, { definition: verdict.type.definition, overrides: verdict.subclasses }, call);
    for (const initializer of verdict.initializers) add("call", verdict.level, initializer, call);
  }
  if (call.decorates !== NONE || (verdict.is === "foreign" && verdict.names.some((name) => INSPECTORS.test(name))))
    return;
  for (const argument of argumentsIn(call)) {
    const passed = passedFunction(flow, file, argument);
    if (passed) add("callback", flow.names.resolve(file, argument).length > 0 ? "resolved" : "inferred", passed, call);
  }
}

function getterBehind(flow: Flow, file: SourceFile, owner: ExprId, name: string): Target | null {
  const getters = flow.valuesOf(file, owner).map((value) => flow.attributes.getter(value, name));
  return agreed(flow, getters);
}

function agreed(flow: Flow, functions: (FunctionValue | undefined)[]): Target | null {
  return functions.every((value) => value !== undefined) ? agreedFunction(flow, functions) : null;
}

function methodOf(flow: Flow, owner: Value, names: string[]): FunctionValue | undefined {
  const found = owner.is === "instance" ? names.flatMap((name) => flow.settled(flow.attribute(owner, name))) : [];
  return found.find((value) => value.is === "function");
}

function exitsOf(flow: Flow, manager: Value): (FunctionValue | undefined)[] {
  if (manager.is !== "context" || !manager.closer) return [methodOf(flow, manager, ["__exit__", "__aexit__"])];
  const { result, closer } = manager;
  return flow.settled(result).map((closed) => methodOf(flow, closed, [closer]));
}

/** A function that is named as an argument. One that is only passed along, in a variable, is not. */
export function passedFunction(flow: Flow, file: SourceFile, argument: ExprId): Target | null {
  const expr = file.expr(argument);
  if (expr.is !== "name" && expr.is !== "attribute") return null;
  const named = flow.names.resolve(file, argument);
  const [definition] = definitionsIn(named);
  if (named.length > 0 || expr.is === "name")
    return named.length === 1 && definition && isFunction(definition) ? { definition, overrides: [] } : null;
  if (flow.hierarchy.defining(expr.name).length === 0) return null;
  const values = flow.valuesOf(file, argument);
  const isMethod = (value: Value): value is FunctionValue =>
    value.is === "function" && memberName(value.definition) === expr.name;
  return values.every(isMethod) ? agreedFunction(flow, values) : null;
}
