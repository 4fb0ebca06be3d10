/** OpenAI's Chat Completions, which llama.cpp and Ollama also serve. */

import type { ProviderReport } from "../call.js";
import { countAt, textAt, valueAt } from "../json.js";
import type { Provider } from "../provider.js";
import { REPLY_FORMAT } from "../wording/format.js";
import { answered, bearer, httpProvider, type Model, type Server } from "./server.js";

export function chatCompletions(server: Server, model: Model): Provider {
  return httpProvider(server, model, {
    name: "openai",
    id: "chat",
    path: "chat/completions",
    headers: bearer(server),
    bodyOf: ({ stable, varying }) =>
      JSON.stringify({
        model: model.model,
        max_completion_tokens: model.maxTokens,
        response_format: { type: "json_schema", json_schema: REPLY_FORMAT },
        messages: [
          { role: "system", content: stable },
          { role: "user", content: varying },
        ],
      }),
    read,
  });
}

function read(document: unknown): ProviderReport | null {
  const choice = valueAt(document, "choices", 0);
  if (!valueAt(choice, "message")) return null;
  return answered({
    text: textAt(choice, "message", "content") ?? textAt(choice, "message", "refusal") ?? "",
    truncated: textAt(choice, "finish_reason") === "length",
    usage: {
      inputTokens: countAt(document, "usage", "prompt_tokens"),
      outputTokens: countAt(document, "usage", "completion_tokens"),
      cacheReadTokens: countAt(document, "usage", "prompt_tokens_details", "cached_tokens"),
      cacheWriteTokens: null,
    },
  });
}
