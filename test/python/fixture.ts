import { expect } from "vitest";
import type { Unit } from "../../src/model/units.js";
import { extractFacts } from "../../src/python/facts/extract.js";
import { summaryOf } from "../../src/python/facts/summary.js";
import { Program } from "../../src/python/graph/program.js";
import { LIBRARIES } from "../../src/python/libraries/index.js";
import { layoutOf } from "../../src/python/link/layout.js";
import { SourceFile } from "../../src/python/link/source-file.js";

const numbering = { next: 0 };
const EXPECTATION = / {2}# ((?:resolved|inferred|callback|release|unknown|foreign): .*)$/;

export function dedent(text: string) {
  const lines = text.replace(/^\n/, "").trimEnd().split("\n");
  const margin = /^ */.exec(lines[0] ?? "")?.[0].length;
  return `${lines.map((line) => line.slice(margin)).join("\n")}\n`;
}

export function parse(text: string, path = "main.py") {
  const extracted = extractFacts(text);
  if ("reason" in extracted) throw new Error(`${path} was skipped: ${extracted.reason}`);
  return new SourceFile(
    path,
    text,
    {
      ...summaryOf(extracted.facts),
      decode: () => ({ scopes: extracted.facts.scopes, finish: () => extracted.facts }),
    },
    numbering,
  );
}

/** Each `#- path` line starts a file. Text before the first is main.py. */
export function filesIn(fixture: string): Record<string, string> {
  const text = dedent(fixture);
  const parts = (text.startsWith("#- ") ? text : `#- main.py\n${text}`).split(/^#- /m).slice(1);
  return Object.fromEntries(
    parts.map((part) => [part.slice(0, part.indexOf("\n")), part.slice(part.indexOf("\n") + 1)]),
  );
}

export function filesOf(fixture: string) {
  return Object.entries(filesIn(fixture)).map(([path, text]) => parse(text, path));
}

export function link(files: SourceFile[], { roots = [] as string[], skipped = [] as string[] } = {}) {
  const program = new Program(
    files,
    skipped.map((path) => ({ path, reason: "unreadable" })),
    { ...layoutOf([], files), roots: roots.map((folder) => ({ folder, name: "" })) },
    LIBRARIES.flatMap(({ values }) => values ?? []),
  );
  program.link(files);
  return program;
}

/**
 * Links the fixture, and fails unless the comment on each line lists exactly what is found there, `;` between items:
 *
 *     resolved: f              a proven call and its level; `A()` constructs; `A.m | B.m` lists overrides
 *     callback: f              likewise `release`
 *     unknown: reason [f, g]   with its candidates, which end in `?` when they only share a name
 *     foreign: os.getcwd       only compared on lines that mention it
 *
 * A unit of another file is written `path::name`.
 */
export function check(fixture: string, options?: Parameters<typeof link>[1]) {
  const files = filesOf(fixture);
  const program = link(files, options);
  const [actual, expected] = [[] as string[], [] as string[]];
  for (const file of files) {
    expect(file.facts.errors, `syntax errors in ${file.path}`).toEqual([]);
    const findings = findingsIn(program, file);
    file.text.split("\n").forEach((line, index) => {
      const wanted = EXPECTATION.exec(line)?.[1]?.split("; ") ?? [];
      const showsForeign = wanted.some((item) => item.startsWith("foreign"));
      const found = findings.filter(
        ([at, item]) => file.lineAt(at) === index + 1 && (showsForeign || !item.startsWith("foreign")),
      );
      const render = (items: string[]) =>
        `${file.path}: ${line.replace(EXPECTATION, "")}  # ${items.sort().join("; ")}`;
      expected.push(render(wanted));
      actual.push(render(found.map(([, item]) => item)));
    });
  }
  expect(actual.join("\n")).toBe(expected.join("\n"));
}

function findingsIn(program: Program, file: SourceFile) {
  const name = (unit: Unit) => (unit.file === file ? unit.qualifiedName : unit.id);
  const findings: [at: number, item: string][] = [];
  for (const { kind, level, to, overrides, at, home } of program.links.all) {
    if (home.file !== file || kind === "inherit") continue;
    const targets = [to, ...overrides].map((unit) => name(unit) + (kind === "construct" ? "()" : ""));
    findings.push([at, `${kind === "call" || kind === "construct" ? level : kind}: ${targets.join(" | ")}`]);
  }
  const sites = file.definitions.flatMap((unit) => [...program.sitesOf(unit), ...program.implicitSitesOf(unit)]);
  for (const { at, verdict } of sites) {
    if (verdict.is === "foreign") findings.push([at, `foreign: ${verdict.names.join(" | ")}`]);
    if (verdict.is !== "unknown") continue;
    const candidates = verdict.candidates.map((unit) => name(unit) + (verdict.traced ? "" : "?")).join(", ");
    findings.push([at, `unknown: ${verdict.reason}${candidates && ` [${candidates}]`}`]);
  }
  return findings;
}
