import type { Duty } from "../../contract/knowledge.js";
import { isPartlyRead, unreadEntrySource } from "../../python/areas.js";
import type { Sources } from "../../python/load.js";
import { Case, type Claim, type Context } from "./evidence-builder.js";

export function noEntryDuty(context: Context): Duty {
  const note = "no entry point was found; name one with --entry or in the configuration";
  return entryDuty({ state: "unmet", note }, context);
}

/** A file that was never read may hold the entry that matters most. */
export function unreadEntriesDuties(sources: Sources, context: Context): Duty[] {
  if (isPartlyRead(sources)) {
    const note = "the project is too large to read whole, so entries may be missing; name them in the configuration";
    return [entryDuty({ state: "unknown", note }, context)];
  }
  const subject = unreadEntrySource(sources);
  if (subject !== undefined) {
    const note = `${subject} was skipped, so entries may be missing`;
    return [entryDuty({ state: "unknown", note, cause: { is: "unread-file", subject } }, context)];
  }
  const manifest = context.project.manifests.find(({ hasUnreadScripts }) => hasUnreadScripts);
  if (!manifest) return [];
  const note = `${manifest.path} does not spell out its scripts, so entries may be missing; name them in the configuration`;
  return [entryDuty({ state: "unknown", note }, context)];
}

function entryDuty(claim: Pick<Claim, "state" | "note" | "cause">, context: Context): Duty {
  const argued = new Case(context);
  argued.claim({ kind: "entry", subject: "project", ...claim });
  return { id: "entry", options: [argued.close()] };
}
