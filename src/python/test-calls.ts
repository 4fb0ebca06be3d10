/**
 * Finds the tests that call a unit, by scopes and imports alone. Following values through the tests would cost as
 * much as the whole analysis, and their doubles would leak into what is known of the product.
 */
import type { Neighbour } from "../contract/catalogue.js";
import { bestFirst } from "../contract/order.js";
import type { Call } from "./facts/model.js";
import { definitionsIn, type Names } from "./link/names.js";
import { type Definition, isFunction, type SourceFile } from "./link/source-file.js";

export function testsCalling(unit: Definition, files: readonly SourceFile[], names: Names): Neighbour[] {
  const type = unit.scope.kind === "method" ? unit.parent : null;
  const target = type && /^__(init|new)__$/.test(unit.scope.name) ? type : unit;
  const isMethod = type !== null && target === unit;
  const wanted = [target.scope.name, type?.scope.name ?? ""];
  const found = files
    .filter(({ text }) => wanted.every((name) => text.includes(name)))
    .flatMap((file) => {
      const calls = (call: Call, callee: Definition): boolean =>
        definitionsIn(names.resolve(file, call.callee)).includes(callee);
      const makesType = isMethod && file.facts.calls.some((call) => calls(call, type));
      return file.facts.calls.flatMap((call): Neighbour[] => {
        const from = file.unitOf(call.statement);
        if (!isFunction(from) || from === unit) return [];
        const callee = file.expr(call.callee);
        const isNamed = makesType && callee.is === "attribute" && callee.name === unit.scope.name;
        const level = calls(call, target) ? "resolved" : isNamed ? "named" : null;
        const kind = target.scope.kind === "class" ? "construct" : "call";
        return level ? [{ unit: from.id, kind, level, writtenIn: from.id, line: file.lineAt(call.at) }] : [];
      });
    });
  return bestFirst(found, ({ level }) => (level === "resolved" ? 1 : 0));
}
