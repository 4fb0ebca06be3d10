import { expect, test } from "vitest";
import { built, example, project } from "../pack/project.js";
import { kpack } from "./kpack.js";

test("show prints the pack, and never passes off a stale one", async () => {
  const p = await built(example("shop"));
  expect(kpack(p.root, ["show"])).toMatchObject({
    status: 0,
    stderr: "",
    stdout: expect.stringMatching(/^shop\n.*SIGTERM/s),
  });
  expect(JSON.parse(kpack(p.root, ["show", "--json"]).stdout)).toEqual({ ...p.pack(), text: p.prefix() });
  const before = p.stored();
  p.edit("shop/app.py", "SIGTERM", "SIGINT");
  expect(kpack(p.root, ["show"])).toMatchObject({
    stderr: expect.stringContaining("warning[stale]"),
    stdout: expect.not.stringContaining("SIGTERM"),
  });
  expect(p.stored()).toEqual(before);
});

test("show UNIT gives source, proof, neighbours to a depth, and why it was or was not selected", async () => {
  const p = await built(
    { ...example("shop"), "tests/test_it.py": "def test_it():\n    pass\n" },
    { budget: { coreBytes: 2300 } },
  );
  const shown = (...args: string[]) => JSON.parse(kpack(p.root, ["show", ...args, "--json"]).stdout);
  expect(shown("shop/app.py:35", "--depth", "2")).toMatchObject({
    unit: { id: "shop/app.py::App.loop" },
    selection: expect.stringMatching(/^required.*orchestration/),
    callers: [{ unit: "shop/app.py::App.run", next: [{ unit: "shop/cli.py::main", next: [] }] }],
    unknowns: [{ line: 35, candidates: ["shop/pay.py::charge", "shop/pay.py::refund"] }],
    roles: expect.arrayContaining([
      expect.objectContaining({
        rule: "run-time-dispatch",
        proof: [{ line: 35, text: "HANDLERS[order.kind](self.store, order)" }],
      }),
    ]),
  });
  expect(kpack(p.root, ["show", "Store.balance"]).stdout).toMatch(
    /not selected: it is number \d+.* 13 \| {5}def balance.*Callers\n {2}shop\/pay.py::refund/s,
  );
  expect(shown("test_it").selection).toContain("stay out unless they are pinned");
  expect(kpack(p.root, ["show", "shop/app.py:99"]).stderr).toContain("has no line 99; its last is 43");
  expect(kpack(p.root, ["show", "app.py:20"]).stderr).toContain("did you mean shop/app.py:20?");
  expect(kpack(p.root, ["show", "App.lop"])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("did you mean shop/app.py::App.loop"),
  });
});

const main = (body: string, before = "") =>
  `${before}\ndef main():\n    ${body}\n\nif __name__ == "__main__":\n    main()\n`;

test.each([
  ["an unknown call", "kpack.toml", example("shop")],
  [
    "an unknown call",
    "pyproject.toml",
    { ...example("shop"), "pyproject.toml": `${example("shop")["pyproject.toml"]}[tool.kpack]\nversion = 1\n` },
  ],
  ["a call with no rule", "kpack.toml", { "main.py": main("tables.publish()", "import tables") }],
  [
    "a long call",
    "kpack.toml",
    { "main.py": main('pandas.read_csv("a").dropna().sort_index().head().to_json()', "import pandas") },
  ],
  [
    "vendored code",
    "kpack.toml",
    { "main.py": main("greet()", "from vendor.words import greet"), "vendor/words.py": "def greet():\n    print(1)\n" },
  ],
])(
  "the configuration that show --obligations offers for %s, pasted into %s, makes the pack complete",
  async (_, file, files) => {
    const p = await built(files);
    const { stdout } = kpack(p.root, ["show", "--obligations"]);
    expect(stdout).toContain(`In ${file}:`);
    p.write({ [file]: `${file in files ? p.read(file) : ""}\n${stdout.match(/^ {4}.*/gm)?.join("\n")}` });
    expect((await p.recertify()).status.value).toBe("complete");
  },
);

test("graph writes diagrams, and report never overwrites what is no page", () => {
  const p = project(example("shop"));
  expect(kpack(p.root, ["graph", "--format", "mermaid"]).stdout).toMatch(/^flowchart LR\n.*-\.->\|"unknown"\|/s);
  expect(kpack(p.root, ["graph", "App.run", "--format", "dot"]).stdout).toMatch(
    /^digraph kpack \{\n.*n1 -> n2.*\}\n$/s,
  );
  expect(kpack(p.root, ["graph", "--order", "callers-first"]).stdout).toMatch(
    /cli.py::main\n.*App.run\n.*Store.close\n/s,
  );
  for (const _ of ["new", "again"]) expect(kpack(p.root, ["report", "--out", "out/page.html"]).status).toBe(0);
  expect(p.read("out/page.html")).toContain("There is no pack yet");
  expect(kpack(p.root, ["report", "--out", "shop/app.py"])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("it holds something else"),
  });
  expect(p.read("shop/app.py")).toBe(example("shop")["shop/app.py"]);
});

test("show UNIT needs no core that can be sealed", () => {
  const p = project({ ...example("shop"), "kpack.toml": "[budget]\ncore-bytes = 300\n" });
  expect(kpack(p.root, ["build"]).status).toBe(1);
  expect(JSON.parse(kpack(p.root, ["show", "App.run", "--json"]).stdout)).toMatchObject({
    unit: { id: "shop/app.py::App.run" },
    selection: expect.stringContaining("no pack can be sealed"),
  });
});
