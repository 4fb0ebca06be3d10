import { expect } from "vitest";
import { Analysis } from "../../src/analysis/analysis.js";
import { Knowledge } from "../../src/analysis/knowledge.js";
import { Roles } from "../../src/analysis/roles/roles.js";
import { effectiveSettings, type Settings, type SettingsLayer } from "../../src/contract/settings.js";
import { compile } from "../../src/pack/compile/compile.js";
import { rendererOf } from "../../src/pack/render/render.js";
import { phraseOf } from "../../src/pack/render/v1/phrases.js";
import { sourceFaults } from "../../src/pack/verify/verify.js";
import { IDIOMS } from "../../src/python/idioms/index.js";
import { loadSources, type Sources } from "../../src/python/load.js";
import { PythonProject } from "../../src/python/project.js";
import { filesIn } from "../python/fixture.js";

const EXPECTATION = / {2}# ((?:entry|assembly|wiring|dispatch|persistence|resource|config|failure): .*)$/;
const GENERAL_RULES = IDIOMS.map(({ id }) => id);

/** From a fixture, whose files may be manifests, or from texts by path. */
export function sourcesOf(fixture: string | Record<string, string>) {
  const files = new Map(Object.entries(typeof fixture === "string" ? filesIn(fixture) : fixture));
  return loadSources({
    list: ({ wanted }) => ({ paths: [...files.keys()].filter(wanted), skipped: [] }),
    inside: () => [],
    bytes: (path) => ({ bytes: Buffer.from(files.get(path) ?? "") }),
    text: (path) => files.get(path) ?? null,
  });
}

export function knowledgeFrom(sources: Sources, settings: Settings) {
  return new Knowledge(new PythonProject(sources, settings), settings, rendererOf(2));
}

export async function knowledgeOf(fixture: string, configured: SettingsLayer = {}) {
  return knowledgeFrom(await sourcesOf(fixture), effectiveSettings(configured, {}));
}

/** Compiles in memory, and fails unless a pack is sealed and verifies. */
export async function packOf(fixture: string, configured: SettingsLayer = {}) {
  const settings = effectiveSettings(configured, {});
  const inputs = { settings, flags: {}, facts: [], timedOut: () => false };
  const { sealed, diagnostics } = compile({ ...inputs, knowledge: await knowledgeOf(fixture, configured) });
  if (!sealed) throw new Error(`no pack: ${diagnostics.map(({ message }) => message).join("; ")}`);
  expect(sourceFaults(sealed.pack.core, { ...inputs, knowledge: await knowledgeOf(fixture, configured) })).toEqual([]);
  return sealed;
}

/**
 * Fails unless the fixture's pack verifies, and the comment on each line lists exactly the roles that are proved there:
 *
 *     db = sqlite3.connect(path)  # resource: connects to the database path
 *
 * Items are `role: says` without backticks, with `; ` between them. The general rules, which match nearly any code,
 * count only with `general`. The roles of entry points are left out, and so is the `dispatch` that every route has.
 */
export async function check(fixture: string, { general = false } = {}) {
  const sources = await sourcesOf(fixture);
  const settings = effectiveSettings({}, {});
  const roles = new Roles(new Analysis(new PythonProject(sources, settings), settings).graph, []);
  const [actual, expected] = [[] as string[], [] as string[]];
  for (const file of sources.files) {
    expect(file.facts.errors, `syntax errors in ${file.path}`).toEqual([]);
    const all = file.definitions
      .flatMap((unit) => roles.of(unit))
      .map((each) => ({ ...each, says: phraseOf(each.effect) }));
    const found = all
      .filter(({ rule }) => general || !GENERAL_RULES.includes(rule))
      .filter(
        ({ role, says }) => role !== "dispatch" || !all.some((each) => each.role === "entry" && each.says === says),
      )
      .map(({ role, says, statements: [first = -1] }) => ({
        line: file.lineAt(file.facts.statements[first]?.start ?? 0),
        item: `${role}: ${says.replaceAll("`", "")}`,
      }));
    file.text.split("\n").forEach((text, index) => {
      const render = (items: string[]) =>
        `${file.path}: ${text.replace(EXPECTATION, "")}  # ${[...new Set(items)].sort().join("; ")}`;
      expected.push(render(EXPECTATION.exec(text)?.[1]?.split("; ") ?? []));
      actual.push(render(found.filter(({ line }) => line === index + 1).map(({ item }) => item)));
    });
  }
  expect(actual.join("\n")).toBe(expected.join("\n"));
  await packOf(fixture);
}
