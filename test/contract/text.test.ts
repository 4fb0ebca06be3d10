import { expect, test } from "vitest";
import { lineAt } from "../../src/contract/text.js";

test("a line end belongs to the line that it ends", () => {
  expect([0, 1, 2, 3, 4, 99].map((offset) => lineAt("a\n\nb", offset))).toEqual([1, 1, 2, 3, 3, 3]);
});
