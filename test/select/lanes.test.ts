import { expect, test } from "vitest";
import { countLanes, laneFaults, placeRequired } from "../../src/pack/select/lanes.js";
import { lanes, need } from "./needs.js";

test("a unit takes one slot, for its first purpose", () => {
  const blocks = placeRequired([need("a", "call-site"), need("b"), need("a", "handler"), need("b", "handler")]);
  expect(blocks).toEqual([
    { unit: "a", purpose: "handler", lane: "exception", required: true },
    { unit: "b", purpose: "evidence", lane: "skeleton", required: true },
  ]);
  expect(countLanes(blocks)).toEqual({ skeleton: 1, context: 0, exception: 1 });
});

test.each([
  [16, 12, 4, 0],
  [17, 11, 4, 0],
  [28, 0, 0, 0],
  [17, 12, 0, 1],
  [29, 0, 0, 1],
  [0, 13, 0, 1],
  [0, 0, 5, 1],
  [0, 13, 5, 2],
])("%i + %i + %i required blocks break %i rules", (skeleton, context, exception, broken) => {
  expect(laneFaults(placeRequired(lanes(skeleton, context, exception)))).toHaveLength(broken);
});

test("an optional skeleton block never borrows", () => {
  const withOptional = (required: number) =>
    laneFaults([...placeRequired(lanes(required, 0, 0)), { lane: "skeleton", required: false }]);
  expect(withOptional(15)).toEqual([]);
  expect(withOptional(16)).toEqual([expect.stringContaining("an optional one cannot borrow")]);
});
