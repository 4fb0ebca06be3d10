import { readdirSync, readFileSync } from "node:fs";
import { posix } from "node:path";
import { expect, test } from "vitest";

const SOURCE = new URL("../src/", import.meta.url);
/** Each imports only from those before it. */
const LAYERS = [
  "contract",
  "workspace",
  "python",
  "knowledge",
  "search",
  "pack",
  "providers",
  "operations",
  "report",
  "mcp",
  "cli",
];
const LANGUAGE_NEUTRAL = ["contract", "search", "pack"];

const imports = readdirSync(SOURCE, { recursive: true, encoding: "utf8" })
  .filter((path) => path.endsWith(".ts"))
  .flatMap((path) =>
    Array.from(
      readFileSync(new URL(path, SOURCE), "utf8").matchAll(/(?:from |import\()"([^"]+)"/g),
      ([, target = ""]) => ({
        path,
        from: path.split("/")[0] ?? "",
        to: target.startsWith(".") ? (posix.join(posix.dirname(path), target).split("/")[0] ?? "") : target,
      }),
    ),
  );

test("every folder of the source is a layer, and imports run one way", () => {
  expect(LAYERS).toEqual(expect.arrayContaining([...new Set(imports.map(({ from }) => from))]));
  expect(imports.filter(({ from, to }) => LAYERS.indexOf(to) > LAYERS.indexOf(from))).toEqual([]);
});

test("the contract, the search and the pack know nothing of Python or of the workspace", () => {
  expect(
    imports.filter(
      ({ from, to }) => LANGUAGE_NEUTRAL.includes(from) && /^(python|knowledge|workspace|tree-sitter)/.test(to),
    ),
  ).toEqual([]);
});

test("syntax nodes stay inside the front end", () => {
  expect(new Set(imports.filter(({ to }) => to.startsWith("tree-sitter")).map(({ from }) => from))).toEqual(
    new Set(["python"]),
  );
});
