import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { encodedBytes, MESSAGE_LIMIT } from "../../src/contract/message.js";
import { build } from "../../src/operations/certify/commands.js";
import { documentOf } from "../../src/operations/certify/report.js";
import { built, example, find, project } from "./project.js";

const sha256 = (text: string) => `sha256:${createHash("sha256").update(text).digest("hex")}`;
const functions = (count: number, body: (index: number) => string) =>
  Array.from({ length: count }, (_, index) => `def f${index}():\n    ${body(index)}\n`).join("\n");
const GUARD = 'if __name__ == "__main__":\n    f0()\n';
const pins = (count: number) =>
  Array.from({ length: count }, (_, index) => ({ unit: `main.py::f${index}`, role: null }));

test("an owner's digest covers whole lines from the first decorator, and a nested block shares it", async () => {
  const outer = "@decorate\ndef outer():  # é😀\n    def inner():\n        return 1\n    return inner()  # last\n";
  const p = await built(
    { "main.py": `def decorate(f):\n    return f\n\n${outer}    # after\n\nif __name__ == "__main__":\n    outer()\n` },
    { pins: [{ unit: "main.py::outer.inner", role: null }] },
  );
  const { owners, units, sources } = p.pack().core;
  expect(find(owners, ({ unit }) => unit === "main.py::outer")).toMatchObject({
    digest: sha256(outer),
    length: outer.length,
    bytes: Buffer.byteLength(outer),
    whole: true,
  });
  expect(find(units, ({ id }) => id === "main.py::outer.inner").owner).toBe("owner:main.py::outer");
  expect(outer.slice(...find(sources, ({ unit }) => unit === "main.py::outer.inner").span)).toBe("return 1");
});

test("of module code, only the selected statements are owned", async () => {
  const p = await built("from flask import Flask\nLIMIT = 3\napp = Flask(__name__)\n");
  expect(p.pack().core.owners).toMatchObject([
    { unit: "main.py::<module>", whole: false, digest: sha256("app = Flask(__name__)\n") },
  ]);
  p.edit("main.py", "LIMIT = 3", "LIMIT = 30\nMORE = 1");
  expect(await p.faults()).toEqual([]);
  p.edit("main.py", "__name__", '"shop"');
  expect(await p.faults()).toContain("stale: main.py::<module> has changed since it was sealed");
});

test("committed files hold no line number, path of the checkout or snapshot", async () => {
  const p = project(example("shop"));
  const { certificate } = await p.build();
  expect(p.stored().join()).not.toMatch(new RegExp(`"(start|end)?line"|${p.root}|${certificate?.snapshot}`, "i"));
  expect(p.prefix()).not.toContain("sha256");
  const rows = Object.values(p.pack().core).flatMap((table) => (Array.isArray(table) ? table : []));
  expect(
    p
      .read(".kpack/pack.json")
      .match(/^\{".*$/gm)
      ?.map((line) => JSON.parse(line.replace(/,$/, ""))),
  ).toEqual(rows);
});

test("a pack that still verifies is reused, unless fresh or the settings differ", async () => {
  const p = await built(example("shop"));
  const before = p.stored();
  p.write({ "shop/export.py": 'def dump(rows):\n    with open("out", "w") as out:\n        out.write(rows)\n' });
  expect((await p.build()).written).toBe(false);
  expect(p.stored()).toEqual(before);
  expect((await p.build({}, true)).written).toBe(true);
  expect(p.prefix()).toContain("shop/export.py::dump");
  await p.build({ exclude: ["export.py"] });
  expect(p.prefix()).not.toContain("export");
  expect((await p.build()).warnings).toMatchObject([{ code: "flags-dropped" }]);
});

test.each([2600, 3000, 3400])("core.md fits a budget of %i bytes, and the status stays", async (coreBytes) => {
  const p = await built(example("shop"), { budget: { coreBytes } });
  expect(encodedBytes(p.prefix())).toBeLessThanOrEqual(coreBytes);
  expect(p.pack().status.value).toBe("partial");
  expect(await p.faults()).toEqual([]);
});

test("no budget can make the message longer than its limit", async () => {
  const body = (index: number) =>
    Array.from(
      { length: 30 },
      (_, line) => `os.name_${line} = f${index + 1}("\\\\ \\"😀\\" ${line}", ${"1, ".repeat(20)})`,
    ).join("\n    ");
  const p = project({ "main.py": `${functions(40, body)}\n${GUARD}` });
  const { delivery, diagnostics } = documentOf(await p.build({ budget: { coreBytes: 1e6 } }));
  expect(diagnostics).toEqual([]);
  expect(delivery.bytes).toBeGreaterThan(MESSAGE_LIMIT * 0.9);
  expect(delivery.bytes).toBeLessThanOrEqual(MESSAGE_LIMIT);
});

test.each([
  ["policy", { pins: pins(28) }],
  ["capacity", { pins: pins(33) }],
  ["capacity", { budget: { bodyBytes: 10 } }],
  ["message-budget", { budget: { coreBytes: 100 } }],
])("a refusal (%s) is blocked, and leaves the sealed pack as it was", async (code, flags) => {
  const p = await built({ "main.py": `${functions(40, (index) => `return ${index}`)}\n${GUARD}` });
  const before = p.stored();
  expect((await p.build(flags)).status).toMatchObject({
    value: "blocked",
    reasons: [{ code, measured: expect.anything() }],
  });
  expect(p.stored()).toEqual(before);
});

test("a cap on states and a timeout block under their own codes", async () => {
  const p = project(example("shop"));
  expect((await p.build({ budget: { searchStates: 1 } })).status.reasons).toMatchObject([
    { code: "search-incomplete" },
  ]);
  expect((await build(p.workspace, { timeoutSeconds: 0 })).status.reasons).toMatchObject([{ code: "timeout" }]);
  expect(existsSync(join(p.root, ".kpack"))).toBe(false);
});

test("required skeleton blocks borrow from context", async () => {
  const p = await built({ "main.py": `${functions(40, (index) => `return ${index}`)}\n${GUARD}` }, { pins: pins(20) });
  const skeleton = p.pack().core.blocks.filter(({ lane }) => lane === "skeleton");
  expect(skeleton.map(({ required }) => required)).toEqual(Array(21).fill(true));
  expect(p.pack().core.blocks).toHaveLength(28);
});

test("a bad file is named and skipped, and fails the pack only if it is required", async () => {
  const bad = Buffer.from([0x78, 0x3d, 0x22, 0xff, 0x22]);
  const p = project({ ...example("linkcheck"), "linkcheck/old.py": bad });
  expect(await p.build()).toMatchObject({
    status: { value: "complete" },
    certificate: { skipped: [{ path: "linkcheck/old.py" }] },
  });
  const before = p.stored();
  p.write({ "linkcheck/cli.py": bad });
  expect((await p.build()).status).toMatchObject({ value: "failed", reasons: [{ code: "unreadable-source" }] });
  expect(p.stored()).toEqual(before);
});

test("quoted source cannot forge a heading or close a fence", async () => {
  const p = await built({
    "a`\n## b.py":
      'def run():\n    with open("""x\n## Starts\n```\n\x1b[31m""", "w") as out:\n        out.write("")\n\nif __name__ == "__main__":\n    run()\n',
  });
  expect(
    p
      .prefix()
      .match(/^(## |```).*/gm)
      ?.filter((line) => !line.startsWith("## Not known")),
  ).toEqual(["## Runs", "## Flows", "## Outside", "## Key code"]);
  expect(p.prefix()).not.toContain("\x1b");
});
