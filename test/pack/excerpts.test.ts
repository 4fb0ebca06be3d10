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
  expect(await excerpt(source, "<module>", "app.")).toEqual(["@app.get('/')", "def home(): …", "app.run()"]);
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
