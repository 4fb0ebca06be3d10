import fc from "fast-check";
import { expect, test } from "vitest";
import { encode, readEncoded } from "../../src/python/facts/codec.js";
import { extractFacts } from "../../src/python/facts/extract.js";
import { decodeSource } from "../../src/python/text/decode.js";
import { prepareForParser, RETRIES } from "../../src/python/text/repair.js";
import { link, parse } from "./fixture.js";

const SEEDED = { seed: 1, numRuns: 400 };
const PIECES = [
  ...["def f(", "class A(", "lambda ", "if ", "else", "for x in ", "while ", "with ", " as ", "match x:", "case "],
  ...["return ", "yield ", "await ", "import ", "from . ", "global ", "isinstance(", "super()", "type(", "metaclass="],
  ...["x", "f", "A", "A()", "self", ".__x", ".f", "1", " and ", " or ", " not ", " = ", " += ", " := ", " | ", "@"],
  ...["(", ")", "[", "]", "{", "}", ",", ":", "*", "'", '"""', "f'{", "#", "\\\n", "\n", "\n  ", "):\n  ", "é😀"],
];
const sources = fc.array(fc.constantFrom(...PIECES), { maxLength: 60, size: "max" }).map((parts) => parts.join(""));

test("any bytes decode to text with LF line ends, or are refused with a reason", () => {
  const heads = fc.constantFrom("", "\xef\xbb\xbf", "# coding: latin-1\n", "# coding: cp932\r", "# coding: none\n");
  fc.assert(
    fc.property(heads, fc.uint8Array({ min: 1 }), (head, rest) => {
      const decoded = decodeSource(Buffer.concat([Buffer.from(head, "latin1"), rest]));
      if ("reason" in decoded) expect(decoded.reason).not.toBe("");
      else expect(decoded.text).not.toContain("\r");
    }),
    SEEDED,
  );
});

test("a byte order mark and the kind of line end change nothing that is read", () => {
  fc.assert(
    fc.property(sources, fc.constantFrom("", "\ufeff"), fc.constantFrom("\n", "\r\n", "\r"), (text, mark, end) => {
      expect(decodeSource(Buffer.from(mark + text.replaceAll("\n", end)))).toEqual({ text });
    }),
    SEEDED,
  );
});

test("comments, blank lines and lone backslashes between statements lose no definition or call", () => {
  const code = [
    "class A:",
    "  @d",
    "  def m(self):",
    "    x = (g(),",
    "      h())",
    "    i()",
    "  def n(self): j()",
    "k()",
  ];
  const filler = fc.array(fc.constantFrom("\n", "# c\n", "      # c\n", "\f\n", "\\\n\n", " \\\n\\\n\n"));
  const callsIn = (text: string): string[] => {
    const file = parse(text);
    return file.facts.calls.map(
      (call) => `${file.unitOf(call.statement).id} ${text.slice(call.start, call.calleeEnd)}`,
    );
  };
  fc.assert(
    fc.property(fc.array(filler, { minLength: code.length, maxLength: code.length }), (fillers) => {
      const text = code.map((line, index) => `${line}\n${fillers[index]?.join("")}`).join("");
      expect(callsIn(text)).toEqual(callsIn(code.join("\n")));
    }),
    SEEDED,
  );
});

test("no repair moves a character", () => {
  fc.assert(
    fc.property(sources, (text) => {
      for (const repair of [prepareForParser, ...RETRIES]) expect(repair(text)).toHaveLength(text.length);
    }),
    SEEDED,
  );
});

test("any text links, with a verdict for each call and every range inside the file", () => {
  fc.assert(
    fc.property(sources, (text) => {
      const file = parse(text);
      expect(link([file]).sitesOfFile(file)).toHaveLength(file.facts.calls.length);
      const ranges = [...file.facts.scopes, ...file.facts.statements];
      expect(ranges.filter(({ start, end }) => start > end || end > text.length)).toEqual([]);
    }),
    SEEDED,
  );
});

test("facts come back from their bytes as they were", () => {
  const everyRow = `from . import a as b\nfrom c import *\nimport d.e\n@g\nclass K(B, metaclass=M):
  async def m(self, x: int = 1, *r, k, **o) -> "K":
    if isinstance(self.y, K): self.y.z(*r, k=b"\\ud800", **o)
    *p, q = {1: 2, **o}[1:] or [x, *r]
    q += f"{x}😀" if x else None
    with o as w: self.v: K = w[0]
    for i in r: o[i] = lambda j: (yield j)
    try: return -x
    except E as e: raise
`;
  fc.assert(
    fc.property(sources, (text) => {
      const extracted = extractFacts(text);
      const read = readEncoded(encode(extracted));
      expect("reason" in read ? read : { facts: read.decode().finish() }).toEqual(extracted);
    }),
    { ...SEEDED, examples: [[everyRow], ["(".repeat(900) + ")".repeat(900)]] },
  );
});
