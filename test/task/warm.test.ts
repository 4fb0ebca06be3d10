import { statSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { addFact } from "../../src/operations/facts/facts.js";
import { SnapshotWatcher } from "../../src/operations/project/snapshot-watcher.js";
import { Watch } from "../../src/workspace/watch.js";
import { built, project } from "../pack/project.js";
import { LIBRARY } from "./fixture.js";

test("keeps its analysis until a source file or a setting changes", async () => {
  const p = await built(LIBRARY);
  const warm = new SnapshotWatcher(p.workspace);
  const first = await warm.snapshot();
  p.write({ "NOTES.md": "new", "lib/fines.py": p.read("lib/fines.py") });
  expect(await warm.snapshot()).toBe(first);

  await addFact(p.workspace, "fines are in cents", ["overdue_fine"], "agent");
  const withFact = await warm.snapshot();
  expect(withFact.knowledge).toBe(first.knowledge);
  expect(withFact.facts).toHaveLength(1);

  const has = async (unit: string) => (await warm.snapshot()).knowledge.unit(unit) !== undefined;
  p.write({ "lib/holds.py": "def hold(): pass\n" });
  expect(await has("lib/holds.py::hold")).toBe(true);
  p.remove("lib/holds.py");
  expect(await has("lib/holds.py::hold")).toBe(false);
  p.write({ "kpack.toml": "exclude = [" });
  await expect(warm.snapshot()).rejects.toThrow("kpack.toml");
  p.write({ "kpack.toml": 'exclude = ["lib/mail.py"]' });
  expect(await has("lib/mail.py::sendReminder")).toBe(false);
});

test.each([
  ["just written", 0],
  ["long settled", 60_000],
])("sees an edit that keeps the size and mtime of a file %s", (_, age) => {
  const p = project({ "a.py": "x = 1\n" });
  const file = join(p.root, "a.py");
  utimesSync(file, 1000, 1000);
  const { ctimeMs } = statSync(file);
  vi.setSystemTime(ctimeMs + age);
  onTestFinished(() => void vi.useRealTimers());
  const watch = new Watch(p.root, p.workspace.tree, () => true);
  watch.tree.bytes("a.py");
  expect(watch.hasChanged()).toBe(false);
  // A file that has truly settled gets a new ctime at once.
  do {
    p.write({ "a.py": "x = 2\n" });
    utimesSync(file, 1000, 1000);
  } while (age > 0 && statSync(file).ctimeMs === ctimeMs);
  expect(watch.hasChanged()).toBe(true);
});
