/** Decides whether the values that reach a call name one target. */
import type { ExprId } from "../facts/model.js";
import type { Flow } from "../flow/flow.js";
import type { ClassValue, FunctionValue, Value } from "../flow/values.js";
import type { ClassInfo } from "../link/hierarchy.js";
import { definitionsIn } from "../link/names.js";
import { type Definition, memberName, type SourceFile, sortedUnits } from "../link/source-file.js";

export interface Target {
  definition: Definition;
  /** The methods that may run in its place. */
  overrides: Definition[];
}

/** One function, or methods that all override one: then the call is a virtual call of that one. */
export function agreedFunction(flow: Flow, functions: readonly FunctionValue[]): Target | null {
  const [only] = functions;
  if (!only) return null;
  if (functions.length === 1 && only.overrides.length === 0) return { definition: only.definition, overrides: [] };
  const heads = [...new Set(functions.map((value) => value.definition))];
  const definition = heads.length === 1 ? heads[0] : commonMethod(flow, heads);
  if (!definition) return null;
  const overrides = new Set([...heads, ...functions.flatMap((value) => value.overrides)]);
  overrides.delete(definition);
  return { definition, overrides: sortedUnits(overrides) };
}

function commonMethod(flow: Flow, methods: Definition[]): Definition | null {
  const name = methods[0]?.scope.name ?? "";
  const owners = methods.flatMap(({ scope, parent }) =>
    scope.kind === "method" && scope.name === name && parent ? [flow.hierarchy.of(parent)] : [],
  );
  if (owners.length < methods.length) return null;
  const base = commonAncestors(owners).find((ancestor) => ancestor.members.has(name));
  return base ? flow.hierarchy.ownMethod(base, name) : null;
}

/** As `agreedFunction`, for values of which only the functions count. */
export function agreedAmong(flow: Flow, values: readonly Value[]): Target | null {
  const functions = values.filter((value) => value.is === "function");
  return agreedFunction(flow, functions);
}

/** Methods, some of them from mixins or aliases, agree on the method of a base that all their receivers have. */
export function agreedByReceivers(
  flow: Flow,
  receivers: readonly Value[],
  name: string,
  functions: readonly FunctionValue[],
): Target | null {
  const all = functions.flatMap((value) => [value.definition, ...value.overrides]);
  const hasMember = (info: ClassInfo): boolean => flow.hierarchy.find(info.order, name).owner !== null;
  const classes = receivers.flatMap((value) => {
    if (value.is !== "instance" && value.is !== "class") return [];
    return hasMember(value.of) ? [value.of] : value.exact ? [] : value.of.descendants.filter(hasMember);
  });
  const family = new Set(classes.flatMap((info) => [...info.family]));
  const members = flow.hierarchy
    .defining(name)
    .flatMap((owner) => (family.has(owner) ? [flow.hierarchy.ownMethod(owner, name)] : []));
  if (!all.every((each) => members.includes(each))) return null;
  const base = commonAncestors(classes).find((ancestor) => ancestor.members.has(name));
  const definition = base && flow.hierarchy.ownMethod(base, name);
  return definition ? { definition, overrides: sortedUnits(all.filter((each) => each !== definition)) } : null;
}

/** One class, or one of them that is the base of all the others: then the call makes that class or a subclass. */
export function agreedClass(classes: readonly ClassValue[]): ClassInfo | null {
  const [base] = commonAncestors(classes.map((value) => value.of));
  return base && classes.some(({ of }) => of === base) ? base : null;
}

/** Whether a callee is the name that a definition binds. A variable may hold the definition without its decorators. */
export function namesDirectly(flow: Flow, file: SourceFile, callee: ExprId, definition: Definition): boolean {
  const named = flow.names.resolve(file, callee);
  if (named.length > 0) return named.length === 1 && definitionsIn(named)[0] === definition;
  const expr = file.expr(callee);
  if (expr.is !== "attribute" || expr.name !== memberName(definition)) return false;
  return flow.valuesOf(file, expr.of).every(({ is }) => is !== "unknown");
}

function commonAncestors(classes: ClassInfo[]): ClassInfo[] {
  return classes[0]?.ancestors.filter((ancestor) => classes.every((each) => each.extends(ancestor))) ?? [];
}
