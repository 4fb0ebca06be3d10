import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ByteCache } from "../../src/workspace/cache.js";
import { empty, repository, setEnv, tree, write } from "./tree.js";

function store(root: string, entries: Record<string, string>): void {
  const cache = ByteCache.open(root, "parse", "1");
  for (const [key, value] of Object.entries(entries)) cache.setJson(key, value);
  cache.save();
}

function lookUp(root: string, key: string, version = "1"): string | undefined {
  return ByteCache.open(root, "parse", version).getJson(key);
}

function fileOf(root: string): string {
  return join(root, ".git/kpack", ...readdirSync(join(root, ".git/kpack")));
}

test("each root of a repository has its own cache, in the git directory", () => {
  const top = repository(empty("api/a.py"));
  store(top, { a: "top\nline" });
  store(join(top, "api"), { a: "api" });
  expect([lookUp(top, "a"), lookUp(join(top, "api"), "a")]).toEqual(["top\nline", "api"]);
  expect(readdirSync(join(top, ".git/kpack"))).toHaveLength(2);
});

test("outside git it is in the user's cache folder", () => {
  const [root, home] = [tree(), tree()];
  setEnv("XDG_CACHE_HOME", home);
  store(root, { a: "one" });
  expect([lookUp(root, "a"), lookUp(tree(), "a")]).toEqual(["one", undefined]);
  expect([readdirSync(root), readdirSync(home)]).toEqual([[], ["kpack"]]);
});

test("committed files that look like a git directory are not taken for one", () => {
  const top = repository({ "app/HEAD": "ref: refs/heads/main\n", ...empty("app/objects/keep", "app/refs/keep") });
  store(join(top, "app"), { a: "one" });
  expect(readdirSync(join(top, "app")).sort()).toEqual(["HEAD", "objects", "refs"]);
  expect(readdirSync(join(top, ".git/kpack"))).toHaveLength(1);
});

test("unused entries are dropped, and an unchanged cache is not rewritten", () => {
  const root = repository();
  const useOnlyA = () => {
    const cache = ByteCache.open(root, "parse", "1");
    cache.get("a");
    cache.save();
    return statSync(fileOf(root)).ino;
  };
  store(root, { a: "one", b: "two" });
  expect(useOnlyA()).toBe(useOnlyA());
  expect([lookUp(root, "a"), lookUp(root, "b")]).toEqual(["one", undefined]);
});

test("another version's cache, or a damaged one, is discarded", () => {
  const root = repository();
  store(root, { a: "one" });
  expect(lookUp(root, "a", "2")).toBeUndefined();
  const text = readFileSync(fileOf(root), "utf8");
  for (const damaged of [text.replace("one", "two"), text.slice(0, -3), ""]) {
    writeFileSync(fileOf(root), damaged);
    expect(lookUp(root, "a")).toBeUndefined();
  }
});

test("a cache that cannot be written is no error", () => {
  const root = repository();
  write(root, empty(".git/kpack"));
  store(root, { a: "one" });
  expect(lookUp(root, "a")).toBeUndefined();
});
