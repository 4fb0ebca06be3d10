import { describe, expect, test } from "vitest";
import type { SettingsLayer } from "../../src/contract/settings.js";
import { dedent } from "../python/fixture.js";
import { knowledgeOf, packOf } from "./fixture.js";

/** `form name unit`, with `*` before a primary one. */
async function entriesOf(fixture: string, configured?: SettingsLayer) {
  await packOf(fixture, configured);
  const { entries } = await knowledgeOf(fixture, configured);
  return entries.map(({ primary, form, name, unit }) => `${primary ? "*" : ""}${form} ${name} ${unit}`);
}

const only = (form: string, entries: string[]) =>
  entries.map((entry) => entry.replace("*", "")).filter((entry) => entry.startsWith(form));

describe("declared scripts", () => {
  const code = "#- lib/tea/__init__.py\n#- lib/tea/pot.py\ndef pour(): ...\n";
  const setup = (body: string) => `#- setup.py\nfrom setuptools import setup\n${body}`;

  test.each([
    '#- pyproject.toml\n[project.scripts]\nbrew = "tea.pot:pour"',
    '#- pyproject.toml\n[project]\ngui-scripts = { brew = "tea.pot : pour [hot]" }',
    '#- pyproject.toml\n[project.entry-points.console_scripts]\nbrew = "tea.pot:pour"\n[project.entry-points.pytest11]\nx = "tea.pot"',
    '#- pyproject.toml\n[tool.poetry.scripts]\nbrew = "tea.pot:pour"\nsh = { reference = "a.sh", type = "file" }',
    '#- pyproject.toml\n[tool.poetry.scripts]\nbrew = { callable = "tea.pot:pour", extras = ["hot"] }',
    '#- pyproject.toml\n[tool.poetry.scripts]\nbrew = { reference = "tea.pot:pour", type = "console" }',
    "#- setup.cfg\n[options.entry_points]\nconsole_scripts =\n    # old = tea.pot:old\n    brew = tea.pot:pour",
    "#- setup.cfg\n[options.entry_points]\ngui_scripts = brew=tea.pot:pour  # the window",
    '#- setup.cfg\n[options.entry_points]\nconsole_scripts =  ; ours\n    brew = "tea.pot:pour"',
    setup('setup(entry_points={"console_scripts": ["brew = tea.pot:pour"]})'),
    setup('setup(entry_points=dict(console_scripts="brew=tea.pot:pour"))'),
    setup('setup(entry_points="""\n  [console_scripts]\n  brew=tea.pot:pour\n  [other]\n  x=tea.pot:pour\n""")'),
    setup('OWN = ["brew = tea.pot:pour"]\nargs = dict(entry_points={"console_scripts": OWN + []})\nsetup(**args)'),
    setup('args = {}\nargs["entry_points"] = {"console_scripts": ["brew = tea.pot:pour"]}\nsetup(**args)'),
    ...[
      'f"{NAME} = tea.pot:pour"',
      '"%s = tea.pot:pour" % NAME',
      '"{} = tea.pot:pour".format(NAME)',
      'NAME + "=tea.pot:pour"',
    ].map((line) => setup(`NAME = "brew"\nsetup(entry_points={"console_scripts": [${line}]})`)),
    setup('args = {}\nargs.update(entry_points={"console_scripts": ["brew = tea.pot:pour"]})\nsetup(**args)'),
  ])("%s", async (manifest) => {
    const fixture = `${code}${manifest}`;
    expect(await entriesOf(fixture)).toContain("*script brew lib/tea/pot.py::pour");
    expect(only("script", await entriesOf(fixture))).toHaveLength(1);
    expect((await knowledgeOf(fixture)).warnings).toEqual([]);
  });

  test("a target may be re-exported, a method, or a framework's object; a missing one is a warning", async () => {
    const fixture = `
      #- pyproject.toml
      [project.scripts]
      a = "tea:pour"
      b = "tea.pot:Pot.run"
      c = "tea.pot:app"
      d = "tea.pot:gone"
      #- tea/__init__.py
      from .pot import pour
      #- tea/pot.py
      import typer
      app = typer.Typer()
      def pour(): ...
      class Pot:
          @classmethod
          def run(cls): ...
    `;
    expect(only("script", await entriesOf(fixture)).sort()).toEqual([
      "script a tea/pot.py::pour",
      "script b tea/pot.py::Pot.run",
      "script c tea/pot.py::<module>",
    ]);
    expect((await knowledgeOf(fixture)).warnings.map(({ message }) => message)).toEqual([
      "the script `d` names tea.pot:gone, which is not defined in the project",
    ]);
  });
});

test("a script, a reversed guard and a `__main__.py` are three entries", async () => {
  const entries = await entriesOf(`
    #- pyproject.toml
    [project.scripts]
    brew = "tea.pot:pour"
    #- tea/pot.py
    def pour(): ...
    def boil(): ...
    if "__main__" == __name__: boil()
    #- tea/__main__.py
    print("hot")
  `);
  expect(only("", entries).sort()).toEqual([
    "main-guard tea/pot.py tea/pot.py::<main>",
    "main-module tea tea/__main__.py::<module>",
    "script brew tea/pot.py::pour",
  ]);
});

describe("main guards", () => {
  test.each([
    '__name__ == "__main__"',
    "'__main__' == __name__",
    '(__name__ == "__main__")',
    '(__name__) == ("__main__")',
    '__name__ in ("__main__", "x")',
    '__name__ in ["__main__"]',
    '__name__ in {"x", "__main__"}',
    '__name__ == "__main__" and ready',
    'ready and (other and __name__ in ("__main__",))',
  ])("if %s", async (test) => {
    expect(await entriesOf(`if ${test}:\n    print(1)`)).toEqual(["*main-guard main.py main.py::<main>"]);
  });

  test.each([
    'if __name__ != "__main__": print(1)',
    'if __name__ is "__main__": print(1)',
    'if __name__ == b"__main__": print(1)',
    'if __name__ == "__main__" or ready: print(1)',
    'if __name__ in "__main__": print(1)',
    'if __name__ in ("__main__"): print(1)',
    'if "__main__" in __name__: print(1)',
    'if __name__ not in ("__main__",): print(1)',
    'if not __name__ == "__main__": print(1)',
    'if __name__.endswith("__main__"): print(1)',
    'if __name__ == "main": print(1)',
    'if name == "__main__": print(1)',
    'def f():\n    if __name__ == "__main__": print(1)',
    'class A:\n    if __name__ == "__main__": print(1)',
  ])("not %s", async (source) => {
    expect(await entriesOf(source)).toEqual([]);
  });
});

describe("server objects", () => {
  test.each([
    ["from flask import Flask\nsite = Flask(__name__)", "wsgi main:site main.py::<module>"],
    ["import flask\ndef create_app():\n    return flask.Flask('a')", "wsgi main:create_app main.py::create_app"],
    ["import fastapi\ndef build():\n    return fastapi.FastAPI()\napp = build()", "asgi main:app main.py::<module>"],
    ["def application(environ, start_response): ...", "wsgi main:application main.py::application"],
    ["class A:\n    async def __call__(self, scope, receive, send): ...\napp = A()", "asgi main:app main.py::<module>"],
    [
      "from django.core.wsgi import get_wsgi_application as get\nfrom whitenoise import WhiteNoise\napplication = get()\napplication = WhiteNoise(application)",
      "wsgi main:application main.py::<module>",
    ],
  ])("%s", async (source, entry) => {
    expect(await entriesOf(source)).toEqual([`*${entry}`]);
  });

  test.each([
    "class Flask: ...\napp = Flask()",
    "from flask import Blueprint\napp = Blueprint('a', 'a')",
    "from flask import Flask\nfrom flask_cors import CORS\napp = CORS(dict())",
  ])("not %s", async (source) => {
    expect(await entriesOf(source)).toEqual([]);
  });

  test("an application that a job makes only for its context is not served", async () => {
    const entries = await entriesOf(`
      #- shop/__init__.py
      from flask import Flask
      def build():
          return Flask(__name__)
      #- shop/jobs.py
      from shop import build
      app = build()
      app.app_context().push()
      #- wsgi.py
      from shop import build
      app = build()
    `);
    expect(only("wsgi", entries)).toEqual(["wsgi wsgi:app wsgi.py::<module>"]);
  });
});

const GUARD = 'if __name__ == "__main__":\n    main()\n';
const functions = (count: number) =>
  Array.from({ length: count }, (_, n) => `def step${n}(x):\n    x += 1\n    return x\n`).join("");
const program = (steps: number) =>
  `${functions(steps)}def main():\n    pass\n${Array.from({ length: steps }, (_, n) => `    step${n}(1)\n`).join("")}`;

test("tests, examples, migrations and vendored code stay out, but a package's own `examples` is a feature", async () => {
  const paths = [
    "tests/run.py",
    "shop/test_a.py",
    "examples/a.py",
    "docs/conf.py",
    "shop/_vendor/six.py",
    "setup.py",
    "alembic/env.py",
    "shop/migrations/0001_initial.py",
  ];
  const fixture = [...paths, "shop/examples/show.py"].map((path) => `#- ${path}\n${program(1)}${GUARD}`).join("");
  const manifest = '#- examples/pyproject.toml\n[project.scripts]\ndemo = "a:main"';
  const entries = await entriesOf(`#- shop/__init__.py\n${fixture}${manifest}`);
  expect(entries).toEqual(["*main-guard shop/examples/show.py shop/examples/show.py::<main>"]);
});

describe("primary entries", () => {
  const primary = (entries: string[]) => entries.filter((entry) => entry.startsWith("*"));
  const sideScripts = Array.from({ length: 30 }, (_, n) => `#- tools/t${n}.py\n${program(1)}${GUARD}`).join("");
  const shop = `#- pyproject.toml\n[project.scripts]\nshop = "shop.cli:main"\n#- shop/cli.py\n${program(30)}${sideScripts}`;

  test("thirty side scripts are listed, and none is primary", async () => {
    const entries = await entriesOf(shop);
    expect(primary(entries)).toEqual(["*script shop shop/cli.py::main"]);
    expect(entries).toHaveLength(31);
  });

  test("there are three at most", async () => {
    const names = [..."abcde"];
    const scripts = names.map((name) => `${name} = "${name}:main"\n`).join("");
    const files = names.map((name) => `#- ${name}.py\n${program(5)}`).join("");
    expect(primary(await entriesOf(`#- pyproject.toml\n[project.scripts]\n${scripts}${files}`))).toHaveLength(3);
  });

  test("a library is explained from its API, also when it has a small script", async () => {
    const manifest = dedent(`
      #- pyproject.toml
      [project.scripts]
      tea = "tea._cli:main"
      #- tea/_cli.py
      def main(): ...
      #- tea/__init__.py
      from .core import *
      #- tea/core.py
    `);
    expect(primary(await entriesOf(manifest + functions(20)))[0]).toBe("*public-api tea tea/__init__.py::<module>");
  });

  test.each([
    ["shop", "*script shop shop/cli.py::main"],
    ["tools/t3.py", "*main-guard tools/t3.py tools/t3.py::<main>"],
    ["shop/cli.py::step2", "*configured shop/cli.py::step2 shop/cli.py::step2"],
    ["shop.cli:step2", "*configured shop/cli.py::step2 shop/cli.py::step2"],
    ["./tools/t3.py", "*main-guard tools/t3.py tools/t3.py::<main>"],
  ])("the configured entry %s is the only one", async (name, entry) => {
    expect(primary(await entriesOf(shop, { entries: [name] }))).toEqual([entry]);
  });

  test("a configured entry may be an example, and one that is not there is a mistake", async () => {
    const fixture = `#- shop/__init__.py\n#- examples/a.py\n${program(1)}${GUARD}`;
    expect(await entriesOf(fixture, { entries: ["examples/a.py"] })).toEqual([
      "*main-guard examples/a.py examples/a.py::<main>",
    ]);
    expect((await knowledgeOf(fixture, { entries: ["nowhere"] })).mistakes).toHaveLength(1);
  });
});

test("a proxy for the running application is no entry", async () => {
  const { entries } = await knowledgeOf(`
    from flask import Flask
    from werkzeug.local import LocalProxy
    current_app: Flask = LocalProxy(None)
  `);
  expect(entries).toEqual([]);
});

describe("manifests that move or compute their scripts", () => {
  const code = "#- code/__init__.py\n#- code/cli.py\ndef main(): ...\ndef other(): ...\n";
  const hatch = (target: string, table: string) =>
    `#- pyproject.toml\n[project.scripts]\na = "${target}:main"\n${table}`;

  test.each([
    hatch("shop.cli", '[tool.hatch.build.targets.wheel.sources]\n"code" = "shop"'),
    hatch("acme.shop.cli", '[tool.hatch.build.sources]\n"code" = "acme/shop"'),
    '#- pyproject.toml\n[tool.poetry]\npackages = [{ include = "code", to = "shop" }]\nscripts = { a = "shop.code.cli:main" }',
  ])("%s", async (manifest) => {
    expect(await entriesOf(code + manifest)).toContain("*script a code/cli.py::main");
  });

  test("a comma parts two scripts, but not two extras", async () => {
    const cfg = "#- setup.cfg\n[options.entry_points]\nconsole_scripts = a = shop.cli:main [x,y], b = shop.cli:other";
    expect(only("script", await entriesOf(code.replaceAll("code/", "shop/") + cfg))).toEqual([
      "script a shop/cli.py::main",
      "script b shop/cli.py::other",
    ]);
  });

  test("dynamic scripts may be missing, unless a setup.cfg gives them", async () => {
    const dynamic = `${code.replaceAll("code/", "shop/")}#- pyproject.toml\n[project]\ndynamic = ["scripts"]\n`;
    const cfg = "#- setup.cfg\n[options.entry_points]\nconsole_scripts = a = shop.cli:main";
    expect((await packOf(dynamic)).pack.status.value).toBe("partial");
    expect((await packOf(dynamic + cfg)).pack.status.value).toBe("complete");
  });
});

describe("scripts without a guard, and chores", () => {
  const net = "#- net.py\ndef learn(step):\n    return step\n";
  const long = `def work():\n${"    print(1)\n".repeat(40)}if __name__ == "__main__":\n    work()\n`;

  test("a file that nothing imports is an entry if its top level does work", async () => {
    const fixture = `${net}#- fit.py\nfrom net import learn\nfor step in range(9):\n    learn(step)\n`;
    expect(await entriesOf(fixture)).toEqual(["*top-level fit.py fit.py::<module>"]);
    expect(only("top-level", await entriesOf(`${fixture}#- other.py\nimport fit`))).toEqual([]);
  });

  test.each([
    "#- values.py\nimport os\nHOME = os.getenv('HOME')",
    "#- boot.py\nimport logging, sys\nsys.path.insert(0, 'x')\nlogging.basicConfig()",
    "#- gunicorn.conf.py\nprint('starting')",
    "#- pkg/__init__.py\n#- pkg/plugin.py\nfrom net import learn\nlearn(1)",
  ])("%s is none", async (file) => {
    expect(only("top-level", await entriesOf(net + file))).toEqual([]);
  });

  test.each(["scripts/tidy.py", "release.py", "data/words/prepare.py"])(
    "%s is primary only when it is all there is",
    async (path) => {
      const primary = async (fixture: string) => (await entriesOf(fixture)).filter((entry) => entry.startsWith("*"));
      const chore = `#- ${path}\n${long}`;
      expect(await primary(`${chore}${net}#- fit.py\nimport net\nnet.learn(1)`)).toEqual([
        "*top-level fit.py fit.py::<module>",
      ]);
      expect(await primary(chore)).toEqual([`*main-guard ${path} ${path}::<main>`]);
    },
  );

  test("a program may live among the scripts", async () => {
    const entries = await entriesOf(`#- scripts/train.py\n${long}${net}#- fit.py\nimport net\nnet.learn(1)`);
    expect(entries).toContain("*main-guard scripts/train.py scripts/train.py::<main>");
  });
});

describe("plug-ins and workers", () => {
  const plugIn = "#- chime/__init__.py\n#- chime/plugin.py\ndef ring(): ...\ndef pytest_sessionfinish():\n    ring()\n";

  test.each([
    '#- pyproject.toml\n[project.entry-points.pytest11]\nchime = "chime.plugin"',
    '#- pyproject.toml\n[tool.poetry.plugins.pytest11]\nchime = "chime.plugin"',
    "#- setup.cfg\n[options.entry_points]\npytest11 =\n    chime = chime.plugin",
    '#- setup.py\nfrom setuptools import setup\nsetup(entry_points={"pytest11": ["chime = chime.plugin"]})',
  ])("%s", async (manifest) => {
    expect((await packOf(plugIn + manifest)).prefix).toMatch(
      /`chime \(pytest11\)`, plug-in: `chime\/plugin.py::pytest_sessionfinish/,
    );
  });

  test("a group of the project's own is no way in", async () => {
    const manifest = '#- pyproject.toml\n[project.entry-points."chime.bells"]\nloud = "chime.plugin:ring"';
    expect(only("plug-in", await entriesOf(plugIn + manifest))).toEqual([]);
  });

  test("a queue with tasks has a worker, and one without has none", async () => {
    const queue = '#- jobs.py\nfrom celery import Celery\napp = Celery("jobs")\n';
    expect(await entriesOf(`${queue}@app.task\ndef sift():\n    print(1)`)).toEqual([
      "*worker celery jobs.py::<module>",
    ]);
    expect(only("worker", await entriesOf(queue))).toEqual([]);
  });
});

test("a Celery application that is made from a web application is not served", async () => {
  const jobs =
    "from celery import Celery\nfrom web import app\ndef make(app):\n    return Celery(app.name)\ncelery_app = make(app)\n";
  const entries = await entriesOf(`#- web.py\nfrom flask import Flask\napp = Flask(__name__)\n#- jobs.py\n${jobs}`);
  expect(entries.filter((entry) => entry.includes("wsgi"))).toEqual([expect.stringContaining("web:app")]);
});
