/** Frameworks call what is registered with them. A registrar finds those registrations. */
import type { OutlineRow } from "../../contract/pack.js";
import { type ExprId, NONE } from "../facts/model.js";
import type { Site } from "../graph/judge.js";
import { passedFunction } from "../graph/links.js";
import type { Program } from "../graph/program.js";
import { definitionsIn } from "../link/names.js";
import type { Definition } from "../link/source-file.js";
import { makerOf, textArgument } from "./arguments.js";

export interface Registration {
  /** A `mount` leads to other registrations, or to a unit that is registered elsewhere. */
  kind: Exclude<OutlineRow["kind"], "package"> | "hook" | "error-handler" | "mount";
  /** The route, command or task. For a hook or an error handler, what it does, in words. */
  label: string;
  /** The HTTP methods of a route. */
  verb?: string;
  /** What the registering statement does, where "brings in" would not be true. */
  says?: string;
  /** The unit that holds the application, group or table. */
  from: Definition;
  to: Definition;
  site: Site;
  /** Its label goes on from this table's prefix. */
  table?: Table | undefined;
  /** A table that it places inside its own, under a prefix. */
  joins?: Table | undefined;
}

/** An application, router or group of commands. */
export interface Table {
  /** The variable, definition or list that is the table. Only its identity is used. */
  key: object;
  /** Holds until the table is joined to another. */
  prefix: string;
}

export interface Registrar {
  id: string;
  find(site: Site, program: Program): Iterable<Registration>;
}

/** For `@app.route("/")`, the call `app.route("/")`; for a bare decorator, its application. */
export function decoratorCall(site: Site, program: Program): Site {
  const callee = site.file.expr(site.call.callee);
  return (callee.is === "call" && program.sitesOfFile(site.file)[callee.call]) || site;
}

/** The unit in which the value behind a dotted name is made. */
export function holderOf(site: Site, id: ExprId | undefined, program: Program): Definition | undefined {
  const [named] = id === undefined ? [] : program.names.resolve(site.file, id);
  if (named?.is === "variable") return named.file.unitOf(named.binding.statement);
  return named && definitionsIn([named])[0];
}

/** The table behind a name, with the prefix that its constructor was given as `prefixKeyword`. */
export function tableOf(
  site: Site,
  id: ExprId | undefined,
  program: Program,
  prefixKeyword: string,
): Table | undefined {
  const maker = makerOf(site.file, id, program);
  return maker && { key: maker.call, prefix: textArgument(maker, NONE, prefixKeyword, program) ?? "" };
}

export function receiverOf({ file, call }: Site): ExprId | undefined {
  const callee = file.expr(call.callee);
  return callee.is === "attribute" ? callee.of : undefined;
}

/** A registration by decorator, with the object on which the decorator was called. */
export function decorated(site: Site, program: Program, kind: Registration["kind"], label?: string): Registration[] {
  if (site.call.decorates === NONE) return [];
  const to = site.file.definition(site.call.decorates);
  const from = holderOf(site, receiverOf(decoratorCall(site, program)), program) ?? site.from;
  return [{ kind, label: label ?? to.scope.name, from, to, site }];
}

/** A registration of a function that is an argument of the call, or that the call decorates. */
export function handed(
  site: Site,
  handler: ExprId | undefined,
  program: Program,
  kind: Registration["kind"],
  label: string,
): Registration[] {
  if (site.call.decorates !== NONE) return decorated(site, program, kind, label);
  const to = handler === undefined ? undefined : passedFunction(program.flow, site.file, handler)?.definition;
  return to ? [{ kind, label, from: site.from, to, site }] : [];
}

/** A call such as `app.register_blueprint(shop)`, which leads to whatever is registered with its argument. */
export function mounted(site: Site, argument: ExprId | undefined, program: Program): Registration[] {
  const to = holderOf(site, argument, program);
  return to ? [{ kind: "mount", label: "", from: site.from, to, site }] : [];
}

export function methodName({ file, call }: Site): string {
  const callee = file.expr(call.callee);
  return callee.is === "attribute" || callee.is === "name" ? callee.name : "";
}
