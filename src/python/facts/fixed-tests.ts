/** Tests that come out the same in every run: `TYPE_CHECKING`, `False`, and what `not`, `and` and `or` make of them. */
import type { Builder } from "./builder.js";
import { type ExprId, row } from "./model.js";

const CONSTANTS = new Map([
  ["False", false],
  ["0", false],
  ["True", true],
  ["1", true],
]);

/** Null for a test that is only decided at run time. */
export function fixedOutcome(b: Builder, test: ExprId): boolean | null {
  const expr = row(b.facts.expressions, test);
  switch (expr.is) {
    case "constant":
      return CONSTANTS.get(expr.text) ?? null;
    case "name":
      return b.checkerFlags.has(expr.name) ? false : null;
    case "attribute":
      return expr.name === "TYPE_CHECKING" ? false : null;
    case "either":
      return expr.isOr ? not(allOf(expr.options.map((option) => not(fixedOutcome(b, option))))) : null;
    case "operation":
      if (expr.operator === "not") return not(fixedOutcome(b, row(expr.operands, 0)));
      return expr.operator === "and" ? allOf(expr.operands.map((operand) => fixedOutcome(b, operand))) : null;
    default:
      return null;
  }
}

export function allOf(outcomes: (boolean | null)[]): boolean | null {
  return outcomes.includes(false) ? false : outcomes.includes(null) ? null : true;
}

export function not(outcome: boolean | null): boolean | null {
  return outcome === null ? null : !outcome;
}
