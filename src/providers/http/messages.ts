/** Anthropic's Messages. */

import type { ProviderReport } from "../call.js";
import { countAt, listAt, textAt, valueAt } from "../json.js";
import type { Provider } from "../provider.js";
import { answered, httpProvider, type Model, type Server, scopeOf } from "./server.js";

export function messages(server: Server, model: Model): Provider {
  return httpProvider(server, model, {
    name: "anthropic",
    id: "messages",
    // Anthropic's clients take a base without the version, and OpenAI's one with it.
    path: scopeOf(server).endsWith("/v1") ? "messages" : "v1/messages",
    headers: { "anthropic-version": "2023-06-01", ...(server.apiKey && { "x-api-key": server.apiKey }) },
    bodyOf: ({ stable, varying }) =>
      JSON.stringify({
        model: model.model,
        max_tokens: model.maxTokens,
        system: [{ type: "text", text: stable, cache_control: { type: "ephemeral" } }],
        messages: [{ role: "user", content: varying }],
      }),
    read,
  });
}

function read(document: unknown): ProviderReport | null {
  if (!Array.isArray(valueAt(document, "content"))) return null;
  return answered({
    text: listAt(document, "content")
      .map((block) => textAt(block, "text") ?? "")
      .join(""),
    truncated: textAt(document, "stop_reason") === "max_tokens",
    usage: {
      inputTokens: countAt(document, "usage", "input_tokens"),
      outputTokens: countAt(document, "usage", "output_tokens"),
      cacheReadTokens: countAt(document, "usage", "cache_read_input_tokens"),
      cacheWriteTokens: countAt(document, "usage", "cache_creation_input_tokens"),
    },
  });
}
