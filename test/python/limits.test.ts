import { expect, test } from "vitest";
import { extractFacts } from "../../src/python/facts/extract.js";
import { link, parse } from "./fixture.js";

const lines = (count: number, line: (index: number) => string) =>
  `${Array.from({ length: count }, (_, index) => line(index)).join("\n")}\n`;
const nested = (depth: number) =>
  `def f(): ...\n${lines(depth, (level) => `${" ".repeat(level)}if x:`)}${" ".repeat(depth)}f()\n`;

/** The target of the file's last call, or why it has none. */
function lastVerdict(text: string, ...others: ReturnType<typeof parse>[]) {
  const file = parse(text);
  const verdict = link([file, ...others])
    .sitesOfFile(file)
    .at(-1)?.verdict;
  return verdict?.is === "function" ? verdict.target.definition.scope.qualifiedName : verdict?.is;
}

test("the indentation that Python allows is read, and far more is refused by name", () => {
  expect(lastVerdict(nested(99))).toBe("f");
  expect(extractFacts(nested(600))).toEqual({ reason: "it has more than 350 levels of indentation" });
});

test.each([
  ["strings", (indent: string) => `${indent}if x:\n${indent} """\na"""`],
  ["brackets", (indent: string) => `${indent}if (\nx):`],
  ["form feeds", (indent: string) => `\f${indent}if x:`],
  ["backslashes", (indent: string) => `${indent}if \\\nx:`],
])("deep indentation is not hidden by %s", (_, block) => {
  const text = lines(600, (level) => block(" ".repeat(level)));
  expect(extractFacts(text)).toEqual({ reason: "it has more than 350 levels of indentation" });
});

test("a file of errors is refused by name, and leaves nothing behind for the next", () => {
  expect(extractFacts(`def lost(): ...\n${"x = = $ ?\n".repeat(5000)}`)).toEqual({
    reason: "it has too many syntax errors",
  });
  expect(parse("def kept(): ...").definitions.map(({ scope }) => scope.name)).toEqual(["<module>", "kept"]);
});

test("a file of brackets that never close is refused by name", () => {
  expect(extractFacts("(".repeat(60_000))).toEqual({ reason: "it has too many syntax errors" });
});

test("one error does not use up a long file's allowance", () => {
  expect(lastVerdict(`def f(): ...\nx = = $\n${lines(5000, () => "y = [a.b, 1]")}f()`)).toBe("f");
});

test("a function with thousands of parameters is refused by name", () => {
  const text = `def f(${lines(2001, (n) => `a${n},`)}): ...`;
  expect(extractFacts(text)).toEqual({ reason: "it has a function with more than 2000 parameters" });
});

test.each([
  ["parentheses", `x = ${"(".repeat(100_000)}1${")".repeat(100_000)}`],
  ["lists", `x = ${"[".repeat(5000)}${"]".repeat(5000)}`],
  ["attributes", `x${".a".repeat(20_000)}()`],
  ["negations", `x = ${"not ".repeat(20_000)}y`],
  ["targets", `${"(".repeat(5000)}a${",)".repeat(5000)} = x`],
])("deep %s are refused by name", (_, text) => {
  expect(extractFacts(text)).toEqual({ reason: "it nests expressions more than 700 deep" });
});

test.each([
  ["a sum of 20,000 terms", `x = ${"1 + ".repeat(20_000)}f()`],
  ["a sum with mixed signs", `x = ${"1 + 1 - ".repeat(10_000)}f()`],
  ["200 parentheses", `${"(".repeat(200)}f${")".repeat(200)}()`],
  ["a chain of 300 methods", `class A:\n    def m(self): return self\nA()${".m()".repeat(300)}\nf()`],
  ["20,000 comment lines", `${lines(20_000, () => "# note")}f()`],
  ["100,000 lines of a backslash alone", `${"\\\n".repeat(100_000)}f()`],
  ["100,000 of them inside a statement", `x = 1 + \\\n${"  \\\n".repeat(100_000)}f()`],
  ["100,000 of them between blank lines", `${"\\\n\f\\\n\n".repeat(50_000)}f()`],
  ["a string of 20,000 comment lines", `x = """\n${lines(20_000, () => "# note")}"""\nf()`],
  ["3,000 elif clauses", `if x: pass\n${lines(3000, (n) => `elif x == ${n}: y = ${n}`)}f(y)`],
  ["5,000 aliases", `a0 = f\n${lines(5000, (n) => `a${n + 1} = a${n}`)}a5000()`],
  ["5,000 nested tuples", `a0 = f\n${lines(5000, (n) => `a${n + 1}, = (a${n},)`)}a5000()`],
  [
    "3,000 functions that forward",
    `def g0(*a): return a[0]\n${lines(3000, (n) => `def g${n + 1}(*a): return g${n}(*a)`)}g3000(f)()`,
  ],
  ["a recursion that grows its arguments", "def g(*a): g(1, *a)\ng(f)\nf()"],
  ["a partial of itself", "from functools import partial\np = f\nwhile x: p = partial(p, 1)\np()"],
  ["10,000 generations of classes", `class C0: ...\n${lines(10_000, (n) => `class C${n + 1}(C${n}): ...`)}f()`],
  [
    "4,000 dicts that each copy the last",
    `a0 = {}\n${lines(4000, (n) => `a${n + 1} = {**a${n}, "k${n}": f}`)}a4000["k9"]\nf()`,
  ],
  [
    "2,000 decorators that decorate each other",
    `def d0(g): return g\n${lines(2000, (n) => `@d${n}\ndef d${n + 1}(g): return g`)}d2000(1)\nf()`,
  ],
  ["200,000 unfinished names of characters", `y = "${"\\N{".repeat(200_000)}"\nprint ""\nf()`],
  ["an annotation of 5,000 brackets", `def g(a: "${"[".repeat(5000)}"): a()\nf()`],
  ["an alias that holds itself", `while x: U = ${"U | ".repeat(30)}U\ndef g(a: U): a()\nf()`],
  ["a version flag that tests itself", `while x: P = ${"P and ".repeat(40)}P\nif P: g = 1\nelse: g = 2\ng()\nf()`],
  ["a name spelled from itself", `s = "ab"\nwhile x: s = ${"s + ".repeat(400)}s\ngetattr(x, s)()\nf()`],
])("%s still gives the call", (_, text) => {
  expect(lastVerdict(`def f(): ...\n${text}\n`)).toBe("f");
});

test("a chain of 2,000 re-exports ends", () => {
  for (const imported of ["f", "*"]) {
    const modules = Array.from({ length: 2000 }, (_, n) =>
      parse(n === 0 ? "def f(): ..." : `from m${n - 1} import ${imported}`, `m${n}.py`),
    );
    expect(lastVerdict("from m1999 import f\nf()", ...modules)).toMatch(/^(f|unknown)$/);
    expect(lastVerdict("from m50 import f\nf()", ...modules)).toBe("f");
  }
});

test("bindings past the limit are not forgotten", () => {
  const rebound = (count: number, first: string) =>
    `def f(): ...\ndef g(): ...\nh = ${first}\n${lines(count, () => "if x: h = f")}h()`;
  expect(lastVerdict(rebound(10, "f"))).toBe("f");
  expect(lastVerdict(rebound(200, "g"))).toBe("unknown");
});

test("a crowd of subclasses agrees on their base, unless a stranger hides among them", () => {
  const classes = `class Base:\n    def m(self): ...\nclass Duck:\n    def m(self): ...\n${lines(200, (n) => `class C${n}(Base):\n    def m(self): ...`)}`;
  const crowd = (last: string) => `${classes}for x in [${lines(200, (n) => `C${n}(),`)}${last}]: x.m()`;
  expect(lastVerdict(crowd(""))).toBe("Base.m");
  expect(lastVerdict(crowd("Duck()"))).toBe("unknown");
});
