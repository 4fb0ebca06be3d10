import type { Level, ObligationKind } from "./vocabulary.js";

const PROVEN: readonly Level[] = ["resolved", "inferred"];

/** Levels are not a ladder: an entry may be declared but not inferred, and a write the other way round. */
const ACCEPTED_LEVELS: Record<ObligationKind, readonly Level[]> = {
  entry: ["resolved", "declared"],
  orchestration: [...PROVEN, "declared"],
  assembly: [...PROVEN, "declared"],
  persistence: PROVEN,
  ownership: PROVEN,
  failure: ["resolved"],
  pinned: PROVEN,
  process: ["declared"],
  task: ["resolved"],
};

export function isProven(level: Level): boolean {
  return PROVEN.includes(level);
}

export function accepts(kind: ObligationKind, level: Level): boolean {
  return ACCEPTED_LEVELS[kind].includes(level);
}

/** The path to the evidence may cross a declared edge, whatever the evidence itself must be. */
export function pathMayCross(level: Level): boolean {
  return isProven(level) || level === "declared";
}
