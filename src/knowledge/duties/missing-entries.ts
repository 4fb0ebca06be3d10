import type { Duty } from "../../contract/knowledge.js";
import type { ObligationState } from "../../contract/vocabulary.js";
import { Case, type Context } from "./case.js";

export function noEntryDuty(context: Context): Duty {
  return entryDuty("unmet", "no entry point was found; name one with --entry or in the configuration", context);
}

/** A file that was never read may hold the entry that matters most. */
export function unreadEntriesDuty(context: Context): Duty {
  const note = "the project is too large to read whole, so entries may be missing; name them in the configuration";
  return entryDuty("unknown", note, context);
}

function entryDuty(state: ObligationState, note: string, context: Context): Duty {
  const argued = new Case(context);
  argued.claim({ kind: "entry", subject: "project", state, note });
  return { id: "entry", options: [argued.close()] };
}
