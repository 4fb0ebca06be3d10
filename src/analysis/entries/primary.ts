/** Of all entries, the few that production starts or that reach most of the project. */

import { sum } from "../../contract/collections.js";
import { bestFirst } from "../../contract/order.js";
import type { EntryRow } from "../../contract/pack.js";
import type { EntryForm } from "../../contract/vocabulary.js";
import { type Entry, entryId, type Process } from "../../model/entries.js";
import type { CallGraph } from "../graph/call-graph.js";
import { ANY_EDGE, sizeOf } from "../graph/indexed-graph.js";
import type { Reach, Walks } from "../graph/reach.js";

const MOST_PRIMARY = 3;

/** A process is one that keeps running, a job, or a step before the others. */
type Kind = Exclude<EntryForm, "process"> | "service" | "job" | "step" | "secondary";

/**
 * In order of precedence: the kinds, how much one must add to all that is reached already, and the places that
 * may be filled by then. The last place waits for another kind, so that side scripts cannot crowd out a library.
 */
const ROUNDS: readonly { kinds: readonly Kind[]; adds: number; room: number }[] = [
  { kinds: ["service"], adds: 0.02, room: MOST_PRIMARY },
  { kinds: ["job"], adds: 0.2, room: MOST_PRIMARY - 1 },
  { kinds: ["script"], adds: 0.1, room: MOST_PRIMARY - 1 },
  { kinds: ["wsgi", "asgi", "routes", "main-module"], adds: 0.2, room: MOST_PRIMARY },
  { kinds: ["public-api", "main-guard", "top-level", "plug-in", "worker"], adds: 0.35, room: MOST_PRIMARY },
  { kinds: ["script"], adds: 0.1, room: MOST_PRIMARY },
  { kinds: ["step", "secondary"], adds: 0, room: 1 },
];

export interface Entries {
  all: Entry[];
  primary: Entry[];
}

/** Entries that reach less of a sizeable project than this, counting distant code for less, do not explain it. */
const EXPLAINING_SHARE = 0.1;
const SIZEABLE = 300;

export function chooseEntries({ project, semantics }: CallGraph, walks: Walks, configured: readonly string[]): Entries {
  const found = semantics.entries;
  let all = found.all.filter(({ standing }) => standing !== "superseded");
  if (configured.length > 0) {
    const primary = [...new Set(configured.flatMap((name) => found.configured(name) ?? []))];
    return { all: [...new Set([...primary, ...all])], primary };
  }
  const reachOf = ({ starts }: Entry): Reach => walks.from(starts, ANY_EDGE);
  let { primary, covered } = primaryEntries(all, found.processes, reachOf);
  const whole = sum(project.product, (file) => sum(file.definitions, (unit) => sizeOf(unit, project)));
  const isLastResort = primary.every(({ standing }) => standing === "secondary");
  if (isLastResort || (whole > SIZEABLE && covered < whole * EXPLAINING_SHARE)) {
    const [widest] = bestFirst(found.wideApis(), ({ starts }) => starts.length);
    if (widest) all = [...all.filter(({ form, unit }) => form !== "public-api" || unit !== widest.unit), widest];
    ({ primary } = primaryEntries(all, found.processes, reachOf));
  }
  // How far an unreadable script reaches is not known, so it may be a primary one while there is room.
  const hasRoom = primary.filter(({ form }) => form === "script").length < MOST_PRIMARY;
  for (const { name, path } of hasRoom ? found.unreadable : [])
    project.finder.failIfSkipped(path, `the script \`${name}\``);
  return { all, primary };
}

/** The entries as an earlier version chose them, by id. Null if one of its primary entries is none today. */
export function sealedEntries({ semantics }: CallGraph, today: Entries, ids: readonly string[]): Entries | null {
  const all = [...semantics.entries.all, ...today.all];
  const withId = (id: string): Entry | undefined => [...today.all, ...all].find((entry) => entryId(entry) === id);
  const primary = ids.flatMap(
    (id) => withId(id) ?? semantics.entries.wideApis().find((entry) => entryId(entry) === id) ?? [],
  );
  return primary.length === ids.length ? { all: [...new Set([...primary, ...all])], primary } : null;
}

/** The primary ones first. */
export function entryRows({ primary, all }: Entries): EntryRow[] {
  const entries = new Map([...primary, ...all].map((entry) => [entryId(entry), entry]));
  const primaryIds = new Set(primary.map(entryId));
  return Array.from(entries, ([id, { unit, form, name, level }]) => {
    return { id, unit: unit.id, form, name, level, primary: primaryIds.has(id) };
  });
}

/**
 * `primary` has processes first, then the widest, and of two that are about as wide, the declared one. `covered` is
 * the size of what they reach, with distant code counted for less.
 */
function primaryEntries(
  entries: Entry[],
  processes: readonly Process[],
  reachOf: (entry: Entry) => Reach,
): { primary: Entry[]; covered: number } {
  const chosen: Entry[] = [];
  let covered = 0;
  const kinds = new Map(entries.map((entry) => [entry, kindOf(entry, processes)]));
  // An entry that runs directly what another reaches only by a long way round adds to it.
  const gain = (entry: Entry): number => reachOf(entry).extentBeyond(chosen.map(reachOf));
  const isOpen = (entry: Entry): boolean =>
    !chosen.includes(entry) && (entry.form !== "public-api" || chosen.every(({ form }) => form !== "public-api"));
  // An API reaches every public method, used or not, so a guard that runs most of that is the better account.
  const merit = (entry: Entry): number => gain(entry) * (entry.form === "public-api" ? 0.6 : 1);
  for (const { kinds: wanted, adds, room } of ROUNDS) {
    while (chosen.length < room) {
      const open = entries.filter((entry) => wanted.includes(kinds.get(entry) as Kind) && isOpen(entry));
      const [best] = bestFirst(open, merit);
      if (!best || (chosen.length > 0 && gain(best) <= adds * covered)) break;
      covered += gain(best);
      chosen.push(best);
    }
  }
  const width = (entry: Entry): number => reachOf(entry).extentBeyond([]) * (entry.form === "script" ? 1.5 : 1);
  return { primary: bestFirst(bestFirst(chosen, width), ({ form }) => (form === "process" ? 1 : 0)), covered };
}

function kindOf(entry: Entry, processes: readonly Process[]): Kind {
  if (entry.form !== "process") return entry.standing === "secondary" ? "secondary" : entry.form;
  const lifetimes = processes.filter((process) => process.entry === entry).map(({ lifetime }) => lifetime);
  if (lifetimes.includes("long-running") || lifetimes.includes(null)) return "service";
  return lifetimes.every((lifetime) => lifetime === "start-up") ? "step" : "job";
}
