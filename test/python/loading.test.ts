import { expect, test } from "vitest";
import { PAST_PROJECT_LIMIT } from "../../src/contract/diagnostic.js";
import { effectiveSettings, namedIn, type SettingsLayer } from "../../src/contract/settings.js";
import { reportOf } from "../../src/operations/certify/report.js";
import { compile } from "../../src/pack/compile/compile.js";
import { sourceFaults } from "../../src/pack/verify/verify.js";
import { loadSources } from "../../src/python/load.js";
import { workTree } from "../../src/workspace/tree.js";
import { knowledgeFrom } from "../analysis/fixture.js";
import { tree } from "../workspace/tree.js";

const SIZE = 100;
const SOURCES = {
  "aaa_test.py": "def test(): ...",
  "aside.py": "def idle(): ...",
  "deep/er/job.py": "def run(): ...\nif __name__ == '__main__': run()",
  "zed/__init__.py": "",
  "zed/cli.py": "from zed.store import save\ndef main(): save()",
  "zed/store.py": "def save(): ...",
};

/** Builds with room for so many of the files, which are all of one size. */
async function buildWithin(room: number, flags: SettingsLayer = {}) {
  const root = tree({
    "pyproject.toml": '[project.scripts]\nzed = "zed.cli:main"\n',
    ...Object.fromEntries(Object.entries(SOURCES).map(([path, text]) => [path, `${text}\n`.padEnd(SIZE, "\n")])),
  });
  const settings = effectiveSettings({}, flags);
  const sources = await loadSources(workTree(root), {
    named: namedIn(settings),
    limits: { characters: room * SIZE, rows: Infinity },
  });
  const inputs = {
    knowledge: knowledgeFrom(sources, settings),
    settings,
    flags,
    facts: [],
    timedOut: () => false,
  };
  const report = reportOf(compile(inputs), inputs.knowledge);
  expect(report.sealed && sourceFaults(report.sealed.pack.core, inputs)).toEqual([]);
  return { ...report, read: sources.files.map(({ path }) => path), skipped: sources.skipped };
}

test("past the limit, scripts and their imports come first, the rest is named, and the pack is not complete", async () => {
  const { read, skipped, status, warnings } = await buildWithin(3);
  expect(read).toEqual(["zed/__init__.py", "zed/cli.py", "zed/store.py"]);
  expect(skipped).toEqual(
    ["aaa_test.py", "aside.py", "deep/er/job.py"].map((path) => ({ path, reason: PAST_PROJECT_LIMIT })),
  );
  expect(warnings.map(({ code }) => code)).toEqual(["project-limit"]);
  expect(status).toMatchObject({
    value: "partial",
    reasons: [{ message: expect.stringContaining("entries may be missing") }],
  });
});

test("tests are left out first, which changes nothing in the pack", async () => {
  const [most, all] = [await buildWithin(5), await buildWithin(6)];
  expect([most.skipped.map(({ path }) => path), all.skipped]).toEqual([["aaa_test.py"], []]);
  expect(most.sealed).toEqual(all.sealed);
  expect(all.status.value).toBe("complete");
});

test.each(["deep/er/job.py", "deep/er/job.py::run", "deep.er.job:run"])("the entry %s is read first", async (entry) => {
  const { read, status } = await buildWithin(1, { entries: [entry] });
  expect([read, status.value]).toEqual([["deep/er/job.py"], "complete"]);
});

test("an entry whose imports were left out is not complete", async () => {
  const { read, status } = await buildWithin(2, { entries: ["zed"] });
  expect([read, status.value]).toEqual([["zed/__init__.py", "zed/cli.py"], "partial"]);
});

test("statements and expressions count towards the limit", async () => {
  const root = tree({ "a.py": "f(1)\n", "b.py": "f(1)\n".repeat(100) });
  const { skipped } = await loadSources(workTree(root), { limits: { characters: Infinity, rows: 100 } });
  expect(skipped).toEqual([{ path: "b.py", reason: PAST_PROJECT_LIMIT }]);
});
