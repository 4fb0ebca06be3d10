/** The ways in which a call's outcome gets lost, with real processes, pipe barriers and SIGKILL. */
import { readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
// The built modules, because the supervisor is started as a file.
import { commandProvider, commandTracker } from "../../dist/providers/command/command.js";
import { Jobs } from "../../dist/providers/command/jobs.js";
import { Ledger } from "../../src/providers/ledger/ledger.js";
import { unitsIn } from "./project.js";
import { type Actor, ended, IN_TRANSIT, type Stage, stage } from "./stage.js";

const ONE_UNIT_A_CALL = ["--batch-bytes", "1"];

/** A client with no ledger, on the same provider. It sends whenever it is told to, and the model does its work. */
async function naive(s: Stage) {
  const jobs = new Jobs(s.state);
  const [call] = new Ledger(s.state, { create: false }).calls();
  return {
    key: call?.key ?? "",
    lookUp: () => commandTracker(jobs).lookUp(call),
    cancel: () => commandTracker(jobs).cancel(call, false),
    async send(key: string) {
      const provider = commandProvider({ command: s.command, directory: s.root }, jobs);
      return provider.send({ key, parameters: call?.parameters, body: "" }, new AbortController().signal);
    },
  };
}

function forget(s: Stage, store: "command.db" | "ledger.db"): void {
  for (const name of readdirSync(s.state)) if (name.startsWith(store)) rmSync(join(s.state, name));
}

async function killProviderSide({ supervisor, self }: Actor): Promise<void> {
  for (const id of [supervisor, self]) {
    process.kill(id.pid, "SIGKILL");
    await ended(id);
  }
}

async function expectHeldBack(s: Stage, ...args: string[]): Promise<string> {
  const before = s.counts.started;
  const { status, stderr } = await s.run("describe", ...args);
  expect({ status, started: s.counts.started }).toEqual({ status: 1, started: before });
  expect(stderr).toContain("error[unknown-outcome]");
  return stderr;
}

describe("A1: the final state is missing", () => {
  async function situation() {
    const s = await stage();
    const { caller, actor } = await s.begin();
    await actor.effect();
    await actor.exit(1);
    return { s, first: await caller.done, key: actor.key };
  }

  test("a retry under a new key pays twice", async () => {
    const { s } = await situation();
    const client = await naive(s);
    expect((await client.lookUp()).is).not.toBe("answered");
    await client.send("another-key");
    await (await s.next()).finish();
    expect(s.counts.effects).toBe(2);
  });

  test("kpack calls again only after a person's decision, whatever is edited", async () => {
    const { s, first, key } = await situation();
    expect(first).toMatchObject({ status: 1, stderr: expect.stringContaining(`kpack ledger resolve ${key} --retry`) });
    await expectHeldBack(s);
    s.edit("app.py", "hello", "goodbye");
    s.edit("store.py", "notes.txt", "diary.txt");
    await expectHeldBack(s);
    const sources = { "app.py": s.read("app.py"), "store.py": s.read("store.py") };
    s.write({ "run.py": sources["app.py"].replace("store", "disk"), "disk.py": sources["store.py"] });
    for (const path of Object.keys(sources)) s.remove(path);
    await expectHeldBack(s);
    for (const path of ["run.py", "disk.py"]) s.remove(path);
    s.write(sources);
    expect(s.counts.effects).toBe(1);

    await s.ledger("resolve", key, "--retry", "--note", "nothing on the bill");
    const { caller, actor } = await s.begin();
    await actor.finish();
    expect((await caller.done).status).toBe(0);
    expect(await s.ledger("list")).toMatchObject([
      { key, state: "unknown", generation: 1, decision: { choice: "retry", note: "nothing on the bill" } },
      { state: "confirmed", generation: 2 },
    ]);
    const { events } = JSON.parse((await s.run("ledger", "show", key, "--json")).stdout);
    expect(events.map(({ kind }: { kind: string }) => kind)).toEqual(
      expect.arrayContaining(["intent", "lost", "decision"]),
    );
  });
});

test("A2: accepted and still running: kpack waits under the same key, and refuses other parameters", async () => {
  const s = await stage();
  const { caller, actor } = await s.begin();
  await caller.kill();
  expect(await expectHeldBack(s, "--command", `${s.command} --larger`)).toContain("bound to other parameters");
  expect(await s.run("ledger", "resolve", actor.key, "--retry")).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("has not been seen to stop"),
  });
  expect(await expectHeldBack(s, "--timeout", "0.2")).toContain("still running");

  const second = s.start(["describe"]);
  await actor.finish();
  expect((await second.done).status).toBe(0);
  expect(s.notes()).toContain("Serves store.py::save.");
  expect(await s.ledger("list")).toMatchObject([{ key: actor.key, state: "confirmed" }]);
  expect(s.counts).toMatchObject({ started: 1, effects: 1 });
});

describe("B1: a lookup finds nothing, then the request arrives", () => {
  test("taking missing for not applied pays twice", async () => {
    const s = await stage();
    const { actor: transit } = await s.begin([], IN_TRANSIT);
    const client = await naive(s);
    expect((await client.lookUp()).is).toBe("missing");
    await client.send("another-key");
    await (await s.next()).finish();
    transit.arrive();
    await (await s.next()).finish();
    expect(s.counts.effects).toBe(2);
  });

  test("kpack claims nothing, and recovers the reply that comes after the caller died", async () => {
    const s = await stage();
    const { caller, actor: transit } = await s.begin([], IN_TRANSIT);
    expect(await s.ledger("reconcile")).toMatchObject([{ state: "pending", holds: ["local"] }]);
    await caller.kill();
    expect(await s.ledger("list")).toMatchObject([{ state: "unknown", holds: ["local"], duty: { owner: "kpack" } }]);
    transit.arrive();
    await (await s.next()).finish();
    expect(await s.ledger("reconcile", "--wait")).toMatchObject([{ state: "confirmed", holds: [] }]);
    expect((await s.run("describe")).status).toBe(0);
    expect(s.notes()).toContain("Serves app.py::main.");
    expect(s.counts).toMatchObject({ started: 1, effects: 1 });
  });
});

test("B2: the key is closed, then the request arrives: it is rejected", async () => {
  const s = await stage();
  const { caller, actor: transit } = await s.begin([], IN_TRANSIT);
  await caller.kill();
  expect(await s.ledger("reconcile")).toMatchObject([{ state: "not-applied", holds: [], duty: null }]);
  transit.arrive();
  await ended(transit.self);
  expect(s.counts).toMatchObject({ started: 0, effects: 0 });
  expect(await s.ledger("list")).toMatchObject([{ state: "not-applied" }]);
});

describe("C1: the provider has forgotten key and receipt", () => {
  async function situation() {
    const s = await stage();
    const { caller, actor } = await s.begin();
    await caller.kill();
    await actor.finish();
    await ended(actor.supervisor);
    forget(s, "command.db");
    return s;
  }

  test("a resend pays twice, even under the same key", async () => {
    const s = await situation();
    const client = await naive(s);
    await client.send(client.key);
    await (await s.next()).finish();
    expect(s.counts.effects).toBe(2);
  });

  test("kpack does not resend, and does not take the new store's word", async () => {
    const s = await situation();
    expect(await s.ledger("reconcile")).toMatchObject([{ state: "unknown", duty: { owner: "person" } }]);
    await expectHeldBack(s);
    expect(s.counts.effects).toBe(1);
  });
});

test("C2: details pruned, tombstone kept: a resend is refused, and no result is invented", async () => {
  const s = await stage();
  const { caller, actor } = await s.begin();
  await caller.kill();
  await actor.finish();
  await s.ledger("reconcile", "--wait");
  expect(await s.ledger("prune")).toEqual([]);
  expect(await s.ledger("prune", "--older-than", "0")).toMatchObject([{ state: "confirmed", usage: null }]);
  expect((await s.run("describe")).stderr).toContain("its reply has been pruned");

  // Without the caller's record the same key is really sent again, and the provider's side turns it away.
  forget(s, "ledger.db");
  expect((await s.run("describe")).stderr).toContain(`${actor.key} was answered, but its reply has been pruned`);
  expect(s.counts).toMatchObject({ started: 1, effects: 1 });
  expect(s.notes()).toEqual([]);
});

describe("D: a cancel is accepted while the work lives", () => {
  async function situation() {
    const s = await stage();
    const { caller, actor } = await s.begin(ONE_UNIT_A_CALL);
    await caller.kill();
    return { s, actor };
  }

  test("D1: freeing the slot on the cancel runs two at once", async () => {
    const { s, actor } = await situation();
    const client = await naive(s);
    await client.cancel();
    await actor.signalled();
    await client.send("the-next-job");
    await s.next();
    expect(s.counts.mostAlive).toBe(2);
  });

  test("D1: kpack keeps the slot until the work has stopped", async () => {
    const { s, actor } = await situation();
    expect(await s.ledger("cancel", actor.key)).toMatchObject([{ cancelRequested: true, holds: ["local"] }]);
    await actor.signalled();
    expect(await expectHeldBack(s, "--timeout", "0.2")).toContain("error[no-slot]");
    expect(await s.ledger("cancel", actor.key, "--force", "--wait")).toMatchObject([{ state: "unknown", holds: [] }]);
    expect(s.counts.mostAlive).toBe(1);
  });

  test("D2: with capacity one, the successor waits for the exit, and both finish", async () => {
    const { s, actor } = await situation();
    await s.ledger("cancel", actor.key);
    await actor.signalled();
    // Another model, so that this run waits for the slot and not for the earlier call's reply.
    const args = ["describe", "--command", `${s.command} --other`];
    const successor = s.start(args);
    expect((await s.run(...args, "--timeout", "0.2")).stderr).toContain("error[no-slot]");
    await actor.finish();
    await (await s.next()).finish();
    expect((await successor.done).status).toBe(0);
    expect(await s.ledger("list")).toMatchObject([{ state: "confirmed" }, { state: "confirmed" }]);
    expect(s.counts).toEqual({ started: 2, effects: 2, mostAlive: 1 });
  });
});

test("E1: cancelled by Ctrl-C before the effect: not applied, and free to run again", async () => {
  const s = await stage();
  const { caller, actor } = await s.begin();
  const done = caller.kill("SIGINT");
  await actor.signalled();
  await actor.exit(1, '{"applied": false}');
  expect((await done).status).not.toBe(0);
  expect(await s.ledger("reconcile", actor.key, "--wait")).toMatchObject([
    { state: "not-applied", cancelRequested: true, holds: [] },
  ]);
  expect(s.counts.effects).toBe(0);
  expect((await s.begin()).actor.key).toBe(actor.key.replace(/1$/, "2"));
});

test("E2: cancelled after the effect: confirmed", async () => {
  const s = await stage();
  const { caller, actor } = await s.begin();
  await actor.effect();
  await s.ledger("cancel", actor.key);
  await actor.signalled();
  await actor.reply();
  await caller.done;
  expect(await s.ledger("reconcile", actor.key, "--wait")).toMatchObject([
    { state: "confirmed", cancelRequested: true },
  ]);
  expect((await s.run("describe")).status).toBe(0);
  expect(s.notes()).toContain("Serves store.py::save.");
  expect(s.counts).toMatchObject({ started: 1, effects: 1 });
});

test.each([
  { name: "F1: killed before the effect", effects: 0 },
  { name: "F2: killed after the effect", effects: 1 },
])("$name: unknown, with the local slot returned and the duty kept", async ({ effects }) => {
  const s = await stage();
  const { caller, actor } = await s.begin();
  if (effects > 0) await actor.effect();
  await caller.kill();
  await killProviderSide(actor);
  expect(await s.ledger("list")).toMatchObject([{ state: "unknown", holds: [], duty: { owner: "person" } }]);
  await expectHeldBack(s);
  expect(s.counts.effects).toBe(effects);
});

test("a child that exits and leaves a live grandchild has not stopped", async () => {
  const s = await stage();
  const { caller, actor } = await s.begin();
  actor.fork();
  const grandchild = await s.next();
  await actor.finish();
  expect((await caller.done).status).toBe(0);
  expect(await s.ledger("list")).toMatchObject([{ state: "confirmed", holds: ["local"] }]);
  process.kill(actor.supervisor.pid, "SIGKILL");
  await ended(actor.supervisor);
  expect(await s.ledger("list")).toMatchObject([{ holds: ["local"] }]);
  await grandchild.exit(0);
  expect(await s.ledger("list")).toMatchObject([{ state: "confirmed", holds: [] }]);
});

test("runs that start together ask about each unit once, within --jobs", async () => {
  const s = await stage();
  const runs = [1, 2, 3].map(() => s.start(["describe", ...ONE_UNIT_A_CALL, "--jobs", "2"]));
  const [first, second] = [await s.next(), await s.next()];
  await first.finish();
  const third = await s.next();
  await Promise.all([second.finish(), third.finish()]);
  for (const { done } of runs)
    expect(await done).toMatchObject({ status: 0, stderr: expect.not.stringContaining("error") });
  expect(new Set([first, second, third].flatMap(({ request }) => unitsIn(request))).size).toBe(3);
  expect(s.counts).toEqual({ started: 3, effects: 3, mostAlive: 2 });
  await s.recertify();
  expect(s.notes()).toHaveLength(3);
});
