import { expect, test } from "vitest";
import { accepts, isProven, pathMayCross } from "../../src/contract/evidence.js";
import { LEVELS, OBLIGATION_KINDS } from "../../src/contract/vocabulary.js";

test("only resolved and inferred are proven, and a path may also cross declared", () => {
  expect(LEVELS.filter(isProven)).toEqual(["resolved", "inferred"]);
  expect(LEVELS.filter(pathMayCross)).toEqual(["resolved", "inferred", "declared"]);
});

test("each level meets its own kinds of obligation", () => {
  const met = LEVELS.map((level) => [level, OBLIGATION_KINDS.filter((kind) => accepts(kind, level))]);
  expect(Object.fromEntries(met)).toEqual({
    resolved: OBLIGATION_KINDS.filter((kind) => kind !== "process"),
    inferred: ["orchestration", "assembly", "persistence", "ownership", "pinned"],
    declared: ["entry", "orchestration", "assembly", "process"],
    named: [],
  });
});
