import { describe, expect, test } from "vitest";
import type { Core } from "../../src/contract/pack.js";
import { built, example, find } from "./project.js";

const lockers = () => built(example("lockers"));

function section(prefix: string, title: string): string {
  return prefix.split(/^## /m).find((part) => part.startsWith(`${title}\n`)) ?? "";
}

test("core.md of a service says what runs, how work flows, and what it keeps, needs and talks to", async () => {
  const text = (await lockers()).prefix();
  expect(text).toMatch(
    /^# lockers\n> Holds parcels in street lockers until their owners collect them. \(pyproject.toml\)\n/,
  );
  expect(section(text, "Runs")).toMatch(/worker: `celery -A lockers.jobs worker --beat`/);
  expect(section(text, "Flows")).toMatch(
    /POST \/api\/stations\/\{station_id\}\/parcels -> .*drop_off.*queues mail_code: .*mail/s,
  );
  expect(section(text, "Data")).toMatch(/- Parcel -> Locker: .*state/);
  expect(section(text, "Routes")).toMatch(/with `require_courier`/);
  expect(section(text, "Tasks")).toMatch(/expire_holds` \(schedule `600`\)/);
  expect(section(text, "Settings")).toContain("Required: `LOCKERS_COURIER_KEY`, `LOCKERS_DATABASE_URL`\n");
  expect(section(text, "Outside")).toContain("relayctl");
  expect(section(text, "Extension points")).toContain("RelayDoor");
  expect(section(text, "Develop")).toContain("`pytest`");
  expect(section(text, "Key code")).toContain('::store` "Takes the smallest free locker that fits, or refuses."');
  expect(text).not.toMatch(/brings in|-\(\w+\)->/);
});

describe("an edit", () => {
  test.each([
    [
      "lockers/models.py",
      "class Station(",
      'class Courier(Base):\n    __tablename__ = "couriers"\n\n\nclass Station(',
      "the model lockers/models.py::Courier is new",
    ],
    [
      "lockers/settings.py",
      "    hold_hours",
      "    region: str\n    hold_hours",
      "the required setting `LOCKERS_REGION` is new",
    ],
    [
      "lockers/settings.py",
      "hold_hours: int = 72",
      "hold_hours: int = 48",
      '`LOCKERS_HOLD_HOURS` has another default: "48", not "72"',
    ],
    [
      "compose.yaml",
      "  db:",
      "  beat:\n    build: .\n    command: celery -A lockers.jobs beat\n  db:",
      "the process beat",
    ],
    ["compose.yaml", " --beat", "", "--beat`) is gone"],
    [
      "lockers/api/owners.py",
      'prefix="/parcels"',
      'prefix="/mine"',
      "the route `POST /api/parcels/{parcel_id}/collect` is gone",
    ],
    [
      "lockers/api/couriers.py",
      ", dependencies=[Depends(require_courier)]",
      "",
      "has other guards: it lost require_courier",
    ],
    ["lockers/models.py", "    state: Mapped", "    phase: Mapped", "has other fields: it lost state"],
    [
      "lockers/api/couriers.py",
      "from lockers.jobs import mail_code",
      "from elsewhere import mail_code",
      "has other steps: it lost mail_code",
    ],
    ["pyproject.toml", "street lockers", "lockers", "the project's purpose has another text"],
    ["Makefile", "pytest", "pytest -x", "the check `pytest` is gone"],
  ])("of %s, from %j, is told by verify and by recertify", async (path, from, to, told) => {
    const p = await lockers();
    p.edit(path, from, to);
    expect(await p.faults()).toContainEqual(expect.stringContaining(told));
    expect((await p.recertify()).changes).toContainEqual(expect.stringContaining(told));
    expect(await p.faults()).toEqual([]);
  });

  test.each([
    [
      "a route",
      "lockers/api/owners.py",
      "@router.post(",
      '@router.get("/help")\ndef help():\n    return {}\n\n\n@router.post(',
    ],
    ["a field", "lockers/models.py", "    size: Mapped[int]", "    size: Mapped[int]\n    floor: Mapped[int]"],
    ["an optional setting", "lockers/settings.py", "    hold_hours", "    region: str = 'north'\n    hold_hours"],
  ])("that adds %s leaves the pack true, since those lists are samples", async (_, path, from, to) => {
    const p = await lockers();
    p.edit(path, from, to);
    expect(await p.faults()).toEqual([]);
  });
});

test.each<[string, (core: Core) => unknown]>([
  [
    "purpose",
    ({ about }) =>
      Object.assign(
        find(about, ({ id }) => id === "about:purpose"),
        { text: "Sells shoes." },
      ),
  ],
  [
    "process",
    ({ processes }) =>
      Object.assign(
        find(processes, () => true),
        { command: "rm -r /srv" },
      ),
  ],
  ["whole list", ({ processes }) => processes.pop()],
  [
    "list's id",
    ({ lists }) =>
      Object.assign(
        find(lists, () => true),
        { id: "list:all" },
      ),
  ],
  ["effect", ({ flows }) => flows[0]?.steps[0]?.does.push("sends money")],
  [
    "step",
    ({ flows: [flow] }) => flow?.steps.push({ depth: 1, unit: flow.steps[0]?.unit ?? "", by: "call", does: [] }),
  ],
  [
    "kind of step",
    ({ flows }) =>
      Object.assign(
        find(
          flows.flatMap(({ steps }) => steps),
          ({ by }) => by === "queue",
        ),
        { by: "call" },
      ),
  ],
  [
    "start",
    ({ flows }) =>
      Object.assign(
        find(flows, () => true),
        { name: "GET /" },
      ),
  ],
  ["guard", ({ routes }) => routes[0]?.guards.push("require_admin")],
  ["field", ({ models }) => models[0]?.fields.push("price")],
  [
    "relation",
    ({ models }) =>
      Object.assign(
        find(models, ({ refers }) => refers.length > 0),
        { refers: [] },
      ),
  ],
  [
    "schedule",
    ({ tasks }) =>
      Object.assign(
        find(tasks, () => true),
        { schedule: "hourly" },
      ),
  ],
  [
    "setting",
    ({ settings }) =>
      Object.assign(
        find(settings, ({ required }) => required),
        { required: false },
      ),
  ],
  [
    "service",
    ({ services }) =>
      Object.assign(
        find(services, () => true),
        { name: "Oracle" },
      ),
  ],
  ["implementer", ({ extensions, models }) => extensions[0]?.implementers.push(models[0]?.unit ?? "")],
  [
    "check",
    ({ checks }) =>
      Object.assign(
        find(checks, () => true),
        { command: "true" },
      ),
  ],
  [
    "summary",
    ({ blocks }) =>
      Object.assign(
        find(blocks, () => true),
        { summary: "It is safe." },
      ),
  ],
  [
    "gap",
    ({ sources }) =>
      Reflect.deleteProperty(
        find(sources, ({ gap }) => gap),
        "gap",
      ),
  ],
])("a forged %s fails, though the seal agrees with it", async (_, change) => {
  const p = await lockers();
  p.forge(change);
  expect(await p.faults()).toContainEqual(expect.stringMatching(/^(stale|closure):/));
  await p.recertify();
  expect(await p.faults()).toEqual([]);
});

test("a list that does not fit is a sample, and says so", async () => {
  const models = Array.from({ length: 300 }, (_, n) => `class RecordOfKind${n}(Base):\n    __tablename__ = "t${n}"\n`);
  const files = example("lockers");
  const p = await built({ ...files, "lockers/models.py": `${files["lockers/models.py"]}${models.join("")}` });
  expect(p.prefix()).toContain("All processes and required settings that were found are named");
  expect(section(p.prefix(), "Data")).toMatch(/Parcel -> Locker.*\n- …\n/s);
  p.edit("lockers/models.py", "class Station(", 'class Courier(Base):\n    __tablename__ = "couriers"\nclass Station(');
  expect(await p.faults()).toEqual([]);
});

test("the text of a manifest, a docstring or a deployment file stays text", async () => {
  const p = await built({
    "pyproject.toml":
      '[project]\nname = "a"\ndescription = "See [this](http://x) <b>now</b>\\n## Runs for free, today"\n',
    Procfile: "web: python main.py '`x`'\n",
    "main.py":
      'def main():\n    """Has ``` and <i>tags</i>."""\n    print(1)\nif __name__ == "__main__":\n    main()\n',
  });
  expect(p.prefix()).toContain("> See \\[this](http://x) \\<b>now\\</b> ## Runs for free, today (pyproject.toml)\n");
  expect(p.prefix()).toContain('"Has \\`\\`\\` and \\<i>tags\\</i>."');
  expect(p.prefix()).toContain("`` python main.py '`x`' ``");
});

test("a default that is a credential, a conditional read and a migration's classes make no false or secret row", async () => {
  const files = example("lockers");
  const p = await built({
    ...files,
    "lockers/extra.py":
      'import os\nSECRET_KEY = os.getenv("SK", "Hunter2pwA")\nif os.getenv("S3"):\n    B = os.environ["BUCKET"]\n',
    "lockers/revisions/one.py": `down_revision = None\n${files["lockers/models.py"]}`,
  });
  expect(p.stored().join()).not.toContain("Hunter2pwA");
  expect(p.pack().core.settings).toContainEqual(expect.objectContaining({ name: "BUCKET", required: false }));
  expect(p.pack().core.models).toHaveLength(3);
});

test("a framework's flows tell how a request is handled, also behind a chain that is built at run time", async () => {
  const p = await built({
    "pyproject.toml": '[project]\nname = "web"\n',
    "web/__init__.py": "from web.server import Server\n",
    "web/server.py": `
class Server:
    def __call__(self, environ, start_response):
        request = self.parse(environ)
        return environ["chain"](request)

    def parse(self, environ):
        return dict(environ)

    def _answer(self, request):
        view = self._resolve(request)
        return view(request)

    def _resolve(self, request):
        return request["view"]
`,
  });
  expect(section(p.prefix(), "Flows")).toMatch(/Server.__call__ -> Server.parse\n.*Server._answer -> Server._resolve/s);
});

test("a workspace names its projects, and a framework with no rules its handlers", async () => {
  const p = await built({
    "a/pyproject.toml": '[project]\nname = "a"\n',
    "b/pyproject.toml": '[project]\nname = "b"\n',
    "a/tools.py": 'import mcp\n@mcp.tool()\ndef ping():\n    return 1\nif __name__ == "__main__":\n    mcp.run()\n',
  });
  expect(section(p.prefix(), "Layout")).toContain("- Several projects: `a`, `b`, …");
  expect(section(p.prefix(), "Not known")).toContain("`a/tools.py::ping to mcp.tool`");
});
