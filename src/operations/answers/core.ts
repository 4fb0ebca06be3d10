/** Scenario A for an agent: the prefix, then what a committed file cannot say. */
import { computeStatus } from "../../contract/status.js";
import { code } from "../../pack/render/common/markdown.js";
import { messageRefusal } from "../../pack/select/refusals.js";
import type { Snapshot } from "../project/snapshot.js";
import {
  type Answer,
  coreStatusText,
  diagnosticsText,
  lineBytes,
  observationsOf,
  type Room,
  withWhatFits,
} from "./answer.js";

export function answerCore(snapshot: Snapshot, room: Room): Answer {
  const { sealed, status, diagnostics } = snapshot.core;
  if (!sealed) return { status, text: diagnosticsText(status.value, diagnostics, room) };
  const required = `${sealed.prefix}\n${coreStatusText(snapshot)}`;
  const bytes = lineBytes(required, room);
  if (bytes > room.limit) {
    const help = "raise the budget, or seal a smaller core with `kpack build --core-bytes`";
    const refusal = { ...messageRefusal({ bytes, limit: room.limit }), help };
    return { status: computeStatus({ refusals: [refusal] }), text: diagnosticsText("blocked", [refusal], room) };
  }
  const places = sealed.pack.core.blocks.flatMap(({ unit }) => {
    const found = snapshot.knowledge.unit(unit);
    return found ? [`- ${code(unit)} lines ${found.startLine}-${found.endLine}`] : [];
  });
  return { status, text: withWhatFits(required, [...observationsOf(snapshot), ...places], room) };
}
