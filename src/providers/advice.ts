/** What a person is told of a call that is not over, or that gave nothing. */
import type { Diagnostic } from "../contract/diagnostic.js";
import { type Call, isLive } from "./call.js";

export function unresolvedAdvice(call: Call): Diagnostic {
  const { key, state, detail } = call;
  return {
    code: "unknown-outcome",
    message:
      state === "pending" ? `${key} is still awaited by another kpack` : `the outcome of ${key} is unknown: ${detail}`,
    notes: ["it may have been paid for, so no call about its units is made until it is resolved"],
    help: nextStep(call),
  };
}

export function nextStep(call: Call): string {
  const { key, duty, provider } = call;
  const endpoint = call.handle === null ? "" : ` --endpoint ${provider.scope}`;
  if (isLive(call))
    return `wait for it with \`kpack ledger reconcile --wait ${key}${endpoint}\`, or stop it with \`kpack ledger cancel ${key}${endpoint}\``;
  if (duty?.owner === "kpack") return `run \`kpack ledger reconcile ${key}${endpoint}\` to look for its reply`;
  return `check with the provider, then run \`kpack ledger resolve ${key} --retry\` to allow another call, or --abandon to do without`;
}

export function askAgain({ key }: Call): string {
  return `to pay for another call, run \`kpack ledger resolve ${key} --retry\`, or choose another model`;
}

/** A decision sends nothing and removes nothing, so it is followed by what will. */
export function afterDecision({ state, decision }: Call): string {
  const next =
    decision?.choice === "retry"
      ? "run `kpack describe` to ask again"
      : "`kpack describe` will not ask about its units until their code or the model changes";
  if (state !== "confirmed") return next;
  return `its stored sentences stay, and a worded unit is not sent: find them with \`kpack fact list\`, and \`kpack fact remove\` those to drop; then ${next}`;
}
