import { expect, test } from "vitest";
import { inventoryIn } from "./inventory-rows.js";

/** `NAME!` is required, and `NAME=value` has that default. */
async function settings(fixture: string) {
  const rows = (await inventoryIn(fixture)).settings;
  return rows.map((row) => row.name + (row.required ? "!" : row.default === null ? "" : `=${row.default}`)).join(" ");
}

test.each([
  ['os.environ["A"], os.getenv("B"), os.environ.get("C", "c"), os.getenv(key="D", default=4)', "A! B C=c D=4"],
  ['os.environ.pop("A"), os.environ.pop("B", None), os.environ.setdefault("C", "c")', "A! B C=c"],
  ['print("A" in os.environ, "B" not in os.environ, "C" in sys.argv)', "A B"],
  ['os.environ["A"] = "1"\ndel os.environ["B"]', ""],
  ['os.environ["A"] = "1"\nprint(os.environ["A"])', "A"],
  ['def app(environ):\n    return environ["PATH_INFO"], environ.get("QUERY_STRING")', ""],
  ['from os import environ as e\nprint(e["A"])\nif "B" in e:\n    print(e["B"])', "A! B"],
  [
    'class C:\n    def __init__(self, e=os.environ):\n        self.e = e\n    def f(self):\n        return self.e.get("A")',
    "A",
  ],
  ['copy = os.environ.copy()\ncopy.get("A")', "A"],
  ['os.getenv("A") or "a"\nos.getenv("B", BASE / "b")', 'A=a B=BASE / "b"'],
  ['P = "APP_"\nfor n in ("a", "b"):\n    os.getenv(f"{P}{n.upper()}")', "APP_A APP_B"],
  ['os.getenv("APP_" + input())\nos.getenv(input())', "APP_…"],
  ['x = os.environ["A"] if "A" in os.environ else 1', "A"],
  ['if os.getenv("A"):\n    os.environ["A"], os.environ["B"]', "A B"],
  ['os.environ["A"]\nos.getenv("A")', "A!"],
  ['try:\n    os.environ["A"]\nexcept KeyError:\n    pass', "A"],
  ['try:\n    os.environ["A"]\nexcept ValueError:\n    os.environ["B"]', "A! B"],
  ['try:\n    os.environ["A"]\nexcept KeyError:\n    raise SystemExit("no A")', "A!"],
  ['with contextlib.suppress(KeyError):\n    os.environ["A"]', "A"],
  ['def need(n):\n    return os.environ[n]\nneed("A")\nif "B" in os.environ:\n    need("B")', "A! B"],
  [
    'def get(n, default="x"):\n    return os.getenv("APP_" + n, default)\ndef number(n, d):\n    return int(get(n, d))\nget("A")\nnumber("B", 2)',
    "APP_A=x APP_B=2",
  ],
  [
    'def get(n, default=None):\n    if n not in os.environ:\n        return default\n    return os.environ[n]\nget("A", default=3)\nget("B")',
    "A=3 B",
  ],
  [
    'def get(n, d=None):\n    if d is None:\n        return os.environ[n]\n    return os.environ.get(n, d)\nget("A", "a")',
    "A=a",
  ],
  ['def get(n, default):\n    return os.getenv(n + "_FILE") or os.getenv(n)\nget("A", "a")', "A=a A_FILE"],
  ['def get(n):\n    return os.getenv(n)\nget("A")\nfrom .local import *', "A"],
  ['def again(n):\n    os.getenv(n)\n    again(n + "X")\nagain("AB")', "AB"],
])("the environment in %j", async (source, expected) => {
  expect(await settings(`\nimport contextlib, os, sys\n${source}`)).toBe(expected);
});

test.each([
  ['os.getenv("SECRET_KEY", "hunter2")', "SECRET_KEY=<masked>"],
  ['os.getenv("DB_PASSWORD", 123456)', "DB_PASSWORD=<masked>"],
  ['os.getenv("APP_DBPASS", "app"), os.getenv("BYPASS", "no")', "APP_DBPASS=<masked> BYPASS=no"],
  ['os.getenv("TWILIO_AUTH") or "hunter2"', "TWILIO_AUTH=<masked>"],
  ['def get(n, d):\n    return os.getenv(n, d)\nget("API_TOKEN", "hunter" + "2")', "API_TOKEN=<masked>"],
  ['PASSWORD = "hunter2"\nos.getenv("LOGIN", PASSWORD)', "LOGIN=<masked>"],
  ['os.getenv("DB", "postgres://me:hunter2@db/x")', "DB=postgres://me:<masked>@db/x"],
  [
    'os.getenv("MAX_TOKENS", 100), os.getenv("TOKEN_FILE", "t"), os.getenv("API_KEY", "")',
    "API_KEY= MAX_TOKENS=100 TOKEN_FILE=t",
  ],
])("no secret shows of %j", async (source, expected) => {
  expect(await settings(`\nimport os\n${source}`)).toBe(expected);
});

test.each([
  [
    'from environs import Env\nenv = Env()\nenv.read_env("x")\nenv("A"), env.int("B", 2)\nwith env.prefixed("P_"):\n    env.list("C", [])\nEnv(prefix="Q_").str("D")',
    "A! B=2 P_C=[] Q_D!",
  ],
  [
    'import environ\nenv = environ.Env(A=(bool, False), B=int)\nenv.read_env("x")\nenv("A"), env("B"), env("C", int), env.int("D", 4), env.list("E", str), env.db()',
    "A=False B! C! D=4 DATABASE_URL! E!",
  ],
  ['from decouple import config\nconfig("A", cast=int), config("B", 2), config("C", default=None)', "A! B=2 C"],
  [
    'from starlette.config import Config\nconfig = Config(".env", env_prefix="P_")\nconfig("A", int), config("B", int, 2)',
    "P_A! P_B=2",
  ],
  ['import click\n@click.option("--a", envvar="A", default=1)\n@click.option("--b")\ndef main(a, b): ...', "A=1"],
  ['def config(name): ...\nconfig("A")', ""],
])("the reader in %j", async (source, expected) => {
  expect(await settings(`\n${source}`)).toBe(expected);
});

const PYDANTIC =
  "from typing import *\nfrom pydantic import AliasChoices, BaseModel, Field\nfrom pydantic_settings import BaseSettings, SettingsConfigDict";

test.each([
  [
    "class S(BaseSettings):\n    a: int\n    b: int = 2\n    c: Optional[int]\n    d: int = Field(gt=1)\n    e: Annotated[int, Field(default=5)]\n    f: list = Field(default_factory=list)\n    g: int = Field(...)\n    _h: int = 1\n    i: ClassVar[int] = 1",
    "A! B=2 C! D! E=5 F=list() G!",
  ],
  [
    'class B(BaseSettings):\n    a: int = 1\nclass S(B):\n    model_config = SettingsConfigDict(env_prefix="p_")\n    b: int = Field(alias="bee")\n    c: int = Field(validation_alias=AliasChoices("c1", "c2"))',
    "BEE! C1 C2 P_A=1",
  ],
  ['class S(BaseSettings, case_sensitive=True):\n    low: str = "x"', "low=x"],
  ['class S(BaseSettings):\n    a: int\n    class Config:\n        env_prefix = "P_"', "P_A!"],
  [
    'class D(BaseModel):\n    host: str = "h"\nclass S(BaseSettings):\n    model_config = {"env_nested_delimiter": "__"}\n    db: D',
    "DB__HOST=h",
  ],
  ["class S(BaseSettings):\n    a: int\n    b: int\nS(a=1)", "A B!"],
  ["class S(BaseModel):\n    a: int", ""],
])("pydantic's settings in %j", async (source, expected) => {
  expect(await settings(`\n${PYDANTIC}\n${source}`)).toBe(expected);
});

test("a setting is read where a helper is given its name", async () => {
  const { settings } = await inventoryIn(`
    #- conf.py
    from os import environ as env
    def flag(name):
        return env.get(name) == "yes"
    #- main.py
    from conf import env, flag
    def main():
        return flag("HOT"), env["URL"]
  `);
  expect(settings.map(({ name, readIn }) => `${name} ${readIn}`)).toEqual(["HOT main.py::main", "URL main.py::main"]);
});
