import { readFileSync } from "node:fs";
import { join, relative } from "node:path";
import { expect, test } from "vitest";
import { stateFolder } from "../../src/providers/ledger/ledger.js";
import { kpack } from "../cli/kpack.js";
import { git } from "../workspace/tree.js";
import { filesUnder, PROJECTS, RELEASE, released } from "./fixtures.js";

function printed(root: string, ...args: string[]) {
  const { status, stdout, stderr } = kpack(root, [...args, "--json"]);
  expect(status, stderr).toBe(0);
  return JSON.parse(stdout);
}

test.each(PROJECTS)("the pack of %s verifies, with its own status and seal", (name) => {
  const p = released(name);
  const { status, seal } = p.pack();
  expect(printed(p.root, "verify")).toMatchObject({ status, seal, diagnostics: [], written: false });
});

test.each(PROJECTS)("a build with the same flags keeps the pack of %s", async (name) => {
  const p = released(name);
  const before = p.stored();
  expect((await p.build(p.pack().core.policy.flags)).diagnostics).toEqual([]);
  expect(p.stored()).toEqual(before);
});

test.each(["flags", "configured", "facts"])(
  "recertify after an edit keeps the settings and facts of %s",
  async (name) => {
    const p = released(name);
    const { policy, facts } = p.pack().core;
    p.edit("shop/app.py", "SIGTERM", "SIGQUIT");
    expect(await p.faults()).toContain("stale: shop/app.py::App.run has changed since it was sealed");
    expect((await p.recertify()).written).toBe(true);
    expect(await p.faults()).toEqual([]);
    expect(p.pack().core).toMatchObject({ policy: { flags: policy.flags, settings: policy.settings }, facts });
  },
);

test("a person's, an agent's and a model's fact are listed whole, and their files are never rewritten", () => {
  const p = released("facts");
  const files = filesUnder(join(p.root, ".kpack/facts"));
  const stored = Object.values(files).map((bytes) => JSON.parse(bytes.toString()));
  expect(stored.map(({ author }) => author)).toEqual(["person", "agent", "model"]);
  expect(printed(p.root, "fact", "list").facts).toMatchObject(stored.map(({ schema, ...fact }) => fact));
  printed(p.root, "build", "--fresh");
  expect(filesUnder(join(p.root, ".kpack/facts"))).toEqual(files);
  expect(p.pack().core.facts.map(({ text }) => text)).toEqual(stored.map(({ text }) => text));
});

test("the ledger lists its unknown call, which holds back another until a person decides", () => {
  const p = released("linkcheck");
  git(p.root, "init", "-q");
  p.write({ [relative(p.root, join(stateFolder(p.root), "ledger.db"))]: readFileSync(join(RELEASE, "ledger.db")) });
  const key = "describe-8b55c4b81c-1";
  expect(printed(p.root, "ledger", "list").calls).toMatchObject([
    { key, state: "unknown", units: expect.arrayContaining(["linkcheck/cli.py::main"]) },
  ]);
  const describe = () => kpack(p.root, ["describe", "--command", `echo '{"facts": []}'`]);
  expect(describe()).toMatchObject({ status: 1, stderr: expect.stringContaining(key) });
  printed(p.root, "ledger", "resolve", key, "--retry");
  describe();
  expect(printed(p.root, "ledger", "list").calls.map(({ state }) => state)).toEqual(["unknown", "confirmed"]);
});
