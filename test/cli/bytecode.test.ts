import { execFileSync } from "node:child_process";
import { cpSync, readdirSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { VERSION } from "../../src/contract/version.js";
import { tree } from "../workspace/tree.js";

const own = (path: string) => fileURLToPath(new URL(`../../${path}`, import.meta.url));
const node = (...args: string[]) => execFileSync(process.execPath, args, { encoding: "utf8" }).trim();

function isRejected(folder: string): string {
  const script = "((b) => b.compileBundle(b.storedBytecode()).cachedDataRejected)(require(process.argv[1]))";
  return node("-p", script, join(folder, "bin/bytecode.js"));
}

test("bytecode is used where it fits, and kpack runs without it", () => {
  const copy = tree({});
  for (const path of ["package.json", "bin", "dist/bundle"]) cpSync(own(path), join(copy, path), { recursive: true });
  const version = () => node(join(copy, "bin/kpack.js"), "--version");
  expect([isRejected(copy), version()]).toEqual(["undefined", VERSION]);

  node(join(copy, "bin/bytecode.js"));
  expect([isRejected(copy), version()]).toEqual(["false", VERSION]);

  for (const name of readdirSync(join(copy, "dist/bytecode"))) truncateSync(join(copy, "dist/bytecode", name), 1000);
  expect([isRejected(copy), version()]).toEqual(["true", VERSION]);
});
