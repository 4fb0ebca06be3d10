import { expect, test } from "vitest";
import { packOf } from "../analysis/fixture.js";

test.each([
  ['numpy.load("a", mmap_mode="r+")', "unknown"],
  ['joblib.load("a", "w+")', "unknown"],
  ['numpy.load("a", mmap_mode=input())', "unknown"],
  ['numpy.load("a", mmap_mode="r")', "not-applicable"],
  ['numpy.load("a", mmap_mode=None)', "not-applicable"],
  ['numpy.load("a")', "not-applicable"],
])("after an assignment into %s, persistence is %s", async (call, state) => {
  const { pack } = await packOf(`\nimport joblib, numpy\nif __name__ == "__main__":\n    ${call}[0] = 1\n`);
  expect(pack.core.obligations.find(({ kind }) => kind === "persistence").state).toBe(state);
});
