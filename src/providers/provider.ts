import type { Call, ProviderRecord, ProviderReport, Subject } from "./call.js";

export interface Prompt {
  /** The same for every call of a run, and first, so that a provider can cache it. */
  stable: string;
  varying: string;
}

export interface Question {
  subjects: Subject[];
  prompt: Prompt;
}

export interface Request {
  key: string;
  parameters: string;
  body: string;
}

/** The provider's record of its calls. Failures come back as reports, never as exceptions. */
export interface CallTracker {
  scope: string;
  lookUp(call: Call): Promise<ProviderReport>;
  /** Bars the key if nothing has arrived under it, in one step. Otherwise looks the call up. */
  close?(call: Call): Promise<ProviderReport>;
  /** Asks for a stop, and reports how things then stand. */
  cancel(call: Call, force: boolean): Promise<ProviderReport>;
}

export interface Provider extends ProviderRecord {
  bodyOf(prompt: Prompt): string;
  /** Sends once. Returns when the request is accepted or over, or when `signal` ends the wait. */
  send(request: Request, signal: AbortSignal): Promise<ProviderReport>;
}
