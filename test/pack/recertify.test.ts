import { expect, test } from "vitest";
import { git } from "../workspace/tree.js";
import { built, example } from "./project.js";

const shop = () => built(example("shop"));
type Project = Awaited<ReturnType<typeof shop>>;
const blocksOf = (p: Project) => p.pack().core.blocks.map(({ unit }) => unit);

async function changesOf(p: Project) {
  const { changes, written } = await p.recertify();
  expect(written).toBe(true);
  expect(await p.faults()).toEqual([]);
  return changes;
}

test("nothing is changed when verify passes, not even the formatting", async () => {
  const p = await shop();
  p.write({ ".kpack/pack.json": JSON.stringify(p.pack()), "shop/extra.py": "def extra():\n    return 1\n" });
  const before = p.stored();
  expect(await p.recertify()).toMatchObject({ written: false, changes: [] });
  expect(p.stored()).toEqual(before);
});

test("core.md survives an edit to an unquoted part of a selected body", async () => {
  const p = await shop();
  const before = p.prefix();
  p.edit("shop/app.py", "order %s failed", "the order %s has failed");
  expect(await changesOf(p)).toEqual(["App.loop was edited, and what the pack says of it still holds"]);
  expect(p.prefix()).toBe(before);
});

test("the change in knowledge is told", async () => {
  const p = await shop();
  const before = blocksOf(p);
  p.edit(
    "shop/app.py",
    "        try:\n            self.loop(once)\n        finally:\n            self.store.close()",
    "        self.loop(once)",
  );
  expect(await changesOf(p)).toEqual(
    expect.arrayContaining([
      "App.run no longer calls Store.close under `finally`",
      expect.stringMatching(/^ownership is now unknown: App.run opens Store/),
    ]),
  );
  expect(blocksOf(p)).toEqual(before);
});

test("a renamed body keeps its place", async () => {
  const p = await shop();
  const before = blocksOf(p);
  p.edit("shop/app.py", "loop(", "work_forever(");
  expect(await changesOf(p)).toContain("shop/app.py::App.loop is now shop/app.py::App.work_forever");
  expect(blocksOf(p)).toEqual(before.map((unit) => unit.replace("App.loop", "App.work_forever")));
});

test("bodies that moved to another file keep their places", async () => {
  const p = await shop();
  const before = blocksOf(p);
  p.write({ "shop/db.py": p.read("shop/store.py") });
  p.remove("shop/store.py");
  p.edit("shop/app.py", "shop.store", "shop.db");
  const changes = await changesOf(p);
  expect(changes).toContain("shop/store.py::Store.record is now shop/db.py::Store.record");
  expect(changes.filter((change) => change.includes("no longer"))).toEqual([]);
  expect(blocksOf(p)).toEqual(before.map((unit) => unit.replace("store.py", "db.py")));
  expect(p.prefix()).toMatch(/`shop\/: .*\bdb\b/);
});

const writers = (count: number) =>
  Array.from(
    { length: count },
    (_, index) => `def save_${index}():\n    with open("file${index}", "w") as out:\n        out.write("")\n\n`,
  ).join("");
const crowded = () =>
  built({ "main.py": `${writers(40)}def main():\n    print(1)\n\nif __name__ == "__main__":\n    main()\n` });

test("a block that is gone is replaced, and the others stay", async () => {
  const p = await crowded();
  const before = blocksOf(p);
  const gone = before.find((unit) => unit.includes("save_")) ?? "";
  p.write({ "main.py": p.read("main.py").replace(new RegExp(`def ${gone.split("::")[1]}\\(\\):\n.*\n.*\n`), "") });
  expect(await changesOf(p)).toEqual([
    `${gone} no longer exists`,
    expect.stringMatching(/ joins the pack$/),
    `the flow from ${gone} is gone`,
    "the use of `file0` is gone",
  ]);
  expect(blocksOf(p).filter((unit) => before.includes(unit))).toEqual(before.filter((unit) => unit !== gone));
  expect(blocksOf(p)).toHaveLength(before.length);
});

test("an optional block gives way to a newly required one", async () => {
  const p = await crowded();
  const before = blocksOf(p);
  const outsider = Array.from({ length: 40 }, (_, index) => `save_${index}`).find(
    (name) => !before.includes(`main.py::${name}`),
  );
  p.edit("main.py", "print(1)", `${outsider}()`);
  const changes = await changesOf(p);
  expect(changes).toContain(`main.py::${outsider} joins the pack, as required evidence`);
  expect(changes.filter((change) => change.endsWith("leaves the pack"))).toHaveLength(1);
});

test("a recertify that is blocked leaves the pack as it was", async () => {
  const p = await shop();
  const before = p.stored();
  p.write({ "kpack.toml": "[budget]\ncore-bytes = 200" });
  expect((await p.recertify()).status.value).toBe("blocked");
  expect(p.stored()).toEqual(before);
});

test.each([
  ["recertify", "merge"],
  ["recertify", "diff3"],
  ["build", "merge"],
] as const)("%s recovers from conflict markers in the %s style", async (command, style) => {
  const flags = { exclude: ["scratch/"] };
  const p = await built(example("shop"), flags);
  const commit = async (message: string) => {
    await p.recertify();
    git(p.root, "add", "-A");
    git(p.root, "commit", "-qm", message);
  };
  git(p.root, "init", "-qb", "main");
  await commit("base");
  git(p.root, "checkout", "-qb", "other");
  p.edit("shop/app.py", "SIGTERM", "SIGINT");
  await commit("theirs");
  git(p.root, "checkout", "-q", "main");
  p.edit("shop/app.py", "self.loop(once)", "self.loop(once=once)");
  await commit("ours");
  expect(() => git(p.root, "-c", `merge.conflictStyle=${style}`, "merge", "other")).toThrow();
  expect(await p.faults()).toEqual(["conflict: .kpack/pack.json has merge-conflict markers"]);
  await (command === "build" ? p.build(flags) : p.recertify());
  expect(await p.faults()).toEqual([]);
  expect(p.prefix()).toMatch(/SIGINT.*once=once/s);
  expect(p.pack().core.policy.flags).toEqual(flags);
});
