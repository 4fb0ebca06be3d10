import { expect, test } from "vitest";
import type { Purpose } from "../../src/contract/vocabulary.js";
import { countLanes } from "../../src/pack/select/lanes.js";
import { type Offer, Schedule } from "../../src/pack/select/optional.js";
import { body, lanes, need } from "./needs.js";

function offer(unit: string, purposes: Purpose[], bytes = 10): Offer {
  return { unit, purposes, bodies: [body(unit, bytes)] };
}

test("an offer takes its first purpose that has room, and never borrows", () => {
  const schedule = new Schedule(lanes(15, 0, 0), 1000);
  expect(schedule.tryAdd(offer("a", ["role", "detail"]))).toBe(true);
  expect(schedule.tryAdd(offer("b", ["role", "detail"]))).toBe(true);
  expect(schedule.tryAdd(offer("c", ["role"]))).toBe(false);
  expect(schedule.blocks.slice(15)).toEqual([
    { unit: "a", purpose: "role", lane: "skeleton", required: false },
    { unit: "b", purpose: "detail", lane: "context", required: false },
  ]);
});

test("borrowed slots stay reserved until the schedule is full", () => {
  const schedule = new Schedule(lanes(20, 2, 1), 1000);
  expect(schedule.full).toBe(false);
  for (let at = 0; at < 20; at++) schedule.tryAdd(offer(`o${at}`, ["role", "detail", "handler"]));
  expect(countLanes(schedule.blocks)).toEqual({ skeleton: 20, context: 8, exception: 4 });
  expect(schedule.blocks.filter(({ required }) => required)).toHaveLength(23);
  expect(schedule.full).toBe(true);
});

test("a placed unit is not placed again", () => {
  const schedule = new Schedule([need("a")], 1000);
  expect(schedule.tryAdd(offer("a", ["detail"]))).toBe(false);
  expect([schedule.has("a"), schedule.has("b"), schedule.blocks.length]).toEqual([true, false, 1]);
});

test("a parent is charged in place of its child", () => {
  const schedule = new Schedule([need("child", "evidence", 60, "parent")], 100);
  expect(schedule.tryAdd(offer("stranger", ["detail"], 41))).toBe(false);
  expect(schedule.tryAdd(offer("parent", ["detail"], 100))).toBe(true);
  expect(schedule.tryAdd(offer("one byte", ["detail"], 1))).toBe(false);
});

test("an offer that `fits` refuses leaves no trace", () => {
  const schedule = new Schedule([need("a")], 20);
  const trials: string[][] = [];
  const added = schedule.tryAdd(offer("b", ["detail"]), (blocks) => {
    trials.push(blocks.map(({ unit }) => unit));
    return false;
  });
  expect([added, schedule.has("b"), trials]).toEqual([false, false, [["a", "b"]]]);
  expect(schedule.tryAdd(offer("c", ["detail"]))).toBe(true);
});
