import { expect, test } from "vitest";
import { remedyFor } from "../../src/pack/compile/remedies.js";
import { knowledgeOf, packOf } from "../analysis/fixture.js";
import { inventoryIn } from "../analysis/inventory-rows.js";
import { built, find } from "./project.js";

const program = (before: string, body = "print(1)") =>
  `\n${before}\ndef main():\n    ${body.replaceAll("\n", "\n    ")}\nif __name__ == "__main__":\n    main()\n`;
const WRITE = 'open("a", "w").close()';

async function obligation(kind: string, source: string, configured = {}) {
  const { core } = (await packOf(source, configured)).pack;
  const row = find(core.obligations, (each) => each.kind === kind);
  return { ...row, core, remedy: remedyFor(row, core) };
}

test.each([
  ["a decorator", `import hub\n@hub.tool()\ndef note():\n    ${WRITE}`, "print(1)", "hub.tool()"],
  ["a table", `import signal\ndef note():\n    ${WRITE}\nALL = [note]`, "signal.signal(1, ALL[0])", "signal.signal"],
  ["an assignment", `import sys\ndef note():\n    ${WRITE}`, "sys.excepthook = note", "sys.excepthook"],
  ["a base class", `import hub\nclass Tool(hub.Tool):\n    def _run(self):\n        ${WRITE}`, "print(1)", "hub.Tool"],
  [
    "an instance",
    `import json\nclass Sink:\n    def write(self, s):\n        ${WRITE}`,
    "json.dump(1, Sink())",
    "json.dump",
  ],
  [
    "the project's own decorator",
    `import hub\ndef tool(f):\n    return hub.add(f)\ndef save():\n    ${WRITE}\n@tool\ndef note():\n    save()`,
    "print(1)",
    "hub.add",
  ],
])("a write in code that is handed over by %s is found", async (_, before, body, taker) => {
  const { state, note } = await obligation("persistence", program(before, body));
  expect(state).toBe("unknown");
  expect(note).toMatch(/ writes `"a"`, and may run: /);
  expect(note).toContain(`is handed to \`${taker}\``);
});

test.each([
  ["not-applicable", `import functools\n@functools.cache\ndef unused():\n    ${WRITE}`, "print(1)"],
  ["not-applicable", "import atexit\n@atexit.register\ndef bye():\n    print(2)", "print(1)"],
  ["unknown", "import atexit, os\n@atexit.register\ndef bye():\n    os.system('sync')", "print(1)"],
  ["unknown", "import atexit\n@atexit.register\ndef bye(store):\n    store.flush_all()", "print(1)"],
  ["unknown", "import h5py", 'h5py.File("a", "w")'],
  ["unknown", "import h5py\nclass Own(h5py.File): ...", 'Own("a", "w")'],
  ["not-applicable", "import h5py", 'return\nh5py.File("a", "w")'],
  ["unknown", "import subprocess", 'subprocess.run(["pg_dump"])'],
  ["unknown", "import subprocess, threading", "threading.Thread(target=subprocess.run)"],
  ["not-applicable", "import threading, time", "threading.Thread(target=time.sleep)"],
  ["unknown", "import queue", 'queue.Queue().get().open("w")'],
  ["unknown", "import redis", 'redis.Redis().setbit_or_so("a")'],
  ["not-applicable", "import redis", 'redis.Redis().get("a").decode()'],
  ["not-applicable", "import requests", 'requests.post("https://a.org").json()["a"].strip()'],
  [
    "not-applicable",
    "import json, re, yaml",
    'json.loads(yaml.safe_load("a"))["a"].items()\nre.match("a", "b").group()',
  ],
  ["not-applicable", "import numpy, pandas", "pandas.DataFrame(numpy.zeros(3)).to_csv()"],
  ["unknown", "import pickle", 'pickle.loads(b"").store()'],
  ["unknown", "import pymongo", "pymongo.MongoClient().a.b.aggregate([])"],
  ["unknown", "import tarfile", 'tarfile.open("a").extract("b")'],
  ["not-applicable", "from pathlib import Path", 'Path("a").parent.joinpath("b").read_text().splitlines()'],
  ["not-applicable", "import sqlite3", 'sqlite3.connect("a").execute("SELECT 1").fetchone()'],
])("persistence is %s for %j and %j", async (state, before, body) => {
  expect(await obligation("persistence", program(before, body))).toMatchObject({ state });
});

test.each([
  ["unknown", "import hub", "hub.Server()"],
  ["not-applicable", "import requests, subprocess", 'subprocess.run("ls"), requests.get("a")'],
])("assembly is %s for %j and %j", async (state, before, body) => {
  expect(await obligation("assembly", program(before, body))).toMatchObject({ state });
});

test("the advised entry proves the write of handed code", async () => {
  const source = program(`import hub\n@hub.tool()\ndef note():\n    ${WRITE}`);
  const { remedy } = await obligation("persistence", source);
  expect(await obligation("persistence", source, remedy?.settings)).toMatchObject({ state: "met" });
});

test.each(["persistence", "assembly"])("the advised word on a library's call closes %s", async (kind) => {
  const source = program("from hub import Meter as M", "M()");
  const { remedy, core } = await obligation(kind, source);
  expect(core.policy.settings).not.toHaveProperty("libraries");
  expect(remedy?.settings.libraries).toEqual([{ call: "hub.Meter", role: null, service: null, harmless: true }]);
  expect(await obligation(kind, source, remedy?.settings)).toMatchObject({ state: "not-applicable" });
});

const said = (call: string, rest: object) => ({ call, role: null, service: null, harmless: false, ...rest });

test("a whole name goes before a prefix, and gives a role and a service at the level declared", async () => {
  const source = program("import vault", "vault.open().put(1)");
  const service = { kind: "storage", name: "Vault" };
  const libraries = [said("vault.*", { harmless: true }), said("vault.open.put", { role: "persistence", service })];
  const { core, note } = await obligation("persistence", source, { libraries });
  expect(note).toContain("main calls `vault.open.put`, declared to write");
  expect(core.roles).toContainEqual(expect.objectContaining({ role: "persistence", level: "declared" }));
  expect((await inventoryIn(source, { libraries })).services).toMatchObject([
    { ...service, usedIn: ["main.py::main"] },
  ]);
});

test("a name that no call resolves to is a mistake", async () => {
  const knowledge = await knowledgeOf(program("import vault", "vault.put()"), {
    libraries: [said("put", { harmless: true })],
  });
  expect(knowledge.mistakes).toMatchObject([{ code: "no-such-call", help: "the project calls `vault.put`" }]);
});

test("a pack is stale once the word on a library is taken back", async () => {
  const table = '[[library]]\ncall = "hub.*"\nharmless = true\n';
  const p = await built({ "main.py": program("import hub", "hub.go()"), "kpack.toml": table });
  expect(p.pack().status.value).toBe("complete");
  p.edit("kpack.toml", table, "");
  expect(JSON.stringify(await p.faults())).toContain("the configuration has changed");
});
