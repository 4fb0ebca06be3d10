/** What programmers' usual words suggest of a unit. They only rank: a name proves nothing. */

import { words } from "../../contract/collections.js";
import type { Unit } from "../../model/units.js";

const DRIVES =
  words(`run main start serve work execute exec dispatch process handle loop call send request invoke perform
  launch spawn consume schedule route submit emit generate render build resolve`);
const SETS_UP = words(
  "load create make set setup init initialize configure install register add open connect read bootstrap",
);
const KEEPS = words("save write store commit dump put upload persist flush");
const ENDS = words("close stop shutdown cleanup teardown terminate kill exit finish finalize");
const LOOKS = words(
  "get is has to as format print show list find check validate iter should can from convert normalize log",
);
const SUBJECTS = words(
  "config configuration settings options args plugin plugins extension extensions exception error signal signals app",
);
const SIDE_PLACES =
  /(^|[/_])(utils?|helpers?|compat|misc|tools|testing|testclient|debug|contrib|exceptions|errors|types|logs?|logging|formatting|migrations)([/_.]|$)/;

export type WordTraits = Record<
  "drives" | "setsUp" | "keeps" | "ends" | "looks" | "namesSubject" | "isOneWord",
  boolean
>;

export function isSidePlace(path: string): boolean {
  return SIDE_PLACES.test(path);
}

export function wordTraits({ name, naming }: Unit): WordTraits {
  const parts = name
    .replace(/([a-z])([A-Z])/g, "$1_$2")
    .toLowerCase()
    .split("_")
    .filter((part) => part !== "");
  const isSpecial = naming !== "plain" && naming !== "private" && naming !== "call";
  const starts = (verbs: ReadonlySet<string>): boolean => !isSpecial && verbs.has(parts[0] ?? "");
  return {
    drives: starts(DRIVES),
    setsUp: starts(SETS_UP),
    keeps: starts(KEEPS),
    ends: starts(ENDS),
    looks: starts(LOOKS),
    namesSubject: parts.some((part) => SUBJECTS.has(part)),
    isOneWord: parts.length === 1,
  };
}
