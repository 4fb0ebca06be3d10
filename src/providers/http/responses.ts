/** OpenAI's Responses in the background. A call can be retrieved and cancelled, but only by the server's own id. */

import type { Call, ProviderReport } from "../call.js";
import { countAt, listAt, textAt } from "../json.js";
import type { CallTracker, Provider } from "../provider.js";
import { excerptOf } from "../secrets.js";
import { REPLY_FORMAT } from "../wording/format.js";
import { exchange } from "./exchange.js";
import {
  answered,
  bearer,
  failureText,
  httpProvider,
  type Model,
  readSuccess,
  type Server,
  scopeOf,
  urlOf,
} from "./server.js";

const REMEMBERS_SECONDS = 600;
const LOOKUP_TIMEOUT_MS = 30_000;

export function backgroundResponses(server: Server, model: Model): Provider {
  return httpProvider(server, model, {
    name: "openai",
    id: "responses",
    path: "responses",
    headers: bearer(server),
    abilities: { lookUp: true, close: false, cancel: true, remembersSeconds: REMEMBERS_SECONDS, outlivesCaller: false },
    bodyOf: ({ stable, varying }) =>
      JSON.stringify({
        model: model.model,
        background: true,
        store: true,
        max_output_tokens: model.maxTokens,
        text: { format: { type: "json_schema", ...REPLY_FORMAT } },
        instructions: stable,
        input: varying,
      }),
    read,
  });
}

export function responsesTracker(server: Server): CallTracker {
  const ask = async ({ handle, createdAt }: Call, method: "GET" | "POST", action = ""): Promise<ProviderReport> => {
    const url = urlOf(server, `responses/${encodeURIComponent(handle ?? "")}${action}`);
    const signal = AbortSignal.timeout(LOOKUP_TIMEOUT_MS);
    const result = await exchange({ method, url, headers: bearer(server), signal });
    const found = readSuccess(result, (document) => (textAt(document, "id") === handle ? read(document) : null));
    if (found) return found;
    const isAbsent = result.is === "response" && result.status === 404;
    const absence = Date.now() - createdAt > REMEMBERS_SECONDS * 1000 ? "expired" : "missing";
    return { is: isAbsent ? absence : "unreachable", detail: `on a lookup, ${failureText(result)}`, live: {} };
  };
  return {
    scope: scopeOf(server),
    lookUp: (call) => ask(call, "GET"),
    async cancel(call) {
      const report = await ask(call, "POST", "/cancel");
      // A cancel that comes too late is refused, and the result is still there.
      return report.is === "unreachable" ? ask(call, "GET") : report;
    },
  };
}

function read(document: unknown): ProviderReport | null {
  const [handle, status] = [textAt(document, "id"), textAt(document, "status")];
  if (handle !== null && (status === "queued" || status === "in_progress"))
    return { is: "accepted", handle, detail: "the server is still working on it", live: { remote: true } };
  if (status === "cancelled" || status === "failed") {
    // The work has stopped, but the server does not say how much of it was done, or billed.
    const detail = `the server reports it ${status}${excerptOf(textAt(document, "error", "message") ?? "")}`;
    return { is: "lost", detail, live: { remote: false } };
  }
  if (status !== "completed" && status !== "incomplete") return null;
  const report = answered({
    text: listAt(document, "output")
      .flatMap((item) => listAt(item, "content"))
      .map((part) => (textAt(part, "type") === "output_text" ? textAt(part, "text") : ""))
      .join(""),
    truncated: status === "incomplete",
    usage: {
      inputTokens: countAt(document, "usage", "input_tokens"),
      outputTokens: countAt(document, "usage", "output_tokens"),
      cacheReadTokens: countAt(document, "usage", "input_tokens_details", "cached_tokens"),
      cacheWriteTokens: null,
    },
  });
  return { ...report, live: { remote: false } };
}
