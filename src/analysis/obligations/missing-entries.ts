import { type Claim, type Context, EvidenceBuilder, type Requirement } from "./evidence-builder.js";

export function noEntryRequirement(context: Context): Requirement {
  const note = "no entry point was found; name one with --entry or in the configuration";
  return entryRequirement({ state: "unmet", note }, context);
}

export function unreadEntriesRequirements(context: Context): Requirement[] {
  const { doubt } = context.graph.semantics.entries;
  const cause = doubt?.path === undefined ? {} : { cause: { is: "unread-file", subject: doubt.path } as const };
  return doubt ? [entryRequirement({ state: "unknown", note: doubt.note, ...cause }, context)] : [];
}

function entryRequirement(claim: Pick<Claim, "state" | "note" | "cause">, context: Context): Requirement {
  const builder = new EvidenceBuilder(context);
  builder.claim({ kind: "entry", subject: "project", ...claim });
  return { id: "entry", options: [builder.close()] };
}
