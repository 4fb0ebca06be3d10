import { describe, expect, test } from "vitest";
import type { Alternatives, Need } from "../../src/pack/select/needs.js";
import { type Limits, selectRequired } from "../../src/pack/select/required.js";
import { lanes, need } from "./needs.js";

function anyOf(...options: Need[][]): Alternatives {
  return { id: "requirement", options };
}

/** The choice, or the refusal. */
function select(requirements: Alternatives[], limits: Partial<Limits> = {}) {
  const result = selectRequired(requirements, {
    bodyBytes: 10_000,
    searchStates: 1000,
    overflow: () => null,
    timedOut: () => false,
    ...limits,
  });
  return result.ok ? result.choice : result.refusal;
}

function tenBySix(option: (requirement: number, at: number) => Need[]): Alternatives[] {
  return Array.from({ length: 10 }, (_, requirement) =>
    anyOf(...Array.from({ length: 6 }, (_, at) => option(requirement, at))),
  );
}

const newUnits = tenBySix((requirement, at) => [need(`u${requirement}.${at}`)]);

describe("choices", () => {
  test("17 + 11 + 4 fits", () => {
    expect(select([anyOf(lanes(17, 11, 4))])).toEqual([0]);
  });

  test("nothing required is a fit", () => {
    expect(select([])).toEqual([]);
  });

  test("an earlier requirement keeps its preference before a later one", () => {
    expect(select([anyOf([need("a")], []), anyOf([need("b")], []), anyOf(lanes(27, 0, 0))])).toEqual([0, 1, 0]);
  });

  test("a later need can rescue a full lane by moving a unit out of it", () => {
    expect(select([anyOf(lanes(0, 0, 5)), anyOf([], [need("e0", "evidence")])])).toEqual([0, 1]);
    expect(select([anyOf(lanes(17, 12, 0)), anyOf([], [need("c0", "handler")])])).toEqual([0, 1]);
  });

  test("the cost is computed again when a parent is selected over its children", () => {
    const children = anyOf([need("a", "evidence", 60, "parent"), need("b", "evidence", 60, "parent")]);
    const parent = anyOf([need("other", "evidence", 20)], [need("parent", "evidence", 130)]);
    expect(select([children, parent], { bodyBytes: 130 })).toEqual([0, 1]);
    expect(select([children, parent], { bodyBytes: 129 })).toMatchObject({ code: "capacity" });
  });

  test("a choice that overflows gives way to the next", () => {
    const overflow = (choice: readonly number[]) => (choice[1] === 0 ? { bytes: 11, limit: 10 } : null);
    expect(select([anyOf([]), anyOf([need("a")], [need("b")])], { overflow })).toEqual([0, 1]);
  });
});

describe("refusals", () => {
  test("policy: 17 + 12 + 0", () => {
    expect(select([anyOf(lanes(17, 12, 0))])).toEqual({
      code: "policy",
      message: "the required evidence needs 17 skeleton, 12 context and 0 exception slots, which the lanes forbid",
      measured: { skeleton: 17, context: 12, exception: 0, blocks: 29, slots: 32 },
      notes: [
        "17 skeleton blocks fill their 16 slots and borrow 1 from context, which needs 12 of its 12 for itself",
        "29 of 32 would fit, but the 4 exception slots cannot be lent",
      ],
      help: expect.stringContaining("--entry"),
    });
  });

  test("capacity: too many blocks", () => {
    expect(select([anyOf(lanes(17, 12, 4))])).toMatchObject({
      code: "capacity",
      message: "the required evidence needs 33 slots, and there are 32",
      help: expect.not.stringContaining("--body-bytes"),
    });
  });

  test("capacity: too many bytes, with a budget that is known to do", () => {
    const requirements = [anyOf(lanes(3, 0, 0))];
    expect(select(requirements, { bodyBytes: 29 })).toMatchObject({
      code: "capacity",
      measured: { bodyBytes: 30, bodyLimit: 29 },
      help: expect.stringContaining("--body-bytes 30"),
    });
    expect(select(requirements, { bodyBytes: 30 })).toEqual([0]);
  });

  test("message-budget: gives the shortest rendering", () => {
    const overflow = ([at]: readonly number[]) => ({ bytes: at === 1 ? 110 : 150, limit: 100 });
    expect(select([anyOf([], [], [], lanes(17, 12, 0))], { overflow })).toMatchObject({
      code: "message-budget",
      measured: { bytes: 110, limit: 100 },
      help: expect.stringContaining("--core-bytes"),
    });
  });

  test("search-incomplete: a fit lies beyond the cap", () => {
    const requirements = [anyOf(lanes(33, 0, 0), lanes(34, 0, 0), [])];
    expect(select(requirements, { searchStates: 3 })).toMatchObject({
      code: "search-incomplete",
      measured: { states: 3 },
      help: expect.stringContaining("--search-states"),
    });
    expect(select(requirements, { searchStates: 4 })).toEqual([2]);
  });

  test("search-incomplete: says so when every rendering tried was too long", () => {
    expect(select(newUnits, { searchStates: 50, overflow: () => ({ bytes: 150, limit: 100 }) })).toMatchObject({
      code: "search-incomplete",
      measured: { states: 50, bytes: 150, limit: 100 },
      help: expect.stringContaining("--core-bytes"),
    });
  });

  test("timeout: whenever it strikes, no other core is picked", () => {
    for (let allowed = 0; allowed <= newUnits.length; allowed++) {
      let asked = 0;
      expect(select(newUnits, { timedOut: () => asked++ >= allowed })).toMatchObject({
        code: "timeout",
        measured: { states: allowed },
        help: expect.stringContaining("--timeout"),
      });
    }
  });
});

describe("among 60 million choices, a plain misfit is proved in a few states", () => {
  const sharedUnits = tenBySix((_, at) => [need(`s${at}`)]);

  test.each([
    ["40 pinned units", [...newUnits, anyOf(lanes(40, 0, 0))], 10_000, "capacity"],
    ["17 + 12, and ten more", [...newUnits, anyOf(lanes(17, 12, 0))], 10_000, "capacity"],
    ["17 + 12, and no more", [...sharedUnits, anyOf(lanes(17, 12, 0))], 10_000, "policy"],
    ["20 skeleton, and ten more", [...newUnits, anyOf(lanes(20, 0, 0))], 10_000, "policy"],
    ["ten bodies, and room for nine", newUnits, 99, "capacity"],
  ])("%s", (_, requirements, bodyBytes, code) => {
    expect(select(requirements, { bodyBytes, searchStates: 12 })).toMatchObject({ code });
  });
});
