/** Of all entries, the few that reach most of the project. */

import { sum } from "../../contract/collections.js";
import { bestFirst } from "../../contract/order.js";
import type { EntryForm } from "../../contract/vocabulary.js";
import type { Definition } from "../../python/link/source-file.js";
import { UnitTable } from "../../python/link/unit-table.js";
import type { Root } from "../graph/reach.js";
import type { Entry } from "./entry.js";

export const MOST_PRIMARY = 3;

/**
 * In order of precedence: the forms, how much one must add to all that is reached already, and the places that
 * may be filled by then. The last place waits for another kind, so that side scripts cannot crowd out a library.
 */
const ROUNDS: readonly { forms: readonly EntryForm[]; adds: number; room: number }[] = [
  { forms: ["script"], adds: 0.1, room: MOST_PRIMARY - 1 },
  { forms: ["wsgi", "asgi", "routes", "main-module"], adds: 0.2, room: MOST_PRIMARY },
  { forms: ["public-api", "main-guard"], adds: 0.35, room: MOST_PRIMARY },
  { forms: ["script"], adds: 0.1, room: MOST_PRIMARY },
];

export interface Coverage {
  /** Each unit that the entry reaches, with how directly: from 0 to 1. */
  reachOf(entry: Entry): readonly Root[];
  sizeOf(unit: Definition): number;
}

export interface Primary {
  /** Widest first, and of two that are about as wide, the declared one. */
  primary: Entry[];
  /** The size of what they reach, with distant code counted for less. */
  covered: number;
}

export function primaryEntries(entries: readonly Entry[], { reachOf, sizeOf }: Coverage): Primary {
  const chosen: Entry[] = [];
  const nearest = new UnitTable<number>();
  const extent = (reach: readonly Root[]): number => sum(reach, ({ unit, closeness }) => sizeOf(unit) * closeness);
  let covered = 0;
  // An entry that runs directly what another reaches only by a long way round adds to it.
  const gain = (entry: Entry): number =>
    sum(reachOf(entry), ({ unit, closeness }) => sizeOf(unit) * Math.max(0, closeness - (nearest.get(unit) ?? 0)));
  const isOpen = (entry: Entry): boolean =>
    !chosen.includes(entry) && (entry.form !== "public-api" || chosen.every(({ form }) => form !== "public-api"));
  // An API reaches every public method, used or not, so a guard that runs most of that is the better account.
  const merit = (entry: Entry): number => gain(entry) * (entry.form === "public-api" ? 0.6 : 1);
  for (const { forms, adds, room } of ROUNDS) {
    while (chosen.length < room) {
      const [best] = bestFirst(
        entries.filter((entry) => forms.includes(entry.form) && isOpen(entry)),
        merit,
      );
      if (!best || (chosen.length > 0 && gain(best) <= adds * covered)) break;
      chosen.push(best);
      covered += gain(best);
      for (const { unit, closeness } of reachOf(best)) nearest.set(unit, Math.max(closeness, nearest.get(unit) ?? 0));
    }
  }
  return {
    primary: bestFirst(chosen, (entry) => extent(reachOf(entry)) * (entry.form === "script" ? 1.5 : 1)),
    covered,
  };
}
