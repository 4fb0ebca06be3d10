import { expect, test } from "vitest";
import type { SettingsLayer } from "../../src/contract/settings.js";
import { built, example } from "./project.js";

async function states(files: Parameters<typeof built>[0], flags: SettingsLayer = {}) {
  const p = await built(files, flags);
  expect(await p.faults()).toEqual([]);
  const { core, status } = p.pack();
  const byKind = Object.fromEntries(
    core.obligations.map(({ kind }) => [
      kind,
      core.obligations
        .filter((row) => row.kind === kind)
        .map(({ state }) => state)
        .join(),
    ]),
  );
  return { ...byKind, status: status.value };
}

const program = (body: string, before = "") => ({
  "main.py": `${before}\ndef main():\n    ${body.replaceAll("\n", "\n    ")}\n\nif __name__ == "__main__":\n    main()\n`,
});

test("a program that only prints is complete, with nothing else applicable", async () => {
  expect(await states(program('print("hello")'))).toEqual({
    entry: "met",
    orchestration: "met",
    assembly: "not-applicable",
    persistence: "not-applicable",
    failure: "not-applicable",
    status: "complete",
  });
});

test("a project with no entry is partial", async () => {
  expect(await states({ "notes.py": "LIMIT = 3\n" })).toEqual({ entry: "unmet", status: "partial" });
});

test("nothing is ruled out while an unknown call or a skipped import could hide it", async () => {
  expect(await states(program("getattr(sys, sys.argv[1])\nglobals()[sys.argv[1]]()", "import sys"))).toMatchObject({
    persistence: "unknown",
    assembly: "unknown",
  });
  expect(
    await states({ ...program("print(1)", "import legacy"), "legacy.py": Buffer.from([0xff, 0x22]) }),
  ).toMatchObject({ persistence: "unknown", status: "partial" });
});

test.each([
  ["met", 'with open("x") as f:\n    print(f.read())'],
  ["met", 'f = open("x")\ntry:\n    print(f.read())\nfinally:\n    f.close()'],
  ["unmet", 'f = open("x")\nprint(f.read())'],
  ["unknown", 'OPEN.append(open("x"))'],
])("ownership is %s for: %s", async (ownership, body) => {
  expect(await states(program(body, "OPEN = []"))).toMatchObject({
    ownership,
    status: ownership === "met" ? "complete" : "partial",
  });
});

test("a handler on the main path is shown with what it guards and what follows", async () => {
  const p = await built(
    program("try:\n    work()\nexcept OSError:\n    sys.exit(3)", "import sys\ndef work():\n    print(1)"),
  );
  expect(p.pack().core.obligations).toContainEqual(
    expect.objectContaining({ kind: "failure", state: "met", note: "main catches `OSError` and exits" }),
  );
  expect(p.prefix()).toContain("    try:\n      work()\n    except OSError:\n      sys.exit(3)\n");
});

test("a write behind a candidate is found, and stays unknown until the call is declared", async () => {
  const files = program(
    "TABLE[input()]()",
    'def save():\n    with open("x", "w") as f:\n        f.write("")\ndef skip():\n    print(1)\nTABLE = {"s": save, "k": skip}',
  );
  expect(await states(files)).toMatchObject({ orchestration: "unknown", persistence: "unknown" });
  expect((await built(files)).prefix()).toContain("maybe (unknown call) save: writes");
  const declarations = [{ from: "main.py::main", call: "TABLE[input()]", to: ["main.py::save", "main.py::skip"] }];
  expect(await states(files, { declarations })).toMatchObject({
    orchestration: "met",
    persistence: "met",
    status: "complete",
  });
});

test("declaring the one unknown call makes the shop complete", async () => {
  const declare =
    '[[declare]]\nfrom = "shop/app.py::App.loop"\ncall = "HANDLERS[order.kind]"\nto = ["shop/pay.py::charge", "shop/pay.py::refund"]';
  expect(await states(example("shop"))).toMatchObject({ orchestration: "unknown", status: "partial" });
  expect(await states({ ...example("shop"), "kpack.toml": declare })).toMatchObject({ status: "complete" });
});

test.each([
  [null, "met"],
  ["persistence", "met"],
  ["dispatch", "unmet"],
] as const)("a unit pinned with the role %s is %s", async (role, pinned) => {
  expect(
    await states(example("linkcheck"), { pins: [{ unit: "linkcheck/report.py::Report.save", role }] }),
  ).toMatchObject({ pinned });
});

test("a pin on an inherited method takes the inherited body, and a pin may bring in a test", async () => {
  const p = await built(
    {
      ...program("print(1)", "class Base:\n    def run(self):\n        return 1\nclass Child(Base):\n    pass"),
      "tests/test_it.py": "def test_it():\n    assert 1\n",
    },
    { pins: ["main.py::Child.run", "tests/test_it.py::test_it"].map((unit) => ({ unit, role: null })) },
  );
  expect(
    p
      .pack()
      .core.blocks.filter(({ required }) => required)
      .map(({ unit }) => unit),
  ).toEqual(expect.arrayContaining(["main.py::Base.run", "tests/test_it.py::test_it"]));
});

test("a syntax error in the evidence leaves its obligation unknown", async () => {
  expect(await states(program("print(1)\nx = = 2\nprint(3)"))).toMatchObject({
    orchestration: "unknown",
    status: "partial",
  });
});

test("the main path ends at the endless loop, not in what the loop calls", async () => {
  const p = await built(`
    class Server:
        def setup(self):
            self.jobs = []

        def serve(self):
            self.setup()
            while True:
                self.handle(input())

        def handle(self, line):
            ${Array.from({ length: 10 }, (_, index) => `print(line, ${index})`).join("; ")}

    def main():
        Server().serve()

    if __name__ == "__main__":
        main()
  `);
  expect(p.prefix()).toContain("main.py -> main -> Server.serve: loops");
});

const STORE = (methods: string) =>
  `import sqlite3\nclass Store:\n    def __init__(self):\n        self.db = sqlite3.connect("a.db")\n${methods}`;
const CLOSE = "    def close(self):\n        self.db.close()\n";
const ENTER = "    def __enter__(self):\n        return self\n";

test.each([
  ["a closer of any name", "met", STORE(CLOSE.replace("def close", "def bye")), "Store().bye()"],
  [
    "an __exit__ that closes",
    "met",
    STORE(`${CLOSE}${ENTER}    def __exit__(self, *a):\n        self.close()\n`),
    "with Store():\n    pass",
  ],
  ["a close after pass", "met", "", 'f = open("x")\npass\nf.close()'],
  ["a closer that is handed on", "met", "import atexit", 'f = open("x")\natexit.register(f.close)'],
  ["a class with no closer", "unmet", STORE(""), "store = Store()"],
  [
    "an __exit__ that does nothing",
    "unmet",
    STORE(`${CLOSE}${ENTER}    def __exit__(self, *a):\n        pass\n`),
    "with Store():\n    pass",
  ],
  [
    "an override that does nothing",
    "unmet",
    `${STORE(CLOSE)}class Lazy(Store):\n    def close(self):\n        pass`,
    "Lazy().close()",
  ],
  ["a closer that is a generator", "unmet", STORE(`${CLOSE}        yield\n`), "Store().close()"],
  ["a closer that is not called", "unmet", "", 'f = open("x")\nf.close'],
  ["a close after return", "unmet", "", 'f = open("x")\nreturn\nf.close()'],
  ["a close only under except", "unknown", "", 'f = open("x")\ntry:\n    f.read()\nexcept OSError:\n    f.close()'],
  [
    "a close that nothing reaches",
    "unknown",
    'class App:\n    def run(self):\n        self.f = open("x")\n    def stop(self):\n        self.f.close()',
    "App().run()",
  ],
  [
    "another caller's close",
    "unknown",
    'def get():\n    return open("x", "w")\ndef report():\n    get().close()',
    "get().write('')",
  ],
])("with %s, ownership is %s", async (_, ownership, before, body) => {
  expect((await states(program(body, before))).ownership.split(",")).toContain(ownership);
});

const WRITE = 'with open("state", "w") as f:\n    f.write("x")\n';
const inFunction = (head: string) => `${head}\n    ${WRITE.replaceAll("\n", "\n    ")}`;

test.each([
  ["on import", "met", { ...program("print(1)", "import store"), "store.py": WRITE }],
  ["under a mode that is not known", "unknown", program('with open("x", sys.argv[1]):\n    pass', "import sys")],
  [
    "by SQL that is not known",
    "unknown",
    program(
      'with closing(sqlite3.connect("a")) as db:\n    db.executescript(input())',
      "import sqlite3\nfrom contextlib import closing",
    ),
  ],
  [
    "in a special method",
    "met",
    program(
      'Cache()["a"] = 1',
      `class Cache:\n    ${inFunction("def __setitem__(self, k, v):").replaceAll("\n", "\n    ")}`,
    ),
  ],
  [
    "in vendored code",
    "unknown",
    { ...program("save()", "from vendor.store import save"), "vendor/store.py": inFunction("def save():") },
  ],
  ["through a library with no rule", "unknown", program('polars.read_csv("a").write_csv("b")', "import polars")],
  ["after a return", "not-applicable", program("return\nsave()", inFunction("def save():"))],
  ["to stdout", "not-applicable", program('sys.stdout.write("a")', "import sys")],
])("for a write %s, persistence is %s", async (_, persistence, files) => {
  expect(await states(files)).toMatchObject({ persistence });
});

const LIBRARIES =
  "import argparse, atexit, fileinput, functools, gzip, logging, os, sqlite3, sys, tempfile\nfrom pathlib import Path";

test.each([
  ['open("stdout.log", "w")', "met"],
  ['open("data/dev/out.json", "w")', "met"],
  ['open(os.devnull, "w")', "not-applicable"],
  ['open("/dev/tty", "w")', "not-applicable"],
  ['open(sys.stdout.fileno(), "w")', "not-applicable"],
  ['open("a", **options())', "unknown"],
  ['for path in Path("logs").glob("*"):\n    path.unlink()', "unknown"],
  ['for path in Path("logs").iterdir():\n    path.open("w")', "unknown"],
  ['for path in Path("logs").iterdir():\n    path.open("rb")', "not-applicable"],
  ['for line in sys.stdin:\n    line.replace("a", "b")', "not-applicable"],
  ["argparse.ArgumentParser().parse_args().out.touch()", "unknown"],
  ['logging.basicConfig(format="%(message)s", filename="a.log")', "unknown"],
  ['logging.basicConfig(format="%(message)s")', "not-applicable"],
  ['tempfile.NamedTemporaryFile("w", dir=os.getcwd(), delete=False)', "unknown"],
  ['tempfile.NamedTemporaryFile("w", delete=True)', "not-applicable"],
  ['fileinput.input("a", inplace=True)', "unknown"],
  ['argparse.FileType("w")', "unknown"],
  ['argparse.FileType("r")', "not-applicable"],
  ['atexit.register(os.remove, "a")', "unknown"],
  ['functools.partial(open, mode="w")', "unknown"],
  ['gzip.GzipFile("a", "wb")', "unknown"],
  ['gzip.GzipFile("a")', "not-applicable"],
  ['os.symlink("a", "b")', "unknown"],
  ['os.open("a", os.O_RDWR)', "unknown"],
  ['sqlite3.connect("a").execute("CREATE INDEX i ON t (a)")', "unknown"],
  ['sqlite3.connect("a").executescript("SELECT 1; VACUUM")', "unknown"],
  ['sqlite3.connect("a").execute("\\n  select a from t;")', "not-applicable"],
])("after %j, persistence is %s", async (body, persistence) => {
  const options = 'def options():\n    return {"mode": "w"}';
  expect(await states(program(body, `${LIBRARIES}\n${options}`))).toMatchObject({ persistence });
});

test("a main path that calls into a skipped file is not complete, whatever else is proved", async () => {
  const files = { ...program(`work()\n${WRITE}`, "from store import work"), "store.py": Buffer.from([0xff, 0x22]) };
  expect(await states(files)).toMatchObject({ persistence: "met", orchestration: "unknown", status: "partial" });
});

test("a decorator's handler is the main path's", async () => {
  const guard =
    "def guard(f):\n    def wrapper():\n        try:\n            return f()\n        except Exception:\n            exit(3)\n    return wrapper\n@guard";
  expect(await states(program("print(1)", guard))).toMatchObject({ failure: "met" });
});

test("a blueprint that the application no longer takes in serves nothing", async () => {
  const p = await built(`
    from flask import Flask, Blueprint
    app = Flask(__name__)
    shop = Blueprint("shop", __name__)
    @shop.post("/save")
    def save():
        return "ok"
    app.register_blueprint(shop)
  `);
  expect(p.prefix()).toContain("POST `/save` save");
  p.edit("main.py", "app.register_blueprint(shop)", "");
  expect(await p.faults()).not.toEqual([]);
  await p.recertify();
  expect(p.prefix()).not.toContain("## Routes");
});

test("a script with no entry still shows what its top level does", async () => {
  expect((await built({ "report.py": WRITE })).prefix()).toContain("### `report.py::<module>` writes");
});

test("a syntax error that hides the main path does not let another path stand in for it", async () => {
  const files = example("shop");
  expect(
    await states({ ...files, "shop/app.py": files["shop/app.py"]?.replace("def run(", "def run((((") ?? "" }),
  ).toMatchObject({ orchestration: "unknown" });
});
