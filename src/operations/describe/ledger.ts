/** The `ledger` commands. None of them reads source or sends a request for wording. */
import { CannotRun } from "../../contract/diagnostic.js";
import { nextStep } from "../../providers/advice.js";
import { type Call, type Decision, isLive, isUnresolved } from "../../providers/call.js";
import type { LedgerEvent } from "../../providers/ledger/ledger.js";
import { decide } from "../../providers/ledger/transitions.js";
import { Books } from "../../providers/session/ledger-session.js";
import { findRoot } from "../../workspace/root.js";

const DAY_MS = 86_400_000;

export function openBooks(folder: string, endpoint?: string): Books {
  return new Books(findRoot(folder), { create: false, endpoint });
}

export async function listCalls({ reconciler, ledger }: Books): Promise<Call[]> {
  await reconciler.reconcileAll("local");
  return ledger.calls();
}

export async function showCall(books: Books, name: string): Promise<{ call: Call; events: LedgerEvent[] }> {
  const call = await books.reconciler.reconcile(keyOf(books, name), "local");
  return { call, events: books.ledger.events(call.key) };
}

/** Without a name, each call that is unresolved or holds a slot. */
export async function reconcileCalls(books: Books, name: string | undefined, wait: boolean): Promise<Call[]> {
  const { reconciler, ledger } = books;
  const keys =
    name === undefined
      ? ledger
          .calls()
          .filter(isOpen)
          .map(({ key }) => key)
      : [keyOf(books, name)];
  for (const key of keys) {
    const call = await reconciler.reconcile(key, "now");
    if (wait && isLive(call)) await awaitEnd(books, key);
  }
  return keys.map((key) => ledger.call(key));
}

export async function cancelCall(
  books: Books,
  name: string,
  options: { force?: boolean; wait?: boolean },
): Promise<Call> {
  const call = await books.reconciler.cancel(keyOf(books, name), options.force ?? false);
  return options.wait && isLive(call) ? awaitEnd(books, call.key) : call;
}

export async function resolveCall(
  books: Books,
  name: string,
  decision: Omit<Decision, "at">,
  force: boolean,
): Promise<Call> {
  const key = keyOf(books, name);
  const before = books.ledger.call(key);
  // A key is closed where it can be, or a request still on its way could run beside the next generation.
  const call = await books.reconciler.reconcile(key, before.provider.abilities.close ? "now" : "local");
  const refusal = (why: string, help: string): CannotRun =>
    new CannotRun({ code: "resolve", message: `${key} ${why}`, help });
  if (isLive(call) && !force)
    throw refusal("has not been seen to stop", `${nextStep(call)}; if you know that it has stopped, add --force`);
  if (call.state === "not-applied") throw refusal("was not applied, so it holds nothing back", "run `kpack describe`");
  if (call.state === "confirmed" && isUnresolved(before))
    throw refusal("has just been confirmed, so nothing was decided", "run `kpack describe` to use its reply");
  const at = Date.now();
  const event = { at, kind: "decision", detail: [decision.choice, decision.note].filter(Boolean).join(": ") };
  return books.ledger.update(key, event, (each) => decide(each, { ...decision, at }));
}

/** Drops old replies. Keys, outcomes and decisions stay, so that nothing is asked twice. */
export function pruneCalls(books: Books, olderThanDays: number): Call[] {
  const at = Date.now();
  const old = books.ledger
    .calls()
    .filter((call) => call.reply !== null && !isOpen(call) && call.createdAt <= at - olderThanDays * DAY_MS);
  return old.map(({ key, provider }) => {
    if (provider.name === "command") books.jobs.prune(key);
    return books.ledger.update(key, { at, kind: "pruned", detail: "its reply was dropped" }, (call) => ({
      ...call,
      reply: null,
    }));
  });
}

function isOpen(call: Call): boolean {
  return isUnresolved(call) || call.holds.length > 0;
}

async function awaitEnd({ reconciler }: Books, key: string): Promise<Call> {
  await reconciler.follow(key, new AbortController().signal, (call) => !isOpen(call));
  return reconciler.reconcile(key, "due");
}

/** By the whole key, or by a part that only one key has. */
function keyOf({ ledger }: Books, name: string): string {
  const matches = ledger.calls().flatMap(({ key }) => (name !== "" && key.includes(name) ? key : []));
  const found = matches.find((key) => key === name) ?? (matches.length === 1 ? matches[0] : undefined);
  if (found) return found;
  throw new CannotRun({
    code: "no-such-key",
    message: matches.length > 1 ? `${matches.length} keys hold ${name}` : `there is no call ${name}`,
    help: "`kpack ledger list` shows their keys",
  });
}
