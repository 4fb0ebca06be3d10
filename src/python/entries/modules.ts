/** Entries that a module makes of itself: `__main__.py`, a main guard, a server's object, a table of URLs. */

import { pushAll } from "../../contract/collections.js";
import { folderOf } from "../../contract/paths.js";
import { type Entry, startingAt } from "../../model/entries.js";
import { type Binding, type ExprId, row } from "../facts/model.js";
import type { Value } from "../flow/values.js";
import type { Program } from "../graph/program.js";
import { URL_PATTERN } from "../libraries/django/urls.js";
import { gatewayOf } from "../libraries/stdlib/gateway-callable.js";
import type { SourceFile } from "../link/source-file.js";
import { makerOf } from "../rules/arguments.js";
import { foreignName } from "../rules/rule.js";
import { isSourcePath } from "../text/source-paths.js";
import { codeRunBy } from "./scripts.js";

const WSGI_OBJECT =
  /^(flask\.(app\.)?Flask|django\.core\.wsgi\.get_wsgi_application|django\.core\.handlers\.wsgi\.WSGIHandler|bottle\.Bottle|falcon\.(App|API))\(\)$/;
const ASGI_OBJECT =
  /^(fastapi\.(applications\.)?FastAPI|starlette\.applications\.Starlette|quart\.Quart|sanic\.Sanic|litestar\.Litestar|falcon\.asgi\.App|django\.core\.asgi\.get_asgi_application|channels\.routing\.ProtocolTypeRouter)\(\)$/;
/** Servers look for these names unless told otherwise. */
const OBJECT_NAME = /^(\w+_)?(app|application)$/;
const FACTORY_NAME = /^(create|make)_app(lication)?$/;
const MOST_WRAPPERS = 4;

export function moduleEntries(file: SourceFile, program: Program): Entry[] {
  const dotted = program.modules.dottedName(program.modules.of(file));
  const guards = file.definitions.filter(({ scope }) => scope.kind === "main");
  const entries = guards.map(
    (unit): Entry => ({
      form: "main-guard",
      name: file.path,
      level: "resolved",
      unit,
      statement: unit.scope.header,
      starts: startingAt(unit),
    }),
  );
  if (/(^|\/)__main__\.py$/.test(file.path) && file.facts.statements.length > 0) {
    const name = folderOf(file.path) === "" ? "__main__" : dotted.replace(/\.?__main__$/, "") || folderOf(file.path);
    entries.unshift({
      form: "main-module",
      name,
      level: "resolved",
      unit: file.module,
      starts: startingAt(file.module, ...guards),
    });
  }
  if (!isSourcePath(file.path) && guards.length === 0 && file.facts.statements.length > 0) {
    const unit = file.module;
    entries.push({ form: "main-guard", name: file.path, level: "resolved", unit, starts: startingAt(unit) });
  }
  const urls = file.members(0).get("urlpatterns")?.[0];
  if (urls !== undefined && program.sitesOfFile(file).some((site) => foreignName(site, URL_PATTERN))) {
    const { statement } = row(file.facts.bindings, urls);
    entries.push({
      form: "routes",
      name: dotted,
      level: "resolved",
      unit: file.module,
      statement,
      starts: startingAt(file.module),
    });
  }
  return [...entries, ...serverEntries(file, dotted, program)];
}

function* serverEntries(file: SourceFile, dotted: string, program: Program): Iterable<Entry> {
  const { flow, names } = program;
  for (const [name, bindings] of file.members(0)) {
    const [named] = names.ofBindings(file, bindings);
    const entry = { name: `${dotted}:${name}`, level: "resolved" } as const;
    if (named?.is === "definition" && named.definition.file === file && named.definition.scope.name === name) {
      const unit = named.definition;
      const made = FACTORY_NAME.test(name) ? flow.settled(flow.returned(unit)) : [];
      const form =
        made.map((value) => gatewayOfValue(value, program)).find(Boolean) ??
        (OBJECT_NAME.test(name) ? gatewayOf(unit) : null);
      if (form) yield { ...entry, form, unit, starts: startingAt(unit) };
    } else if (
      named?.is === "variable" &&
      named.file === file &&
      file.facts.expressions[named.binding.value]?.is === "call"
    ) {
      const values = flow.settled(flow.ofNamed([named]));
      const wrapped = OBJECT_NAME.test(name) ? wrappedValues(file, named.binding.value, program) : [];
      const form = [...values, ...wrapped]
        .map((value) => (value.is === "foreign" || OBJECT_NAME.test(name) ? gatewayOfValue(value, program) : null))
        .find(Boolean);
      // A proxy stands for whichever application is running, and is given to no server.
      const isProxy = foreignName(makerOf(file, named.binding.value, program), /\.LocalProxy$/);
      if (!form || isProxy || lendsContextOnly(file, named.binding, program)) continue;
      const unit = file.unitOf(named.binding.statement);
      const starts = startingAt(unit, ...values.flatMap((value) => codeRunBy(value, program)));
      if (unit === file.module) yield { ...entry, form, unit, statement: named.binding.statement, starts };
    }
  }
}

/** Middleware takes the application as its first argument, and stands in its place. */
function wrappedValues(file: SourceFile, id: ExprId, program: Program): Value[] {
  const values: Value[] = [];
  let wrapper = makerOf(file, id, program);
  for (let depth = 0; wrapper?.call.args[0] !== undefined && depth < MOST_WRAPPERS; depth++) {
    pushAll(values, program.flow.valuesOf(wrapper.file, wrapper.call.args[0]));
    wrapper = makerOf(wrapper.file, wrapper.call.args[0], program);
  }
  return values;
}

/** A job pushes the context of an application that it made, to use the database. No server is given that one. */
function lendsContextOnly(file: SourceFile, { value }: Binding, program: Program): boolean {
  const maker = makerOf(file, value, program);
  const pushes = program.sitesOf(file.module).some((site) => foreignName(site, /^flask\..*\.app_context\(\)\.push$/));
  return pushes && maker?.verdict.is === "function" && !/(^|\/)(wsgi|app|main)\.py$/.test(file.path);
}

function gatewayOfValue(value: Value, program: Program): "wsgi" | "asgi" | null {
  const names =
    value.is === "foreign"
      ? [value.name]
      : value.is === "instance"
        ? value.of.foreignBases.map((base) => `${base}()`)
        : [];
  if (names.some((name) => WSGI_OBJECT.test(name))) return "wsgi";
  if (names.some((name) => ASGI_OBJECT.test(name))) return "asgi";
  return value.is === "class" ? null : (codeRunBy(value, program).map(gatewayOf).find(Boolean) ?? null);
}
