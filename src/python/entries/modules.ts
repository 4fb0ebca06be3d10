/** Entries that a module makes of itself: `__main__.py`, a main guard, a server's object, or by a library's convention. */

import { pushAll } from "../../contract/collections.js";
import { folderOf } from "../../contract/paths.js";
import type { EntryForm } from "../../contract/vocabulary.js";
import { type Entry, startingAt } from "../../model/entries.js";
import type { Unit } from "../../model/units.js";
import type { ExprId } from "../facts/model.js";
import type { Value } from "../flow/values.js";
import { makerOf } from "../graph/arguments.js";
import type { Program } from "../graph/program.js";
import { LIBRARIES } from "../libraries/index.js";
import { gatewayOf } from "../libraries/stdlib/network.js";
import type { SourceFile } from "../link/source-file.js";
import { isSourcePath } from "../text/source-paths.js";
import { codeRunBy } from "./scripts.js";

/** Servers look for these names unless told otherwise. */
const OBJECT_NAME = /^(\w+_)?(app|application)$/;
const FACTORY_NAME = /^(create|make)_app(lication)?$/;
const MOST_WRAPPERS = 4;

export function moduleEntries(file: SourceFile, program: Program): Entry[] {
  const dotted = program.nameOf(file);
  const guards = file.definitions.filter(({ kind }) => kind === "main");
  const entryAt = (form: EntryForm, name: string, unit: Unit, ...others: Unit[]): Entry => {
    return { form, name, level: "resolved", unit, starts: startingAt(unit, ...others) };
  };
  const entries = guards.map((unit): Entry => ({ ...entryAt("main-guard", file.path, unit), statement: unit.header }));
  const hasCode = file.facts.statements.length > 0;
  if (hasCode && /(^|\/)__main__\.py$/.test(file.path)) {
    const name = folderOf(file.path) === "" ? "__main__" : dotted.replace(/\.?__main__$/, "") || folderOf(file.path);
    entries.unshift(entryAt("main-module", name, file.module, ...guards));
  }
  if (hasCode && !isSourcePath(file.path) && guards.length === 0)
    entries.push(entryAt("main-guard", file.path, file.module));
  const byConvention = LIBRARIES.flatMap((library) => library.entries?.(file, program) ?? []);
  return [...entries, ...byConvention, ...serverEntries(file, dotted, program)];
}

function* serverEntries(file: SourceFile, dotted: string, program: Program): Iterable<Entry> {
  const { flow, names } = program;
  for (const [name, bindings] of file.members(0)) {
    const [named] = names.ofBindings(file, bindings);
    const entry = { name: `${dotted}:${name}`, level: "resolved" } as const;
    if (named?.is === "definition" && named.definition.file === file && named.definition.name === name) {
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
      const maker = makerOf(file, named.binding.value, program);
      if (!form || (maker && LIBRARIES.some(({ isNotServed }) => isNotServed?.(maker, program, file)))) continue;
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

function gatewayOfValue(value: Value, program: Program): "wsgi" | "asgi" | null {
  const called = value.is === "foreign" && value.name.endsWith("()") ? [value.name.slice(0, -2)] : [];
  const makers = value.is === "instance" ? value.of.foreignBases : called;
  for (const form of ["wsgi", "asgi"] as const)
    if (LIBRARIES.some(({ applications }) => makers.some((name) => applications?.[form]?.test(name)))) return form;
  return value.is === "class" ? null : (codeRunBy(value, program).map(gatewayOf).find(Boolean) ?? null);
}
