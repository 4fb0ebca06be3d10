import { sum } from "../../contract/collections.js";
import { bestFirst } from "../../contract/order.js";
import type { EntryRow } from "../../contract/pack.js";
import { type Entry, entryId } from "../../model/entries.js";
import type { CallGraph } from "../graph/call-graph.js";
import { ANY_EDGE, sizeOf } from "../graph/indexed-graph.js";
import type { Reach } from "../graph/reach.js";
import type { Walks } from "../graph/walks.js";
import { MOST_PRIMARY, primaryEntries } from "./primary.js";

export interface Entries {
  all: Entry[];
  primary: Entry[];
}

/** Entries that reach less of a sizeable project than this, counting distant code for less, do not explain it. */
const EXPLAINING_SHARE = 0.1;
const SIZEABLE = 300;

export function chooseEntries({ project, semantics }: CallGraph, walks: Walks, configured: readonly string[]): Entries {
  const found = semantics.entries;
  let { all } = found;
  if (configured.length > 0) {
    const primary = [...new Set(configured.flatMap((name) => found.configured(name) ?? []))];
    return { all: [...new Set([...primary, ...all])], primary };
  }
  const reachOf = ({ starts }: Entry): Reach => walks.from(starts, ANY_EDGE);
  let { primary, covered } = primaryEntries(all, reachOf);
  const whole = sum(project.product, (file) => sum(file.definitions, (unit) => sizeOf(unit, project)));
  if (primary.length === 0 || (whole > SIZEABLE && covered < whole * EXPLAINING_SHARE)) {
    const [widest] = bestFirst(found.wideApis(), ({ starts }) => starts.length);
    if (widest) all = [...all.filter(({ form, unit }) => form !== "public-api" || unit !== widest.unit), widest];
    ({ primary } = primaryEntries(all, reachOf));
  }
  // How far an unreadable script reaches is not known, so it may be a primary one while there is room.
  const hasRoom = primary.filter(({ form }) => form === "script").length < MOST_PRIMARY;
  for (const { name, path } of hasRoom ? found.unreadable : [])
    project.finder.failIfSkipped(path, `the script \`${name}\``);
  return { all, primary };
}

/** The primary ones first. */
export function entryRows({ primary, all }: Entries): EntryRow[] {
  const entries = new Map([...primary, ...all].map((entry) => [entryId(entry), entry]));
  const primaryIds = new Set(primary.map(entryId));
  return Array.from(entries, ([id, { unit, form, name, level }]) => {
    return { id, unit: unit.id, form, name, level, primary: primaryIds.has(id) };
  });
}
