/**
 * Finds the tests that call a unit, by scopes and imports alone. Following values through the tests would cost as
 * much as the whole analysis, and their doubles would leak into what is known of the product.
 */

import { bestFirst } from "../contract/order.js";
import type { Link } from "../model/calls.js";
import { isFunction } from "../model/units.js";
import type { Call } from "./facts/model.js";
import { definitionsIn, type Names } from "./link/names.js";
import type { Definition, SourceFile } from "./link/source-file.js";

export function testsCalling(unit: Definition, files: readonly SourceFile[], names: Names): Link[] {
  const type = unit.kind === "method" ? unit.parent : null;
  const target = type && /^__(init|new)__$/.test(unit.name) ? type : unit;
  const isMethod = type !== null && target === unit;
  const wanted = [target.name, type?.name ?? ""];
  const found = files
    // The facts of the other files need not be decoded.
    .filter(({ text }) => wanted.every((name) => text.includes(name)))
    .flatMap((file) => {
      const calls = (call: Call, callee: Definition): boolean =>
        definitionsIn(names.resolve(file, call.callee)).includes(callee);
      const makesType = isMethod && file.facts.calls.some((call) => calls(call, type));
      return file.facts.calls.flatMap((call): Link[] => {
        const { statement, at } = call;
        const from = file.unitOf(statement);
        if (!isFunction(from) || from === unit) return [];
        const callee = file.expr(call.callee);
        const isNamed = makesType && callee.is === "attribute" && callee.name === unit.name;
        const level = calls(call, target) ? "resolved" : isNamed ? "named" : null;
        const kind = target.kind === "class" ? "construct" : "call";
        return level ? [{ from, to: target, kind, level, overrides: [], home: from, statement, at }] : [];
      });
    });
  return bestFirst(found, ({ level }) => (level === "resolved" ? 1 : 0));
}
