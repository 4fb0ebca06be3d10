import { expect, test } from "vitest";
import { loadConfig as loadFrom } from "../../src/workspace/config.js";
import { workTree } from "../../src/workspace/tree.js";
import { refusalOf, tree } from "./tree.js";

const loadConfig = (root) => loadFrom(workTree(root));

test("no configuration is needed", () => {
  expect(loadConfig(tree())).toEqual({});
  expect(loadConfig(tree({ "pyproject.toml": "[tool.other]\nseed = 9223372036854775807" }))).toEqual({});
});

test("every setting is read from kpack.toml", () => {
  const text = `
    version = 1
    entries = ["a.py::main"]
    exclude = ["docs/"]
    [[pin]]
    unit = "a.py::save"
    role = "persistence"
    [[pin]]
    unit = "a.py::load"
    [[declare]]
    from = "a.py::main"
    call = "TABLE[kind]"
    to = ["a.py::save", "a.py::load"]
    [[declare]]
    from = "a.py::main"
    call = "hook"
    to = "a.py::save"
    [budget]
    core-bytes = 1
    body-bytes = 2
    search-states = 3`;
  expect(loadConfig(tree({ "kpack.toml": text, "pyproject.toml": "[project]" }))).toStrictEqual({
    entries: ["a.py::main"],
    exclude: ["docs/"],
    pins: [
      { unit: "a.py::save", role: "persistence" },
      { unit: "a.py::load", role: null },
    ],
    declarations: [
      { from: "a.py::main", call: "TABLE[kind]", to: ["a.py::save", "a.py::load"] },
      { from: "a.py::main", call: "hook", to: ["a.py::save"] },
    ],
    budget: { coreBytes: 1, bodyBytes: 2, searchStates: 3 },
  });
});

test("pyproject.toml from Windows gives only the settings that it holds", () => {
  const bytes = Buffer.from("\uFEFF[tool.kpack.budget]\r\ncore-bytes = 9000\r\n", "utf16le");
  expect(loadConfig(tree({ "pyproject.toml": bytes }))).toStrictEqual({ budget: { coreBytes: 9000 } });
});

test("two places at once are refused", () => {
  const root = tree({ "kpack.toml": "", "pyproject.toml": "[tool.other]\n[tool.kpack]" });
  expect(refusalOf(() => loadConfig(root))).toMatchObject({
    message: expect.stringContaining("both in kpack.toml and in [tool.kpack]"),
    location: { path: "pyproject.toml", line: 2 },
  });
});

test.each([
  ["\nexlude = []", 2, "`exlude` is not a known key", "did you mean `exclude`?"],
  ["[budget]\ncore_bytes = 1", 2, "`budget.core_bytes` is not a known key", "did you mean `core-bytes`?"],
  ["\nbudget = { x = 1 }", 2, "`budget.x` is not a known key", "use one of: core-bytes, body-bytes, search-states"],
  [
    '[[pin]]\nunit = "a"\nrole = "entry"\n[[pin]]\nunit = "b"\nrole = "confg"',
    6,
    '`pin[1].role` cannot be "confg"',
    "did you mean `config`?",
  ],
  ['\n[[declare]]\nfrom = "a"\ncall = "b"', 2, "`declare[0].to` is missing", undefined],
  ['entries = "main"', 1, '`entries` must be a list, not "main"', undefined],
  ['exclude = [""]', 1, "`exclude[0]` must not be empty", undefined],
  ["budget.body-bytes = 0", 1, "`budget.body-bytes` must be >= 1", undefined],
  ["version = 2\nfuture = true", 1, "the configuration has version 2, and this kpack reads version 1", "upgrade kpack"],
  ["[tool.kpack]", 1, "`tool` is not a known key", "in kpack.toml the keys stand at the top, without [tool.kpack]"],
])("%j is refused at line %i", (text, line, message, help) => {
  const refusal = refusalOf(() => loadConfig(tree({ "kpack.toml": text })));
  expect(refusal).toMatchObject({
    code: "config",
    message: `kpack.toml: ${message}`,
    location: { path: "kpack.toml", line },
  });
  expect(refusal.help).toBe(help);
});

test("the line is that of kpack's key, not of another tool's", () => {
  const root = tree({ "pyproject.toml": '[tool.ruff]\nexclude = 1\n\n[tool."kpack"]  # ours\nexclude = 1' });
  expect(refusalOf(() => loadConfig(root)).location).toEqual({ path: "pyproject.toml", line: 5 });
});

test("broken TOML gives its line, in a message of one line", () => {
  expect(refusalOf(() => loadConfig(tree({ "pyproject.toml": "[project]\nname = shop\n" })))).toMatchObject({
    message: expect.stringMatching(/^pyproject\.toml is not valid TOML: .+$/),
    location: { path: "pyproject.toml", line: 2 },
  });
});

test("what a library's call does is read, and a service is named after the library", () => {
  const text = '[[library]]\ncall = "h5py.*"\nrole = "persistence"\nservice = "storage"';
  expect(loadConfig(tree({ "kpack.toml": text })).libraries).toEqual([
    { call: "h5py.*", role: "persistence", service: { kind: "storage", name: "h5py" }, harmless: false },
  ]);
});

test.each([
  ['call = "h5py.File()"\nharmless = true', 2, "`library[0].call` is not a dotted name"],
  ['call = "h5py.*"', 2, "`library[0].call` has nothing said of it"],
  ['call = "a"\nrole = "config"\nname = "A"', 4, "`library[0].name` names no service"],
  ['call = "a"\nrole = "persistence"\nharmless = true', 4, '`library[0].harmless` cannot go with "persistence"'],
  ['call = "a"\nharmless = true\n[[library]]\ncall = "a"\nrole = "config"', 5, "`library[1].call` is given twice"],
  ['call = "a"\nservice = "db"', 3, '`library[0].service` cannot be "db"'],
])("the library table %j is refused", (table, line, message) => {
  expect(refusalOf(() => loadConfig(tree({ "kpack.toml": `[[library]]\n${table}` })))).toMatchObject({
    message: `kpack.toml: ${message}`,
    location: { line },
  });
});
