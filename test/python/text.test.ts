import { describe, expect, test } from "vitest";
import { decodeSource } from "../../src/python/text/decode.js";
import { oneLine } from "../../src/python/text/quote.js";
import { isPythonShebang } from "../../src/python/text/source-paths.js";
import { parse } from "./fixture.js";

const bytes = (text: string) => Buffer.from(text, "latin1");

function definitionsIn(source: Buffer) {
  const decoded = decodeSource(source);
  if ("reason" in decoded) throw new Error(decoded.reason);
  const file = parse(decoded.text);
  return file.definitions.slice(1).map(({ scope }) => `${scope.name}@${file.lineAt(scope.start)}`);
}

describe("decoding", () => {
  test.each([
    ["latin-1", "th\xe9", "thé"],
    ["iso-8859-1-unix", "th\xe9", "thé"],
    ["utf_8", "th\xc3\xa9", "thé"],
    ["cp1251", "\xe4\xe0", "да"],
    ["cp932", "\x95\x5c", "表"],
    ["euc_jp", "\xc9\xbd", "表"],
  ])("follows a declaration of %s", (codec, raw, name) => {
    expect(definitionsIn(bytes(`# coding: ${codec}\ndef ${raw}(): ...`))).toEqual([`${name}@2`]);
  });

  test("Latin-1 is not Windows-1252", () => {
    expect(decodeSource(bytes("# coding: latin-1\n'\x80'"))).toEqual({ text: "# coding: latin-1\n'\u0080'" });
  });

  test("a declaration on the second line counts only below a comment", () => {
    expect(definitionsIn(bytes("#!/bin/python\n# coding=latin-1\ndef th\xe9(): ..."))).toEqual(["thé@3"]);
    expect(decodeSource(bytes("x = 1\n# coding=latin-1\ndef th\xe9(): ..."))).toHaveProperty("reason");
  });

  test("a byte order mark is dropped", () => {
    expect(decodeSource(bytes("\xef\xbb\xbfdef one(): ..."))).toEqual({ text: "def one(): ..." });
  });

  test.each(["\n", "\r\n", "\r"])("%j ends a line", (end) => {
    expect(definitionsIn(bytes(["def a():", "\tpass", "\f", "def b(): ...", ""].join(end)))).toEqual(["a@1", "b@4"]);
  });

  test.each([
    ['\nx = "\xff"', "line 2 is not valid UTF-8, and no other encoding is declared"],
    ["# coding: klingon\n", "it declares the encoding klingon, which kpack cannot read"],
    ["# coding: ascii\n'\xe9'", "it is not valid ascii"],
    ["\xff\xfex\0", "it is UTF-16, which Python cannot read; save it as UTF-8"],
    ["x\0", "it holds a NUL byte, so it is not Python source"],
  ])("names what is wrong with %j", (raw, reason) => {
    expect(decodeSource(bytes(raw))).toEqual({ reason });
  });
});

test.each([
  ["#!python", true],
  ["#!/usr/libexec/platform-python -s", true],
  ["#!/usr/bin/python3.13t", true],
  ["\xEF\xBB\xBF#!/usr/bin/env python3", true],
  ["#!/usr/bin/env -S uv run --script", true],
  ["#!/usr/bin/env -S uv run bash", false],
  ["#!/opt/python/bin/bash", false],
])("%j names Python: %s", (line, isPython) => {
  expect(isPythonShebang(line)).toBe(isPython);
});

test.each([
  ['print(f"total: {\n    sum([1, 2])  # why\n} items")', 'print(f"total: { sum([1, 2]) } items")'],
  ['x = f"{d["#"]}  {", ".join(a)}"  # why', 'x = f"{d["#"]}  {", ".join(a)}"'],
  ['x = f"{n:#x} {{#}} {f"{a  +  b}":>{w}}"', 'x = f"{n:#x} {{#}} {f"{a  +  b}":>{w}}"'],
  ['x = f"{a"  # never closed', 'x = f"{a"'],
  ['if"{"  in  x: pass  # "}"', 'if"{" in x: pass'],
])("an f-string is quoted whole: %j", (source, shown) => {
  expect(oneLine(source)).toBe(shown);
});
