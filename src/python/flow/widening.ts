/** Keeps a crowded cell useful: a value that joins it is replaced by a wider one that stands for many. */
import type { ClassInfo } from "../link/hierarchy.js";
import { ANY_FOREIGN, type ClassValue, TEXT, TOO_MANY, type Value, type Values } from "./values.js";

const MAX_VALUES = 32;
/** A registry may hold more, since each entry is a candidate and takes the call's arguments. */
const MAX_CODE_VALUES = 128;

/** What to add to `held` in place of `value`. It covers `value`, and may be there already. */
export function widened(values: Values, held: readonly Value[], value: Value): Value {
  const wider = widerOf(values, held, value);
  if (held.length < MAX_VALUES || held.includes(wider)) return wider;
  const isRegistry = held.length < MAX_CODE_VALUES && isMostlyCode(held);
  return isRegistry ? wider : TOO_MANY;
}

function widerOf(values: Values, held: readonly Value[], value: Value): Value {
  switch (value.is) {
    case "instance":
      return widenedInstance(values, held, value);
    case "foreign":
      return value.name === TEXT ? value : values.foreign(ANY_FOREIGN);
    case "unknown":
      return values.unknown(value.reason);
    default:
      return value;
  }
}

function isMostlyCode(held: readonly Value[]): boolean {
  let others = 0;
  for (const { is } of held)
    if (is !== "function" && is !== "class" && is !== "module" && ++others >= MAX_VALUES / 2) return false;
  return true;
}

function widenedInstance(values: Values, held: readonly Value[], value: ClassValue): Value {
  const { ancestors } = value.of;
  let nearest = ancestors.length;
  for (const each of held) if (each.is === "instance" && !each.exact && ancestors.includes(each.of)) return each;
  for (const each of held)
    for (let at = 0; each.is === "instance" && at < nearest; at++)
      if (each.of.extends(ancestors[at] as ClassInfo)) nearest = at;
  return nearest < ancestors.length ? values.ofClass("instance", ancestors[nearest] as ClassInfo, false) : value;
}
