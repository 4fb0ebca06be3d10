import fc from "fast-check";
import { expect, test } from "vitest";
import { factsOf } from "../../src/python/facts/extract.js";
import { parseQuickly } from "../../src/python/syntax/quick/parse.js";
import { parseTolerantly } from "../../src/python/syntax/tolerant.js";
import { check, parse } from "./fixture.js";

const SOUND = [
  "",
  "# only a comment",
  "import a.b as c, d\nfrom . import (e, f as g,)\nfrom ...h.i import *\nfrom __future__ import annotations",
  "x = y = 1_0.5e-3j; z: int = 0xff; w: List[int]\nx += .5;\n",
  "a, (b, *c), [d.e, f[0]] = (g) = h, *i",
  "x = a if b else c or not d and e < f <= g is not h not in i",
  "x = -a ** -b * c // d % e @ f + g - h << i | j",
  "f(a, *b, c=d, **e)(g for g in h if i for j, k in l)[m:n, ::o, ...].p",
  "x = [], (), {}, [a], (b,), {c}, {d: e, **f}, [*g, h], [i for i in j], {k for k in l}, {m: n for m in o}",
  "f(lambda: 0, lambda a, b=c(), *d, e, **g: a, lambda *, h: h, lambda i, /: i)",
  "x = 'a' \"b\" '''c\n'd''' + rb'\\'' + u'e\\\nf'",
  "x = f'{a!r:>{b}} {{c}} {d[\"e\"]=} {g():.2f} \\N{DASH}' F\"\"\"{\nh}\"\"\" + rf'\\d{i}' + f'{f'{j}'}' + f''",
  "@a.b(c)\n# why\n@d\nasync def f(e, /, g: G = h(), *i: I, j, **k) -> R:\n  async with l as m, n: await o()\n  async for p in q: yield p",
  "def f():\n\tglobal a, b\n\tdef g():\n\t\tnonlocal c\n\t\tx = yield\n\t\tyield from (yield d, e)\n\treturn",
  "class A:\n    \tdef f(self):\n            g()\n        \t  \n  \tdef h(self):\n\t   \ti()",
  "class A(B, metaclass=M):\n  'text'\n  ...\n\n     # deeper\nclass C: pass\nclass D(): x = 1; y = 2",
  "if (a := b()):\n  pass\nelif c:\n  if d: e()\nelse:\n  del f, g[0]\nwhile h: break\nelse: assert i, j",
  "for a, b in c, d:\n  continue\nelse:\n  raise E from f",
  "try:\n  a()\nexcept (B, C) as d:\n  raise\nexcept:\n  pass\nelse:\n  e()\nfinally:\n  f()\ntry: g()\nexcept* H: pass",
  "with (a as b, c as (d, e),):\n  pass\nwith (f).g() as h.i:\n  pass\nwith (j, k):\n  pass",
  "x = a + \\\n  b(c,  # type: C\n\n    d)\nmatch = type(print)\ndef f(a):\n  # type: (A) -> B\n  return 'é😀'",
];

/** What tree-sitter's grammar misreads, unless the text is repaired or the tree regrouped. */
const MISREAD = {
  "an annotation that begins with a subscript": [
    "x: A[b] | C | None = d",
    "def f(x:\n  A[b] | C[d] | E.F) -> type[G] | None | H: pass",
    "x: A[b:c]\ny: A[::2].b() = c",
    "x = (a  # else:\n  or [b])",
    "if a: return [b]\nelse: del [c]",
  ],
  "`as` after an expression that ends in another": [
    "with A() if b else C() as x, d or e as y, not f as z, lambda: g as w: pass",
    "try: pass\nexcept A if b else C as e: e.f()",
  ],
  "brackets around the items of `with`": ["with (a if b\n  else c): pass", "with (a,): pass\nwith ((b)) as c: pass"],
  "brackets around a target": ["(a.f(b, c)[d]) = e", "((a, b)) = c\n((d,)) = e", "(a) += b\n(c.d) += e"],
  "an attribute of a constant": ["None.__class__, True.real"],
  "a shift of `print`": ["print >> a, b()"],
  precedence: ["a ^ b & c\na & b ^ c", "await a ** b", "(a := b if c else d)"],
  "a starred item": [
    "a = *[b], *(c), *{d}, *'e', *f'{g}', * \\\n  (h)",
    "*[a, b], c = d\nfor e, *(f, *[g]) in h: pass",
    "[* f(a)]",
  ],
};

test.each(Object.entries(MISREAD))("both parsers read %s alike", (_, texts) => {
  for (const text of texts) expectSameFacts(text);
});

test.each(SOUND)("both parsers give the same facts for %j", expectSameFacts);

function expectSameFacts(text: string) {
  const quick = parseQuickly(text);
  expect(quick && factsOf(text, quick), text).toEqual(factsOf(text, parseTolerantly(text)));
}

test.each([
  "match a:\n  case 1: pass",
  "type A = B",
  "def f[T](): pass",
  "print 'a'",
  "é = 1",
  "if a:\npass",
  "if a:\n    b\n  c",
  "f(a",
  "a)",
  "'a",
  "f'{a'",
  "f'a}'",
  "f() = 1",
  "a \\\n",
  `${"(".repeat(200)}a${")".repeat(200)}`,
  `${"-".repeat(50_000)}a`,
  `${"a = ".repeat(50_000)}a`,
  `${"a ** ".repeat(50_000)}a`,
])("the quick parser leaves %#, which is broken or rare, to the other", (text) => {
  expect(parseQuickly(text)).toBeNull();
});

test("the quick parser hides no syntax error that the tolerant one reports", () => {
  const inserted = fc.constantFrom("", ..."()[]{}:,.=*'\"@\\;", " if ", " for ", " not ", " as ", " in ", "lambda ");
  let accepted = 0;
  fc.assert(
    fc.property(fc.constantFrom(...SOUND), fc.nat(), fc.nat(2), inserted, (sound, place, cut, piece) => {
      const at = place % (sound.length + 1);
      const text = `${sound.slice(0, at)}${piece}${sound.slice(at + cut)}\n`;
      if (!parseQuickly(text)) return;
      accepted++;
      expect(parseTolerantly(text).errors, text).toEqual([]);
    }),
    { seed: 1, numRuns: 4000 },
  );
  expect(accepted).toBeGreaterThan(400);
});

test.each(["", "match 1:\n        case _: pass"])(
  "operators bind as in Python, in a file that ends with %j",
  (ending) => {
    check(`
    class A:
        def __enter__(self): pass
        def m(self): pass
    class Outer:
        class B(A): pass
    def f(items: list[A] | Outer.B, ready):
        items.m()  # inferred: A.m
        with A() if ready else A() as x:  # resolved: A(); resolved: A(); inferred: A.__enter__
            pass
    ${ending}
  `);
  },
);

test.each([
  ["a or \\\n  b", { is: "either", isOr: true }],
  ["a + \\\n  b", { is: "operation", operator: "+" }],
  ["(a is  # why\n  not b)", { is: "operation", operator: "is not" }],
  ["(a +#\n  b)", { is: "operation", operator: "+" }],
])("the layout of %j is no part of its operator", (text, expr) => {
  expect(parse(text).facts.expressions.at(-1)).toMatchObject(expr);
});

test("an augmented assignment binds a name in brackets", () => {
  expect(parse("(a) += b").facts.bindings.map(({ name }) => name)).toEqual(["a"]);
});

test("a tab goes to the next multiple of eight", () => {
  check("class A:\n    \tdef f(self): pass\n        def g(self):\n            self.f()  # resolved: A.f\n");
});

test.each([
  ["def f():\n    a()\n  b()\n", 3],
  ["def f():\nb()\n", 1],
  ["a()\n  b()\n", 2],
  ["if a:\n    b()\n  else:\n    c()\n", 3],
  ["class A:\n    def f():\n        # nothing\n    def g(): pass\n", 2],
])("bad indentation is an error: %j", (text, line) => {
  expect(text.slice(0, parseTolerantly(text).errors[0] ?? 0).split("\n").length).toBe(line);
  expect(parseTolerantly(text).errors).not.toEqual([]);
});
