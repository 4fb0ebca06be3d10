import { expect, test } from "vitest";
import { bodyCost } from "../../src/pack/select/body-cost.js";
import { body } from "./needs.js";

test("a body is charged once", () => {
  expect(bodyCost([body("a", 30), body("b", 5), body("a", 30)])).toBe(35);
});

test("a body is free only while one around it is selected, in either order", () => {
  const [outer, inner] = [body("outer", 100), body("inner", 30, "middle", "outer")];
  expect([bodyCost([inner]), bodyCost([inner, outer]), bodyCost([outer, inner])]).toEqual([30, 100, 100]);
});
