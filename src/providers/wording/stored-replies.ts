/** Takes wording from the replies that the ledger holds, whichever run paid for them. */
import { getOrCreate } from "../../contract/collections.js";
import { type Call, covers, type Subject } from "../call.js";
import type { Wording } from "./format.js";
import { type CheckedReply, checkReply } from "./reply.js";

export interface StoredReplies {
  wordings: Wording[];
  /** The newest reply about each subject. Null when the reply has been pruned. */
  replies: Map<Call, CheckedReply | null>;
}

export function storedReplies(calls: readonly Call[], wanted: readonly Subject[]): StoredReplies {
  const confirmed = calls.filter(({ state, decision }) => state === "confirmed" && decision === null);
  const replies: StoredReplies["replies"] = new Map();
  const wordings = wanted.flatMap((subject) => {
    const call = confirmed.findLast((each) => covers(each, subject));
    const checked = call && getOrCreate(replies, call, () => call.reply && checkReply(call.reply, call.subjects));
    return checked?.accepted.filter(({ unit }) => unit === subject.unit) ?? [];
  });
  return { wordings, replies };
}
