/** Of all entries, the few that reach most of the project. */

import { bestFirst } from "../../contract/order.js";
import type { EntryForm } from "../../contract/vocabulary.js";
import type { Entry } from "../../model/entries.js";
import type { Reach } from "../graph/reach.js";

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

export interface Primary {
  /** Widest first, and of two that are about as wide, the declared one. */
  primary: Entry[];
  /** The size of what they reach, with distant code counted for less. */
  covered: number;
}

export function primaryEntries(entries: readonly Entry[], reachOf: (entry: Entry) => Reach): Primary {
  const chosen: Entry[] = [];

  let covered = 0;
  // An entry that runs directly what another reaches only by a long way round adds to it.
  const gain = (entry: Entry): number => reachOf(entry).extentBeyond(chosen.map(reachOf));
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
      covered += gain(best);
      chosen.push(best);
    }
  }
  return {
    primary: bestFirst(chosen, (entry) => reachOf(entry).extentBeyond([]) * (entry.form === "script" ? 1.5 : 1)),
    covered,
  };
}
