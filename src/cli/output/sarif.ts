import { sortedDistinct } from "../../contract/order.js";
import { VERSION } from "../../contract/version.js";
import type { Annotation } from "./annotations.js";

const SCHEMA = "https://json.schemastore.org/sarif-2.1.0.json";

interface Rule {
  summary: string;
  help: string;
}

const RECERTIFY = "Run `kpack recertify`, and commit .kpack.";

const RULES: Record<string, Rule> = {
  stale: { summary: "The pack says something that is no longer true of the source", help: RECERTIFY },
  outdated: { summary: "Today's rules disagree with a pack that an older kpack sealed", help: RECERTIFY },
  settings: { summary: "The configuration has changed since the pack was sealed", help: RECERTIFY },
  conflict: { summary: "The pack has merge-conflict markers", help: RECERTIFY },
  corrupt: { summary: "A file of the pack is missing or cannot be parsed", help: RECERTIFY },
  digest: { summary: "The pack does not match its seal", help: RECERTIFY },
  "stale-fact": {
    summary: "The code that a person's fact is about has changed",
    help: "Read the fact, then run `kpack fact confirm` or `kpack fact remove`.",
  },
  "bad-fact": { summary: "A fact file cannot be read", help: "Mend the file, or delete it." },
  require: {
    summary: "The pack is partial, and complete is required",
    help: "Run `kpack show --obligations`, which says what would close each open one.",
  },
  skipped: { summary: "A file was left out of the analysis", help: "Make it readable, or exclude it." },
};

/** A SARIF 2.1.0 log, with the fields that GitHub code scanning requires. */
export function sarifOf(annotations: readonly Annotation[]): object {
  const codes = sortedDistinct(annotations.map(({ code }) => code));
  const results = annotations.map(({ level, code, text, location: { path, line = 1, endLine = line } }) => ({
    ruleId: code,
    ruleIndex: codes.indexOf(code),
    level,
    // Square brackets would let the repository's text become a link.
    message: { text: text.replace(/\]\(/g, "\\](") },
    locations: [
      {
        physicalLocation: {
          artifactLocation: {
            uri: path.toWellFormed().split("/").map(encodeURIComponent).join("/"),
            uriBaseId: "%SRCROOT%",
          },
          region: { startLine: line, endLine },
        },
      },
    ],
  }));
  return {
    $schema: SCHEMA,
    version: "2.1.0",
    runs: [{ tool: { driver: { name: "kpack", version: VERSION, rules: codes.map(ruleOf) } }, results }],
  };
}

function ruleOf(id: string): object {
  const { summary, help } = RULES[id] ?? {
    summary: `kpack's ${id} check found a problem`,
    help: "The result's message says what to do.",
  };
  return { id, shortDescription: { text: summary }, fullDescription: { text: `${summary}.` }, help: { text: help } };
}
