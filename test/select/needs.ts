import type { Purpose } from "../../src/contract/vocabulary.js";
import type { BodyCharge, Need } from "../../src/pack/select/needs.js";

export function body(id: string, bytes = 10, ...within: string[]): BodyCharge {
  return { id, bytes, within };
}

export function need(unit: string, purpose: Purpose = "evidence", bytes = 10, ...within: string[]): Need {
  return { unit, purpose, bodies: [body(unit, bytes, ...within)] };
}

/** Units s0…, c0… and e0…, of ten bytes each. */
export function lanes(skeleton: number, context: number, exception: number): Need[] {
  const many = (length: number, prefix: string, purpose: Purpose) =>
    Array.from({ length }, (_, at) => need(`${prefix}${at}`, purpose));
  return [...many(skeleton, "s", "evidence"), ...many(context, "c", "call-site"), ...many(exception, "e", "handler")];
}
