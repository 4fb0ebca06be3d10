import { describe, expect, test } from "vitest";
import { encode, readEncoded } from "../../src/python/facts/codec.js";
import { dedent, parse } from "./fixture.js";

function outline(text: string) {
  const file = parse(text);
  return {
    units: file.definitions
      .slice(1)
      .map(({ scope }) => `${scope.qualifiedName} ${file.lineAt(scope.start)}-${file.lineAt(scope.end - 1)}`),
    calls: file.facts.calls.map(
      (call) => `${file.unitOf(call.statement).scope.name}: ${text.slice(call.start, call.calleeEnd)}`,
    ),
    errors: file.facts.errors.length,
  };
}

describe("definitions", () => {
  test("names that differ by case, underscore or condition stay apart", () => {
    const text =
      "class Lamp: ...\ndef lamp(): ...\ndef _lamp(): ...\nif nt:\n    def glow(): return 1\nelse:\n    def glow(): return 2";
    expect(outline(text).units).toEqual(["Lamp 1-1", "lamp 2-2", "_lamp 3-3", "glow 5-5", "glow#2 7-7"]);
    const { scopes, clauses } = parse(text).facts;
    expect(scopes.slice(4).map(({ clause }) => clauses[clause]?.kind)).toEqual(["if", "else"]);
  });

  test("a range runs from the first decorator to the last statement, and a header's calls belong outside", () => {
    const text = dedent(`
      class A(base()):
          @first
          @second
          async def m(self, x=default()):
              def inner():
                  lambda: deep()
                  # trailing

          # trailing too
    `);
    expect(outline(text)).toEqual({
      units: ["A 1-6", "A.m 2-6", "A.m.inner 5-6"],
      calls: ["<module>: base", "A: first", "A: second", "A: default", "inner: deep"],
      errors: 0,
    });
  });

  test("identifiers compare in NFKC", () => {
    expect(outline("def ﬁx(): ...").units).toEqual(["fix 1-1"]);
  });

  test("facts survive JSON, as the cache needs", () => {
    const { facts } = parse("from a import *\nif x:\n    def f(a: 'B' = 1, *c): return [lambda: f(d) for d in c]\nf()");
    expect(JSON.parse(JSON.stringify(facts))).toEqual(facts);
  });

  test("broken code yields what can be read, and the place of the error", () => {
    const file = parse("def good(): a()\nx = = 1\ndef after(): b()\n");
    expect(file.definitions.map(({ scope }) => scope.name)).toEqual(["<module>", "good", "after"]);
    expect(file.facts.errors.map((at) => file.lineAt(at))).toEqual([2]);
  });
});

describe.each([
  ["the quick parser", ""],
  ["tree-sitter", "\nmatch m:\n  case 1: pass"],
])("what rules ask of the facts, from %s", (_, ending) => {
  function stored(text: string) {
    const { facts } = parse(text + ending);
    const encoded = readEncoded(encode({ facts }));
    expect("decode" in encoded && encoded.decode().finish()).toEqual(facts);
    return facts;
  }

  test("an item knows its statement, and whether it is deleted", () => {
    const { expressions } = stored("a[0]\na[1] = 0\na[2] += 1\ndel a[3], (a[4][5], b)");
    const items = expressions.filter((expr) => expr.is === "item");
    expect(items.map(({ statement, isDeleted }) => `${statement} ${isDeleted ? "deleted" : "read"}`)).toEqual([
      "0 read",
      "2 read",
      "3 deleted",
      "3 read",
      "3 deleted",
    ]);
  });

  test("a call is in a lambda only in its body", () => {
    const text = "f(lambda x=a(): [b(), [c() for y in x]], d())";
    const inLambda = stored(text).calls.filter((call) => call.inLambda);
    expect(inLambda.map(({ start }) => text[start])).toEqual(["b", "c"]);
  });

  test("a scope knows that it is async, and its header's keywords", () => {
    const { scopes, expressions } = stored("class A(B, table=True):\n  @d\n  async def f(): ...\n  def asynced(): ...");
    expect(scopes.map(({ isAsync }) => isAsync)).toEqual([false, false, true, false]);
    expect(scopes[1]?.keywords.map(([name, value]) => [name, expressions[value]])).toEqual([
      ["table", { is: "constant", text: "True" }],
    ]);
  });
});

describe("main guards", () => {
  const hasGuard = (text: string) => parse(text).facts.scopes.some(({ kind }) => kind === "main");

  test.each([
    '__name__ == "__main__"',
    "'__main__' == __name__",
    '(__name__ == "__main__")',
    '__name__ in ("__main__", "x")',
    '__name__ in ["__main__"]',
    '__name__ in {"__main__"}',
    'ready and __name__ == "__main__"',
  ])("%s is one", (guard) => expect(hasGuard(`if ${guard}: go()`)).toBe(true));

  test.each([
    'if __name__ != "__main__": go()',
    'if __name__ is "__main__": go()',
    'if __name__ == "__main__" or x: go()',
    'if __name__ in "__main__": go()',
    'if __name__ not in ["__main__"]: go()',
    'if not __name__ == "__main__": go()',
    'def f():\n    if __name__ == "__main__": go()',
    'class A:\n    if __name__ == "__main__": go()',
  ])("%j is not", (text) => expect(hasGuard(text)).toBe(false));

  test("its else belongs to the module", () => {
    expect(outline('if __name__ == "__main__": a()\nelse: b()').calls).toEqual(["<main>: a", "<module>: b"]);
  });
});

describe("what the grammar misreads", () => {
  test("a dedented line in brackets", () => {
    expect(outline("class A:\n    def m(self):\n        x = (1 +\n2)\n        g()\n    def n(self): h()")).toEqual({
      units: ["A 1-6", "A.m 2-5", "A.n 6-6"],
      calls: ["m: g", "n: h"],
      errors: 0,
    });
  });

  test("a dedented comment after a decorator", () => {
    expect(outline("class A:\n    @d\n# why\n    def m(self): g()")).toEqual({
      units: ["A 1-4", "A.m 2-4"],
      calls: ["A: d", "m: g"],
      errors: 0,
    });
  });

  test("a body that starts with a lone backslash", () => {
    expect(outline("def f():\n    \\\n    g()\n    h()\n").calls).toEqual(["f: g", "f: h"]);
  });

  test("an assignment through type() is no type alias", () => {
    const { stores, bindings } = parse("type(x).a = 1").facts;
    expect([stores.map(({ name }) => name), bindings]).toEqual([["a"], []]);
    expect(parse("type X = int").facts.bindings.map(({ name }) => name)).toEqual(["X"]);
  });

  test("a format that starts with = binds nothing", () => {
    expect(parse('f"{v:=10}"').facts.bindings).toEqual([]);
  });

  test.each([
    ["type(x).a = 1", ["type"]],
    ["[*f(a)]", ["f"]],
    ["print >>f, g()", ["g"]],
    ['f"{a("x")!r:{b()}}"', ["a", "b"]],
    ['t"{a()}"', ["a"]],
    ["match = match(x)", ["match"]],
    ["try: a()\nexcept A, B: b()", ["a", "b"]],
    ["def f[T = int](x=a()): ...", ["a"]],
    ["x: A[1:2, ::3] = a()", ["a"]],
    ["def f():\n    return *[1], *(g())", ["g"]],
    ["a()[b()] += c()", ["a", "b", "c"]],
    ['s = "é😀"\nf()', ["f"]],
  ])("%j keeps its calls", (text, callees) => {
    expect(outline(text).calls.map((call) => call.replace(/^\S+ /, ""))).toEqual(callees);
  });

  test("what the grammar passes without an error still gives its definitions", () => {
    expect(outline("def empty():\ndef old(): print 'x', `a()`\n")).toMatchObject({ units: ["empty 1-1", "old 2-2"] });
  });

  test("a keyword as an attribute is an error, as in Python", () => {
    expect(outline("x.await()\ndef f(): g()")).toMatchObject({ units: ["f 2-2"], errors: 1 });
  });

  test("a call in an annotation is read by both parsers", () => {
    expect(outline("x: A[int].b() = c()")).toMatchObject({ calls: ["<module>: c", "<module>: A[int].b"], errors: 0 });
    expect(outline("é: A[int].b() = c()")).toMatchObject({ calls: ["<module>: c", "<module>: A[int].b"], errors: 0 });
  });

  test("an astral name on the edge of the parser's buffer", () => {
    for (const length of [32_762, 32_763, 32_764, 32_765, 32_766])
      expect(outline(`"${"x".repeat(length)}"\n𠀀𠀀()`).errors).toBe(0);
  });
});

test.each([
  ["a missing colon that spoils the whole file", "    def m(self)\n        return a\n\nclass B(A):\n    pass\n"],
  ["a bracket that takes in the next definition", "    y = [x, g(x)\ndef k():\n    return [1]\n"],
])("%s is placed on its own line", (_, broken) => {
  const file = parse(`import os\n\ndef f(a):\n    x = 1\n${broken}`);
  expect(file.lineAt(file.facts.errors[0] ?? 0)).toBe(5);
});

test.each([
  ["class Box[T = int]: pass", 0],
  ["async def f[T: (int, str) = bool, *Ts = *tuple[int, ...], **P = [int]](x=1): ...", 0],
  ['class Box[\n    T = Literal["],"],  # the = default\n    U = dict[str, int],\n](Base, metaclass=Meta): pass', 0],
  ["type Pair[T = int] = tuple[T, T]", 0],
  ["x: A[1:2, ::3]", 0],
  ["class Box[T =]: pass", 1],
])("%j has %i syntax errors", (text, errors) => {
  expect(parse(`${text}\n`).facts.errors).toHaveLength(errors);
});
