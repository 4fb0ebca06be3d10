import { join } from "node:path";
import { expect, test } from "vitest";
import { example, project } from "../pack/project.js";
import { tree } from "../workspace/tree.js";
import { kpack } from "./kpack.js";

test("build prints a summary, and verify gates", () => {
  const p = project(example("shop"));
  const build = kpack(join(p.root, "shop"), ["build"]);
  expect(build).toMatchObject({ status: 0, stderr: "" });
  expect(build.stdout).toMatch(
    /^partial: sealed a pack; read \.\.\/\.kpack\/core\.md\n.*obligations .*slots .*bytes /s,
  );
  expect(kpack(tree(), ["-C", p.root, "verify"]).status).toBe(0);
  expect(kpack(p.root, ["verify", "--require", "complete"])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("complete is required"),
  });

  p.edit("shop/app.py", "SIGTERM", "SIGINT");
  const stale = kpack(tree(), ["verify", "-C", p.root]);
  expect(stale).toMatchObject({ status: 1, stdout: "failed: the pack does not verify\n" });
  expect(stale.stderr).toContain(
    "failed[stale]: shop/app.py::App.run has changed since it was sealed\n  --> shop/app.py:19\n  19 | signal.signal(signal.SIGINT, self.stop)\n",
  );
  expect(kpack(p.root, ["recertify"]).stdout).toContain(
    "  - App.run no longer handles `signal.SIGTERM` with `self.stop`\n",
  );
});

test("--json prints one document, on exit 1 too", () => {
  const p = project(example("linkcheck"));
  const document = JSON.parse(kpack(p.root, ["build", "--json"]).stdout);
  expect(document).toMatchObject({
    ...p.pack(),
    delivery: { limit: 22_016 },
    certificate: { snapshot: expect.stringMatching(/^sha256:/), skipped: [] },
  });
  const blocked = kpack(p.root, ["build", "--json", "--core-bytes", "50"]);
  expect(blocked.status).toBe(1);
  expect(JSON.parse(blocked.stdout)).toMatchObject({
    status: { value: "blocked", reasons: [{ code: "message-budget" }] },
    core: null,
  });
});

test("every setting can be a flag, and is sealed", () => {
  const p = project(example("shop"));
  const declare = "shop/app.py::App.loop HANDLERS[order.kind] -> shop/pay.py::charge, shop/pay.py::refund";
  const flags = [
    "--entry",
    "shop",
    "--exclude",
    "old/",
    "--pin",
    "shop/store.py::Store.record=persistence",
    "--declare",
    declare,
  ];
  const budgets = ["--core-bytes", "9000", "--body-bytes", "8000", "--search-states", "700"];
  expect(kpack(p.root, ["build", "--require", "complete", ...flags, ...budgets]).status).toBe(0);
  expect(p.pack().core.policy.settings).toEqual({
    entries: ["shop"],
    exclude: ["old/"],
    pins: [{ unit: "shop/store.py::Store.record", role: "persistence" }],
    declarations: [
      {
        from: "shop/app.py::App.loop",
        call: "HANDLERS[order.kind]",
        to: ["shop/pay.py::charge", "shop/pay.py::refund"],
      },
    ],
    budget: { coreBytes: 9000, bodyBytes: 8000, searchStates: 700 },
  });
  expect(kpack(p.root, ["verify", "--require", "complete"]).status).toBe(0);
});

test("graph --json has today's lines", () => {
  const graph = JSON.parse(kpack(project(example("shop")).root, ["graph", "--json"]).stdout);
  expect(graph.units).toContainEqual(
    expect.objectContaining({ id: "shop/app.py::App.run", kind: "method", startLine: 18, endLine: 24 }),
  );
  expect(graph.relations).toContainEqual(
    expect.objectContaining({
      from: "shop/app.py::App.run",
      to: "shop/store.py::Store",
      kind: "construct",
      level: "resolved",
      line: 20,
    }),
  );
  expect(graph.unknowns).toContainEqual(
    expect.objectContaining({
      line: 35,
      reason: "table-lookup",
      candidates: ["shop/pay.py::charge", "shop/pay.py::refund"],
    }),
  );
  expect(graph).toMatchObject({
    entries: [{ unit: "shop/cli.py::main" }, { unit: "shop/cli.py::<main>" }],
    skipped: [],
  });
});

test("a fact can be added, listed and removed", () => {
  const { root } = project(example("shop"));
  const { fact } = JSON.parse(
    kpack(root, ["fact", "add", "--unit", "Store.close", "close \x1b[2Jonce", "--unit", "App.run", "--json"]).stdout,
  );
  expect(kpack(root, ["fact", "list"]).stdout).toBe(
    `${fact.id} pending, by a person\n  > close \\u001b[2Jonce\n  about shop/app.py::App.run\n  about shop/store.py::Store.close\n`,
  );
  expect(kpack(root, ["fact", "remove", fact.id]).status).toBe(0);
  expect(kpack(root, ["fact", "confirm", fact.id])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("there is no fact"),
  });
});

test.each([
  [["verify"], {}, "there is no .kpack/pack.json"],
  [["build"], { "kpack.toml": 'entrys = ["shop"]' }, "did you mean `entries`?"],
  [["build"], { "pyproject.toml": "[project" }, "pyproject.toml is not valid TOML"],
  [["build", "--exclude", "*.py"], {}, "no Python source was found"],
  [["build", "--entry", "shop/cli.py::mian"], {}, "did you mean shop/cli.py::main"],
  [["build", "--pin", "shop/cli.py::main=boss"], {}, "The role must be one of"],
  [["build", "--declare", "shop/app.py::App.loop HANDLER -> shop/pay.py::charge"], {}, "HANDLERS[order.kind]"],
  [["build", "--core-bytes", "many"], {}, "a whole number"],
  [["build", "-C", "nowhere"], {}, "cannot work in nowhere"],
  [["build"], { ".kpack": "a file" }, ".kpack"],
  [["graph", "--depth", "2"], {}, "--depth needs a unit"],
  [["report", "--out", "-", "--json"], {}, "would both write to stdout"],
  [["biuld"], {}, "Did you mean build?"],
  [[], {}, "Usage: kpack"],
])("kpack %j cannot run, and says why", (args, files, message) => {
  expect(kpack(project({ ...example("shop"), ...files }).root, args)).toMatchObject({
    status: 2,
    stdout: "",
    stderr: expect.stringContaining(message),
  });
});

test("a corrupt pack fails the gate", () => {
  const p = project({ ...example("shop"), ".kpack/pack.json": "{" });
  expect(kpack(p.root, ["verify"])).toMatchObject({ status: 1, stderr: expect.stringContaining("is not valid JSON") });
});

test("colour follows the terminal, and NO_COLOR wins", () => {
  const { root } = project(example("linkcheck"));
  expect(kpack(root, ["build"], { FORCE_COLOR: "1" }).stdout).toContain("\x1b[32mcomplete");
  expect(kpack(root, ["build"], { FORCE_COLOR: "1", NO_COLOR: "1" }).stdout).not.toContain("\x1b");
});

test("locale, checkout path and cache change no byte", () => {
  const files = {
    ...example("shop"),
    "shop/Ïtem.py": "def İ():\n    return 1\n",
    "shop/zebra.py": "def i():\n    return 2\n",
  };
  const plain = project(files);
  kpack(plain.root, ["build", "--no-cache"], { LC_ALL: "C" });
  const nested = project(
    Object.fromEntries(Object.entries(files).map(([path, text]) => [`tests/my çode/${path}`, text])),
  );
  const env = { LC_ALL: "tr_TR.UTF-8", TZ: "Asia/Tokyo", XDG_CACHE_HOME: tree() };
  for (const _ of ["cold", "warm"]) {
    kpack(join(nested.root, "tests/my çode"), ["build", "--fresh"], env);
    expect(["pack.json", "core.md"].map((name) => nested.read(`tests/my çode/.kpack/${name}`))).toEqual(plain.stored());
  }
});
