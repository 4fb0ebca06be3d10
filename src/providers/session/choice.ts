/** Which provider to ask. Only flags and the environment say so: a repository must not choose where its code and a key go. */
import { CannotRun } from "../../contract/diagnostic.js";
import type { ProviderName } from "../call.js";
import { checkProgram, type ShellLine } from "../command/command.js";
import { chatCompletions } from "../http/chat-completions.js";
import { messages } from "../http/messages.js";
import { backgroundResponses } from "../http/responses.js";
import type { Server } from "../http/server.js";
import type { Provider } from "../provider.js";

export interface ProviderFlags {
  provider?: string | undefined;
  endpoint?: string | undefined;
  model?: string | undefined;
  command?: string | undefined;
  background?: boolean | undefined;
  maxTokens: number;
}

/** A command's provider is made later, since it opens a store. */
export type Choice = { line: ShellLine } | { provider: Provider };

type Env = NodeJS.ProcessEnv;
type HttpName = Exclude<ProviderName, "command">;

/** Null when nothing names a provider. */
export function choose(flags: ProviderFlags, directory: string, env: Env): Choice | null {
  const name = flags.provider ?? (flags.command ? "command" : env.KPACK_PROVIDER || null);
  if (name === null) return null;
  if (flags.background && name !== "openai") throw usage("--background needs --provider openai");
  if (name === "command") {
    const line = { command: required(flags.command ?? env.KPACK_COMMAND, name, "command"), directory };
    checkProgram(line);
    return { line };
  }
  if (name !== "openai" && name !== "anthropic")
    throw usage("KPACK_PROVIDER must be one of: openai, anthropic, command");
  if (flags.command) throw usage(`--command cannot be used with --provider ${name}`);
  const server = serverFor(name, flags.endpoint, env);
  if (!server) throw missing(name, "endpoint");
  const model = { model: required(flags.model ?? env.KPACK_MODEL, name, "model"), maxTokens: flags.maxTokens };
  const adapter = name === "anthropic" ? messages : flags.background ? backgroundResponses : chatCompletions;
  return { provider: adapter(server, model) };
}

/** There is no default endpoint: source goes only where the user has said. */
export function serverFor(name: HttpName, flag: string | undefined, env: Env): Server | null {
  const vendor = name.toUpperCase();
  const written = flag || env.KPACK_ENDPOINT || env[`${vendor}_BASE_URL`];
  if (!written) return null;
  // Neither value is quoted in an error, since either may hold a key.
  const endpoint = URL.canParse(written) ? new URL(written) : null;
  if (!endpoint || !/^https?:$/.test(endpoint.protocol)) throw usage("the endpoint must be an http or https URL");
  if (endpoint.username || endpoint.password)
    throw usage("the endpoint must not hold a user or a password", "put the key in KPACK_API_KEY");
  const apiKey = (env.KPACK_API_KEY || env[`${vendor}_API_KEY`])?.trim() || null;
  if (apiKey && /[^ -~]/.test(apiKey)) throw usage("the API key holds a character that no HTTP header can carry");
  return { endpoint, apiKey };
}

function required(value: string | undefined, provider: string, setting: string): string {
  if (!value?.trim()) throw missing(provider, setting);
  return value;
}

function missing(provider: string, setting: string): CannotRun {
  return usage(`the ${provider} provider needs --${setting}, or KPACK_${setting.toUpperCase()} in the environment`);
}

function usage(message: string, help?: string): CannotRun {
  return new CannotRun({ code: "usage", message, ...(help && { help }) });
}
