import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import { longestLineBytes, MAX_TASK_BYTES } from "../../src/contract/message.js";
import { VERSION } from "../../src/contract/version.js";
import { BIN } from "../hooks/project.js";
import { built, project } from "../pack/project.js";
import { LIBRARY } from "./fixture.js";

function task(cwd: string, args: string[], input = "") {
  return spawnSync(process.execPath, [BIN, "task", "--no-cache", ...args], { cwd, input, encoding: "utf8" });
}

test("prints the prefix and the delta, or one document that holds the same text", async () => {
  const p = await built(LIBRARY);
  const plain = task(p.root, ["overdue fines"]);
  expect(plain).toMatchObject({ status: 0, stderr: "" });
  expect(plain.stdout.startsWith(p.prefix())).toBe(true);
  expect(JSON.parse(task(p.root, ["-", "--json"], "overdue fines").stdout)).toMatchObject({
    scenario: "B",
    core: p.pack().core,
    seal: p.pack().seal,
    origin: "sealed",
    text: plain.stdout,
    delivery: { bytes: longestLineBytes(plain.stdout, VERSION), limit: 22_016 },
    delta: { status: { value: "complete" } },
  });
});

test("exits 1 when it is blocked or below what is required", async () => {
  const p = await built(LIBRARY);
  const units = ["serve", "waive", "record", "close", "sendReminder", "overdue_fine"].flatMap((name) => [
    "--unit",
    name,
  ]);
  const blocked = task(p.root, ["fines", "--budget", "2048", "--json", ...units]);
  expect(blocked).toMatchObject({ status: 1, stderr: expect.stringContaining("--no-core") });
  expect(JSON.parse(blocked.stdout)).toMatchObject({
    status: { value: "blocked", reasons: [{ code: "message-budget", measured: { limit: 2048 } }] },
    delta: null,
  });
  expect(task(p.root, ["fines", "--budget", "2048", "--no-core", ...units]).status).toBe(0);
  const partial = task(p.root, ["quokka", "--require", "complete", "--json"]);
  expect(partial.status).toBe(1);
  expect(JSON.parse(partial.stdout)).toMatchObject({ diagnostics: [{ code: "require" }], warnings: [] });
});

test.each([
  [["-"], " \n", "the task is empty"],
  [["-"], "x".repeat(MAX_TASK_BYTES + 1), "longer than the limit of 262144 bytes"],
  [["x", "--budget", "22017"], "", "from 2048 to 22016"],
  [["x", "--path", "../elsewhere"], "", "holds no source file of this project"],
])("exits 2 for bad input: %j", (args, input, cause) => {
  expect(task(project(LIBRARY).root, args, input)).toMatchObject({
    status: 2,
    stdout: "",
    stderr: expect.stringContaining(cause),
  });
});
