import { Ajv, type ValidateFunction } from "ajv";
import { getOrCreate } from "../../contract/collections.js";
import { MASK, maskLiteral, visible } from "../../contract/masking.js";
import { type Call, covers, type Reply, type Subject } from "../call.js";
import { parseFencedJson } from "../json.js";
import { excerptOf } from "../secrets.js";
import { REPLY_FORMAT, type Wording } from "./format.js";

/** Checks a model's reply. Wording is taken as it is or not at all. */

export interface CheckedReply {
  accepted: Wording[];
  /** Why each other fact, or the whole reply, was turned away. */
  rejections: string[];
}

const LONGEST_TEXT = 300;

let validate: ValidateFunction<{ facts: Wording[] }> | undefined;

export function checkReply({ text, truncated }: Reply, sent: readonly Subject[]): CheckedReply {
  const unusable = (why: string): CheckedReply => ({ accepted: [], rejections: [`the reply ${why}`] });
  const document = parseFencedJson(text);
  if (document === undefined)
    return unusable(truncated ? "was cut off at the limit on its length" : `is not JSON${excerptOf(text)}`);
  validate ??= new Ajv({ meta: false, validateSchema: false }).compile<{ facts: Wording[] }>(REPLY_FORMAT.schema);
  if (!validate(document)) {
    const [error] = validate.errors ?? [];
    return unusable(`has the wrong shape: ${error?.instancePath || "it"} ${error?.message}`);
  }
  const checked: CheckedReply = { accepted: [], rejections: [] };
  for (const fact of document.facts) {
    const fault = faultIn(fact, sent, checked.accepted);
    if (fault) checked.rejections.push(fault);
    else checked.accepted.push(fact);
  }
  return checked;
}

function faultIn({ unit, text }: Wording, sent: readonly Subject[], accepted: readonly Wording[]): string | null {
  if (!sent.some((each) => each.unit === unit)) return `a fact cites a unit that was not sent${excerptOf(unit)}`;
  if (text.trim() === "") return `the fact about ${unit} is empty`;
  if (text.length > LONGEST_TEXT) return `the fact about ${unit} is over ${LONGEST_TEXT} characters`;
  if (visible(text) !== text) return `the fact about ${unit} holds a line break or a control character`;
  if (text.includes(MASK) || maskLiteral(text) !== text) return `the fact about ${unit} seems to hold a credential`;
  return accepted.some((each) => each.unit === unit) ? `there is a second fact about ${unit}` : null;
}

/** Takes wording from the replies that the ledger holds, whichever run paid for them. */

export interface StoredReplies {
  wordings: Wording[];
  /** The newest reply about each subject. Null when the reply has been pruned. */
  replies: Map<Call, CheckedReply | null>;
}

/** Takes wording from the replies that the ledger holds, whichever run paid for them. */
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
