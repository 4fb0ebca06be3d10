/** Whether a call may be made, given all earlier ones. Pure. */
import { digestOf } from "../../contract/digest.js";
import { sortedDistinct } from "../../contract/order.js";
import { type Call, covers, type Intent, isLive, isUnresolved, type Subject } from "../call.js";
import type { ProcessId } from "../processes.js";

export type Admission = { is: "admitted"; call: Call } | { is: "barred"; by: Call } | { is: "full"; holders: Call[] };

export interface AdmissionRequest {
  caller: ProcessId;
  at: number;
  /** The most calls that may hold a slot. */
  jobs: number;
}

export function admit(calls: readonly Call[], intent: Intent, { caller, at, jobs }: AdmissionRequest): Admission {
  for (const subject of intent.subjects) {
    const by = barring(calls, subject, intent.provider.identity);
    if (by) return { is: "barred", by };
  }
  const holders = calls.filter(({ holds }) => holds.length > 0);
  if (holders.length >= jobs) return { is: "full", holders };

  const units = sortedDistinct(intent.subjects.map(({ unit }) => unit));
  const stem = `${intent.operation}-${digestOf(JSON.stringify(units)).slice(-10)}-`;
  const generation = calls.filter(({ key }) => key.startsWith(stem)).length + 1;
  const call: Call = {
    ...intent,
    key: stem + generation,
    generation,
    createdAt: at,
    state: "pending",
    detail: "recorded before sending",
    caller,
    handle: null,
    holds: ["local"],
    running: false,
    cancelRequested: false,
    reply: null,
    duty: null,
    decision: null,
  };
  return { is: "admitted", call };
}

/**
 * The call that forbids asking about this subject. An unresolved call does, whatever has since been edited and
 * whoever would be asked. A paid call does only for the same code and the same provider.
 */
export function barring(calls: readonly Call[], subject: Subject, identity: string | null): Call | undefined {
  const isPaidFor = ({ state, decision }: Call): boolean =>
    decision ? decision.choice === "abandon" : state === "confirmed";
  return (
    calls.find((call) => isUnresolved(call) && call.subjects.some(({ unit }) => unit === subject.unit)) ??
    calls.findLast((call) => isPaidFor(call) && call.provider.identity === identity && covers(call, subject))
  );
}

export function barringCalls(calls: readonly Call[], subjects: readonly Subject[], identity: string | null): Call[] {
  return [...new Set(subjects.flatMap((subject) => barring(calls, subject, identity) ?? []))];
}

/**
 * The calls that stop a whole run. If only their own units were held, each rerun would send the next batch to the
 * same fate, and a unit could be sent again under a new name.
 */
export function haltingCalls(
  calls: readonly Call[],
  wanted: readonly Subject[],
  exists: (unit: string) => boolean,
): Call[] {
  const isWanted = (unit: string): boolean => wanted.some((subject) => subject.unit === unit);
  return calls.filter(
    (call) =>
      isUnresolved(call) && call.subjects.some(({ unit }) => !exists(unit) || (isWanted(unit) && !isLive(call))),
  );
}
