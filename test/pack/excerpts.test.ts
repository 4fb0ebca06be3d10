import { expect, test } from "vitest";
import { effectiveSettings } from "../../src/contract/settings.js";
import { gapsIn } from "../../src/pack/assemble/gaps.js";
import { guardsOver, shownLines } from "../../src/pack/assemble/selection.js";
import { excerptLines } from "../../src/pack/render/v2/blocks.js";
import { elide } from "../../src/python/text/elide.js";
import { knowledgeFrom, sourcesOf } from "../analysis/fixture.js";

/** The excerpt of a unit when only the lines that hold these texts are asked for. */
async function excerpt(source: string, unit: string, ...wanted: string[]) {
  const body = knowledgeFrom(await sourcesOf(source), effectiveSettings({}, {})).body(`main.py::${unit}`);
  const asked = body.lines.filter(({ text }) => wanted.some((part) => text.includes(part)));
  const shown = shownLines(body, new Set(asked.map(({ id }) => id)));
  const gaps = gapsIn(body, shown);
  const sources = shown.map((line) => {
    return {
      ...line,
      ...gaps.get(line),
      conditions: guardsOver(line).map(({ id }) => id),
      opens: line.opens?.id ?? null,
    };
  });
  return excerptLines(sources).map(({ depth, text }) => "  ".repeat(depth) + text);
}

test("a write is shown with the check that protects it", async () => {
  const source = `
    import os
    def drop(user, item):
        log(user)
        if item.owner != user:
            log("refused")
            raise PermissionError(item)
        os.remove(item.path)
        return True
  `;
  expect(await excerpt(source, "drop", "os.remove")).toEqual([
    "…",
    "if item.owner != user:",
    "  …",
    "  raise PermissionError(item)",
    "os.remove(item.path)",
    "…",
  ]);
});

test("a clause keeps its exit, and the next line is never taken for its body", async () => {
  const source = `
    def send(a):
        if a.quiet:
            return
        if a.loud:
            shout(a)
        deliver(a)
  `;
  expect(await excerpt(source, "send", "a.quiet", "a.loud", "deliver")).toEqual([
    "if a.quiet:",
    "  return",
    "if a.loud: …",
    "deliver(a)",
  ]);
});

test("what is left out before an `else` is marked inside the clause above", async () => {
  const source = "def f(a):\n    if a:\n        one()\n        two()\n    else:\n        three()\n";
  expect(await excerpt(source, "f", "one", "three")).toEqual(["if a:", "  one()", "  …", "else:", "  three()"]);
});

test("a decorator is shown over what it decorates", async () => {
  const source = "@app.get('/')\ndef home():\n    return 1\napp.run()\n";
  expect(await excerpt(source, "<module>", "app.")).toEqual(["@app.get('/')", "def home(): …", "app.run()", "…"]);
});

test.each([
  ["send(first_argument, second_argument, third_argument)", 42, [], "send(first_argument, second_argument, …)"],
  ["send(first_argument, second_argument, third_argument)", 30, [], "send(first_argument, …)"],
  ["send(first_argument, second_argument, save(x))", 34, ["save("], "send(first_argument, …, save(x))"],
  ['log("one, two, three, four", level)', 12, [], "log(…)"],
  [
    "if first_condition and second_condition and third_condition:",
    40,
    [],
    "if first_condition and second_condition …:",
  ],
])("%s is shortened to %i characters by whole parts", (line, most, keep, short) => {
  expect(elide(line, most, keep)).toBe(short);
});

test.each([
  ["nested", "if item:\n        if item.owner != user:\n            raise Refused()"],
  ["in an else", "if item.owner == user:\n        log(user)\n    else:\n        raise Refused()"],
  ["an assertion", "assert item.owner == user"],
  ["the first of many", `if item.owner != user:\n        return${"\n    if item.busy:\n        return".repeat(4)}`],
])("a write keeps a check of its caller that is %s", async (_, check) => {
  const source = `import os\ndef drop(user, item):\n    ${check}\n    os.remove(item.path)\n`;
  expect((await excerpt(source, "drop", "os.remove")).join("\n")).toContain("item.owner");
});

test("what follows a refusal is not shown without it, though no rule knows it to write", async () => {
  const source = "def put(a):\n    if a:\n        if not a.mine:\n            return 403\n    service.update(a)\n";
  expect(await excerpt(source, "put", "service")).toContain("    return 403");
});

test("decorators are shown together, or marked as left out", async () => {
  const source = "@app.route('/')\n@login_required\ndef home():\n    show()\n";
  expect(await excerpt(source, "home", "app.route", "show")).toEqual(["@app.route('/')", "@login_required", "show()"]);
  expect(await excerpt(source, "home", "show")).toEqual(["…", "show()"]);
});

test("a description goes before a dependency does", () => {
  expect(elide('@get("/", summary="Lists all that there is", dependencies=[Depends(admin)])', 50, [])).toBe(
    '@get("/", …, dependencies=[Depends(admin)])',
  );
});
