import fc from "fast-check";
import { expect, test } from "vitest";
import type { Purpose } from "../../src/contract/vocabulary.js";
import type { Alternatives, Need } from "../../src/pack/select/needs.js";
import { selectRequired } from "../../src/pack/select/required.js";
import { lanes, need } from "./needs.js";

const PRECEDENCE: Purpose[] = ["evidence", "handler", "call-site", "clean-up", "role", "detail"];

/** Few units, so that options collide. Some are in the forced set, and some lie inside others. */
const UNITS = [
  ...["s0", "c0", "c1", "e0", "e1", "x", "y"].map((unit) => need(unit)),
  need("outer", "evidence", 45),
  need("middle", "evidence", 30, "outer"),
  need("inner", "evidence", 20, "middle", "outer"),
  need("sibling", "evidence", 25, "outer"),
];

const anyNeed = fc
  .tuple(fc.constantFrom(...UNITS), fc.constantFrom(...PRECEDENCE))
  .map(([unit, purpose]): Need => ({ ...unit, purpose }));

const anyCase = fc.record({
  open: fc.array(fc.array(fc.array(anyNeed, { maxLength: 3 }), { minLength: 1, maxLength: 3 }), { maxLength: 4 }),
  forced: fc.tuple(fc.integer({ min: 13, max: 17 }), fc.integer({ min: 9, max: 13 }), fc.integer({ min: 1, max: 5 })),
  forcedAt: fc.nat(4),
  spareBytes: fc.constantFrom(0, 20, 45, 55, 70, 1000, 1000),
  overflowOneIn: fc.constantFrom(1, 2, 3, 1000, 1000),
});

/** The rules of the design, applied to every choice in turn. Shares no code with the selector. */
function bruteForce(
  requirements: Alternatives[],
  bodyBytes: number,
  overflows: (choice: number[]) => boolean,
): number[] | string {
  const choices = requirements.reduce<number[][]>(
    (heads, { options }) => heads.flatMap((head) => options.map((_, at) => [...head, at])),
    [[]],
  );
  const verdicts = choices.map((choice) => {
    const needs = choice.flatMap((at, index) => requirements[index]?.options[at] ?? []);
    const units = [...new Set(needs.map(({ unit }) => unit))];
    const purposes = units.map((unit) =>
      PRECEDENCE.find((purpose) => needs.some((each) => each.unit === unit && each.purpose === purpose)),
    );
    const count = (...wanted: Purpose[]) => purposes.filter((purpose) => purpose && wanted.includes(purpose)).length;
    const bodies = [...new Map(needs.flatMap((each) => each.bodies).map((body) => [body.id, body])).values()];
    const charged = bodies.filter((body) => !bodies.some(({ id }) => body.within.includes(id)));
    const borrowed = Math.max(0, count("evidence", "role") - 16);

    if (units.length > 32 || charged.reduce((total, { bytes }) => total + bytes, 0) > bodyBytes) return "capacity";
    if (count("handler") > 4 || count("call-site", "clean-up", "detail") + borrowed > 12) return "policy";
    return overflows(choice) ? "message-budget" : "fits";
  });
  return (
    choices[verdicts.indexOf("fits")] ??
    verdicts.find((verdict) => verdict === "message-budget") ??
    (verdicts.includes("policy") ? "policy" : "capacity")
  );
}

test("the selector agrees with brute force, and a cap can only make it give up", () => {
  const seen = new Set<string>();
  fc.assert(
    fc.property(anyCase, fc.nat(12), ({ open, forced, forcedAt, spareBytes, overflowOneIn }, cap) => {
      const base = lanes(...forced);
      const requirements = open.toSpliced(forcedAt, 0, [base]).map((options, at) => ({ id: `r${at}`, options }));
      const bodyBytes = base.length * 10 + spareBytes;
      const overflows = (choice: readonly number[]) =>
        choice.reduce((hash, at) => hash * 5 + at, 1) % overflowOneIn === 0;
      const select = (searchStates: number) => {
        const overflow = (choice: readonly number[]) => (overflows(choice) ? { bytes: 2, limit: 1 } : null);
        const result = selectRequired(requirements, { bodyBytes, searchStates, overflow, timedOut: () => false });
        return result.ok ? result.choice : result.refusal.code;
      };

      const expected = bruteForce(requirements, bodyBytes, overflows);
      expect(select(1000)).toEqual(expected);
      expect([expected, "search-incomplete"]).toContainEqual(select(cap));
      seen.add(typeof expected === "string" ? expected : expected.some((at) => at > 0) ? "alternative" : "preferred");
    }),
    { seed: 1, numRuns: 2000 },
  );
  expect([...seen].sort()).toEqual(["alternative", "capacity", "message-budget", "policy", "preferred"]);
}, 60_000);
