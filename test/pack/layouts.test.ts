import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { build, verify } from "../../src/operations/certify/commands.js";
import { openWorkspace } from "../../src/operations/project/workspace.js";
import { git } from "../workspace/tree.js";
import { built, find, project } from "./project.js";

const WRITES = 'def work():\n    with open("out.txt", "w") as file:\n        file.write("x")\n';
const IDLE = "def work():\n    return 1\n";
const main = (imports: string) => `${imports}\n\nif __name__ == "__main__":\n    work()\n`;

const inserts = (database: string) =>
  `def work():\n    sqlite3.connect("${database}").execute("INSERT INTO sales VALUES (1)")\n${main("import sqlite3")}`;

function statesOf(p: ReturnType<typeof project>, kind = "persistence") {
  return p.pack().core.obligations.flatMap((row) => (row.kind === kind ? [row.state] : []));
}

test.each<[string, Record<string, string>, string]>([
  [
    "the package around an import writes",
    { "app.py": main("from pkg.lib import work"), "pkg/lib.py": IDLE, "pkg/__init__.py": `${WRITES}work()\n` },
    "met",
  ],
  [
    "the package around an import is skipped",
    { "app.py": main("from pkg.lib import work"), "pkg/lib.py": IDLE, "pkg/__init__.py": "\0" },
    "unknown",
  ],
  [
    "a sibling project has its package's name",
    { "a/app.py": main("from b import work"), "b/b/__init__.py": WRITES },
    "met",
  ],
  [
    "two packages could be meant",
    { "a/app.py": main("from lib import work"), "b/lib/__init__.py": WRITES, "c/lib/__init__.py": WRITES },
    "unknown",
  ],
  [
    "the path is changed at run time",
    { "app.py": main('import sys\nsys.path.insert(0, "more")\nfrom lib import work'), "more/lib.py": WRITES },
    "unknown",
  ],
  [
    "a stray file has a dependency's name",
    { "app.py": main("from lib import work"), "more/lib.py": WRITES },
    "a dependency's",
  ],
  [
    "the entry changes the path for a module that it imports",
    {
      "app.py": main('import sys\nsys.path += ["more"]\nfrom middle import work'),
      "middle.py": "import lib\ndef work():\n    lib.work()\n",
      "more/lib.py": WRITES,
    },
    "unknown",
  ],
  [
    "an imported module puts its own folder on the path",
    {
      "app.py": main("import more.boot\nfrom lib import work"),
      "more/boot.py": "import os, site\nsite.addsitedir(os.path.dirname(__file__))\n",
      "more/lib.py": WRITES,
    },
    "unknown",
  ],
  [
    "only a test changes the path",
    {
      "app.py": main("from lib import work"),
      "tests/conftest.py": 'import sys\nsys.path.append("more")\n',
      "more/lib.py": WRITES,
    },
    "a dependency's",
  ],
  ["the work is in Cython", { "app.py": main("from fast import work"), "fast.pyx": WRITES }, "unknown"],
  [
    "a package's Cython module has a dependency's name",
    { "app.py": main("from fast import work"), "pkg/__init__.py": "", "pkg/fast.pyx": WRITES },
    "a dependency's",
  ],
  [
    "setup.py compiles the module",
    { "app.py": main("from fast import work"), "setup.py": 'setup(ext_modules=[Extension("fast", ["f.c"])])\n' },
    "unknown",
  ],
  [
    "pyproject.toml compiles the module",
    { "app.py": main("from fast import work"), "pyproject.toml": '[tool.maturin]\nmodule-name = "fast"\n' },
    "unknown",
  ],
  [
    "the root is itself the package",
    {
      "app.py": main("from shop.lib import work"),
      "__init__.py": "",
      "lib.py": WRITES,
      "pyproject.toml": '[project]\nname = "shop"\n',
    },
    "met",
  ],
  [
    "only the imports name the root package, and one of them is generated",
    { "app.py": main("from shop.lib import work\nfrom shop._version import v"), "__init__.py": "", "lib.py": WRITES },
    "unknown",
  ],
  ["a namespace package holds Cython", { "app.py": main("from p.fast import work"), "p/fast.pyx": WRITES }, "unknown"],
  [
    "a module of a namespace package is compiled",
    {
      "app.py": main("from p import fast\nwork = fast.work"),
      "p/other.py": "",
      "setup.py": 'Extension("p.fast", ["f.c"])\n',
    },
    "unknown",
  ],
  [
    "a changed path may shadow a nearer module",
    {
      "app.py": main('import sys\nsys.path.insert(0, "more")\nfrom lib import work'),
      "lib.py": IDLE,
      "more/lib.py": WRITES,
    },
    "unknown",
  ],
  [
    "a script in a package imports its neighbour",
    { "app/main.py": main("from store import work"), "app/__init__.py": "", "app/store.py": WRITES, "store.py": IDLE },
    "met",
  ],
  [
    "a script's subpackage imports from beside the script",
    {
      "app/main.py": main("from models.user import work"),
      "app/__init__.py": "",
      "app/models/__init__.py": "",
      "app/models/user.py": "from store import work\n",
      "app/store.py": WRITES,
    },
    "met",
  ],
  [
    "a package that is imported too holds a script and the neighbour",
    {
      "app/main.py": main("from store import work"),
      "app/__init__.py": "",
      "app/store.py": WRITES,
      "other.py": "import app.main\n",
    },
    "unknown",
  ],
  [
    "a script's neighbour wraps the dependency of its name",
    { "app/main.py": main("from redis import work"), "app/__init__.py": "", "app/redis.py": `import redis\n${WRITES}` },
    "a dependency's",
  ],
  [
    "the importer can only run as part of its package",
    {
      "app/main.py": main("from . import other\nfrom store import work"),
      "app/__init__.py": "",
      "app/other.py": "",
      "app/store.py": WRITES,
    },
    "a dependency's",
  ],
  [
    "a script's neighbour shadows the standard library",
    { "bot/main.py": main("from secrets import work"), "bot/secrets.py": WRITES },
    "met",
  ],
  [
    "a file has the name of a module that is always loaded",
    { "app.py": main("from time import sleep as work"), "time.py": WRITES.replace("work", "sleep") },
    "not-applicable",
  ],
  [
    "only a test has a package of the dependency's name",
    { "app.py": main("from redis import work"), "tests/stubs/redis/__init__.py": WRITES },
    "a dependency's",
  ],
  [
    "a package is put on the path",
    {
      "scripts/run.py": main('import sys\nsys.path.insert(0, "app")\nfrom store import work'),
      "app/__init__.py": "",
      "app/store.py": WRITES,
    },
    "unknown",
  ],
  ...[
    "os.path.dirname(os.path.dirname(os.path.abspath(__file__)))",
    "os.path.join(HERE, os.pardir)",
    'HERE + "/../"',
    "str(Path(__file__).resolve().parent.parent)",
    "Path(__file__).parents[1].as_posix()",
    '".."',
  ].map((root): [string, Record<string, string>, string] => [
    `${root} comes before the script's own folder`,
    {
      "scripts/run.py": main(
        `import os, sys\nfrom pathlib import Path\nHERE = os.path.dirname(__file__)\nsys.path.insert(0, ${root})\nfrom util import work`,
      ),
      "scripts/util.py": IDLE,
      "util.py": WRITES,
    },
    "unknown",
  ]),
  [
    "a folder is a package inside a namespace",
    {
      "app.py": main("from acme.tea.pot import work"),
      "code/pot.py": WRITES,
      "pyproject.toml": '[tool.setuptools.package-dir]\n"acme.tea" = "code"\n',
    },
    "met",
  ],
  [
    "only a comment speaks of the path",
    { "app.py": main('import sys  # no sys.path.append("more")\nfrom lib import work'), "more/lib.py": WRITES },
    "a dependency's",
  ],
  [
    "the path is changed, but not towards a test's double",
    { "app.py": main('import sys\nsys.path.insert(0, ".")\nfrom lib import work'), "tests/stubs/lib.py": WRITES },
    "a dependency's",
  ],
  [
    "a dependency's module has the name of one in the root package",
    {
      "app.py": main("from web.lib import work\nfrom web.db import other\nimport web.http"),
      "__init__.py": "",
      "lib.py": WRITES,
    },
    "a dependency's",
  ],
  [
    "a script has no suffix",
    { "bin/lib": `#!/usr/bin/env python3\n${main("from lib import work")}`, "lib.py": WRITES },
    "met",
  ],
  [
    "a script has no suffix and no guard",
    { run: "#!/usr/bin/python -u\r\nimport lib\r\nlib.work()\r\n", "lib.py": WRITES },
    "met",
  ],
  [
    "a coroutine is awaited",
    {
      "app.py": `async ${WRITES.replace("work", "save")}async def work():\n    await save()\n${main("import asyncio").replace("work()", "asyncio.run(work())")}`,
    },
    "met",
  ],
  ["a coroutine is never started", { "app.py": `async ${WRITES}${main("")}` }, "not-applicable"],
  [
    "a generator is advanced",
    { "app.py": `${WRITES}    yield\n${main("").replace("work()", "work().send(None)")}` },
    "met",
  ],
  ["a generator is never started", { "app.py": `${WRITES}    yield\n${main("")}` }, "not-applicable"],
  ["the database is a file", { "app.py": inserts("shop.db") }, "met"],
  ["the database is in memory", { "app.py": inserts(":memory:") }, "unknown"],
])("persistence where %s", async (_, files, state) => {
  const p = await built(files, { entries: Object.keys(files).slice(0, 1) });
  const { cause } = find(p.pack().core.obligations, ({ kind }) => kind === "persistence");
  // Where the import means a dependency, the project's write is not reached, and only that dependency leaves a doubt.
  expect(cause?.is === "unruled-call" ? ["a dependency's"] : statesOf(p)).toEqual([state]);
});

test.each([
  ["pyproject.toml", '[project.scripts]\ngo = "pkg.lib:work"\n[tool.setuptools.package-dir]\npkg = "source"\n'],
  [
    "setup.cfg",
    "[options]\npackage_dir =\n  pkg = source\n[options.entry_points]\nconsole_scripts =\n  go = pkg.lib:work\n",
  ],
  ["setup.py", 'setup(package_dir={"pkg": "source"}, entry_points={"console_scripts": ["go = pkg.lib:work"]})\n'],
])("%s may give a folder another name", async (path, text) => {
  const { core } = (await built({ [path]: text, "source/__init__.py": "", "source/lib.py": WRITES })).pack();
  expect(core.name).toBe("pkg");
  expect(core.entries).toMatchObject([{ name: "go", unit: "source/lib.py::work" }]);
});

test.each([
  ["a launcher of its name", { "src/tea/cli.py": WRITES, "tea.py": IDLE }, "", "src"],
  [
    "an old copy",
    { "new/tea/cli.py": WRITES, "tea/cli.py": IDLE },
    '[tool.setuptools.packages.find]\nwhere = ["new"]',
    "new",
  ],
  ["nothing", { "code/tea/cli.py": WRITES }, '[tool.hatch.build.targets.wheel]\npackages = ["code/tea/"]', "code"],
])("a script names the installed module, with %s in the root", async (_, files, layout, root) => {
  const p = await built({ ...files, "pyproject.toml": `[project.scripts]\ngo = "tea.cli:work"\n${layout}\n` });
  expect(p.pack().core.entries).toContainEqual(
    expect.objectContaining({ name: "go", unit: `${root}/tea/cli.py::work` }),
  );
});

test.each([
  ["setup.py", 'setup(entry_points={"console_scripts": [f"{name()} = lib:work"]})\n', true],
  ["setup.py", 'setup(entry_points={"console_scripts": [line for line in open("scripts")]})\n', true],
  ["setup.py", 'setup(entry_points=open("points.cfg").read())\n', true],
  ["setup.cfg", "[options]\nentry_points = file: points.cfg\n", true],
  ["pyproject.toml", '[tool.setuptools.dynamic]\nentry-points = { file = "points.cfg" }\n', true],
  ["setup.py", 'setup(entry_points={"console_scripts": [], "pytest11": plugins()})\n', false],
])("%s with %j may hide an entry: %s", async (path, text, hides) => {
  const p = await built({ "app.py": main("from lib import work"), "lib.py": WRITES, [path]: text });
  expect(statesOf(p, "entry").includes("unknown")).toBe(hides);
});

test("an import from a folder that was skipped is no dependency", async () => {
  const p = project({ "app.py": main("from common.lib import work"), "elsewhere/lib.py": WRITES });
  symlinkSync("elsewhere", join(p.root, "common"));
  await p.build();
  expect(statesOf(p)).toEqual(["unknown"]);
});

test("a submodule that is not checked out is named, and leaves a doubt", async () => {
  const p = project({ "app.py": main("from common import work") });
  git(p.root, "init", "-q");
  git(p.root, "update-index", "--add", "--cacheinfo", `160000,${"1".repeat(40)},common`);
  mkdirSync(join(p.root, "common"));
  const { warnings } = await p.build();
  expect(warnings.map(({ message }) => message)).toEqual([
    expect.stringMatching(/^common was skipped: it is a submodule/),
  ]);
  expect(statesOf(p)).toEqual(["unknown"]);
});

test("a file outside a sparse checkout is named, and leaves a doubt", async () => {
  const p = project({ "app.py": main("from lib import work"), "lib.py": WRITES });
  git(p.root, "init", "-q");
  git(p.root, "add", ".");
  git(p.root, "update-index", "--skip-worktree", "lib.py");
  p.remove("lib.py");
  expect((await p.build()).certificate?.skipped).toEqual([
    { path: "lib.py", reason: "it lies outside the sparse checkout" },
  ]);
  expect(statesOf(p)).toEqual(["unknown"]);
});

test("a skipped `__main__.py` may be the entry", async () => {
  const p = await built({ "pkg/__init__.py": IDLE, "pkg/__main__.py": "\0" });
  expect(statesOf(p, "entry").sort()).toEqual(["met", "unknown"]);
});

test("a built copy supplies no entry", async () => {
  const app = IDLE + main("");
  const p = await built({ "app.py": app, "build/lib/app.py": app, "__pypackages__/3.11/lib/tool.py": app });
  expect(p.pack().core.entries.map(({ unit }) => unit)).toEqual(["app.py::<main>"]);
});

test("a write at the end of a very long chain is named, and does not block", async () => {
  const chain = Array.from(
    { length: 30 },
    (_, step) => `def step${step}():\n    log(${step})\n    step${step + 1}()\n`,
  );
  const write = WRITES.replace("work", "step30");
  const p = await built({ "app.py": `${chain.join("")}${write}def work():\n    step0()\n${main("")}` });
  expect(p.pack().core.obligations.find(({ kind }) => kind === "persistence")).toMatchObject({
    state: "unknown",
    path: ["app.py::step30"],
    cause: { is: "long-path", subject: "app.py::step30" },
  });
  expect((await p.verify()).status.value).toBe("partial");
  await p.build({ entries: ["app.py::<main>", "app.py::step30"] });
  expect(statesOf(p)).toEqual(["met"]);
});

test("an `else` after hundreds of tests is shown with the first few, and an ellipsis", async () => {
  const tests = Array.from(
    { length: 300 },
    (_, n) => `    elif kind == "a rather long name, number ${n}":\n        pass\n`,
  );
  const last = '    else:\n        with open("out.txt", "w") as file:\n            file.write("x")\n';
  const p = await built({
    "app.py": `def work(kind=None):\n    if kind:\n        pass\n${tests.join("")}${last}${main("")}`,
  });
  expect(statesOf(p)).toEqual(["met"]);
  expect(p.read(".kpack/core.md")).toMatch(/number 14": …\n +…\n +… else:\n/);
});

test("other files with no suffix are passed over in silence, until one becomes a Python script", async () => {
  const p = project({ "app.py": IDLE + main(""), "bin/go": "#!/bin/sh\nexec python3 app.py\n", LICENSE: "Free\n" });
  symlinkSync("LICENSE", join(p.root, "COPYING"));
  git(p.root, "init", "-q");
  const stages: string[] = [];
  const workspace = openWorkspace(p.root, { progress: (stage) => stages.push(stage) });
  expect((await build(workspace)).warnings).toEqual([]);

  p.write({ LICENSE: "Free\nfor all\n" });
  stages.length = 0;
  expect([(await verify(workspace)).status.value, stages]).toEqual(["complete", []]);
  p.write({ "bin/go": `#!/usr/bin/env python\n${WRITES}def more():\n    work()\n    work()\nmore()\n` });
  expect((await verify(workspace)).status.value).toBe("failed");
});

test.each([
  'import sys\nsys.path[:0]=["more"]',
  'import sys as s\ns.path+=["more"]',
  'from sys import path\npath.append ("more")',
  'import os\nos.sys.path.append("more")',
  "import sys, settings\nsys.path = [settings.FOLDER] + sys.path",
])("%j may put a namespace package on the path", async (change) => {
  const files = { "app.py": main(`${change}\nfrom lib.db import work`), "more/lib/db.py": WRITES };
  expect(statesOf(await built(files))).toEqual(["unknown"]);
});

test("a generated table of 130,000 objects is no harm", async () => {
  const table = `class Row:\n    def save(self): ...\nTABLE = [${"Row(),".repeat(130_000)}]\n`;
  expect(statesOf(await built({ "app.py": WRITES + main("import table"), "table.py": table }))).toEqual(["met"]);
});

describe.each([
  [
    "uv",
    '[project]\nname = "api"\ndependencies = ["acme_store>=1"]\n[tool.uv.sources]\nacme-store = { workspace = true }\n',
  ],
  ["Poetry", '[tool.poetry]\nname = "api"\n[tool.poetry.dependencies]\nacme-store = { path = "../../libs/store" }\n'],
])("a member of a %s workspace", (_, manifest) => {
  test.each([
    ["a lone module", "libs/store/keep.py", "from keep import work"],
    ["a package below src", "libs/store/src/keep/__init__.py", "from keep import work"],
    ["a shared namespace", "libs/store/src/acme/keep/__init__.py", "from acme.keep import work"],
    ["a module of a shared namespace", "libs/store/src/acme/keep.py", "from acme import keep\nwork = keep.work"],
  ])("imports %s from its sibling", async (_, path, imports) => {
    const p = await built({
      "apps/api/pyproject.toml": manifest,
      "apps/api/src/acme/api/main.py": main(imports),
      "libs/store/pyproject.toml": '[project]\nname = "Acme-Store"\n',
      [path]: WRITES,
      "libs/unrelated/pyproject.toml": '[project]\nname = "unrelated"\n',
      "libs/unrelated/keep/__init__.py": IDLE,
    });
    expect(statesOf(p)).toEqual(["met"]);
  });
});
