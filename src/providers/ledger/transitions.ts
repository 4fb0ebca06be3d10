/** How evidence and decisions change a call. Pure. */
import { type Call, type Decision, isSettled, type LookupDuty, type Observation, type Resource } from "../call.js";

export const LOOKUP_BUDGET = 5;
const FIRST_BACKOFF_MS = 5000;

const PERSON: LookupDuty = { owner: "person", lookupsLeft: 0, nextAt: null };

export function observe(call: Call, observation: Observation): Call {
  if (observation.key !== call.key) return call;
  // A store that never saw the call can say nothing of it: not even that its key is closed.
  if (observation.scope !== call.provider.scope) {
    const detail = "the provider's record of it is gone";
    return withEffect({ ...call, running: false }, { ...observation, is: "expired", detail });
  }
  return withEffect(withStops(call, observation), observation);
}

/** The caller has stopped waiting, or has died. */
export function leave(call: Call, detail: string, at: number): Call {
  if (call.caller === null) return call;
  const { lookUp, outlivesCaller } = call.provider.abilities;
  const holds = outlivesCaller ? call.holds : call.holds.filter((resource) => resource !== "local");
  const left = { ...call, caller: null, holds };
  if (call.state !== "pending") return left;
  // A server is asked by its own id for the call, so without one there is nothing to ask.
  const canAsk = lookUp && (outlivesCaller || call.handle !== null);
  const duty: LookupDuty = canAsk ? { owner: "kpack", lookupsLeft: LOOKUP_BUDGET, nextAt: at } : PERSON;
  return { ...left, state: "unknown", detail, duty: call.decision ? null : duty };
}

/** A lookup that learnt nothing is charged to the budget. The last one hands the call to a person. */
export function charge(call: Call, { is, at }: Observation): Call {
  if (call.duty?.owner !== "kpack" || (is !== "missing" && is !== "unreachable")) return call;
  const lookupsLeft = call.duty.lookupsLeft - 1;
  const nextAt = at + FIRST_BACKOFF_MS * 2 ** (LOOKUP_BUDGET - call.duty.lookupsLeft);
  return { ...call, duty: lookupsLeft > 0 ? { owner: "kpack", lookupsLeft, nextAt } : PERSON };
}

/** The state stays what the evidence made it. The person answers for any work that was never seen to stop. */
export function decide(call: Call, decision: Decision): Call {
  return { ...call, decision, duty: null, holds: [], running: false };
}

function withStops(call: Call, { live }: Observation): Call {
  // Work that has stopped does not start again, so a report that says so is an old one.
  if (call.holds.length === 0) return call;
  const resources: Resource[] = ["local", "remote"];
  const holds = resources.filter((resource) => live[resource] ?? call.holds.includes(resource));
  return { ...call, holds, running: Object.values(live).includes(true) };
}

function withEffect(call: Call, observation: Observation): Call {
  if (isSettled(call)) return call;
  const { detail } = observation;
  switch (observation.is) {
    case "answered":
      return { ...call, detail, state: "confirmed", reply: observation.reply, duty: null };
    case "not-applied":
      return { ...call, detail, state: "not-applied", duty: null };
    case "accepted":
      return { ...call, detail, handle: observation.handle ?? call.handle };
    case "lost":
    case "expired":
      return { ...call, detail, state: "unknown", duty: call.decision ? null : PERSON };
    case "missing":
    case "unreachable":
      return { ...call, detail };
  }
}
