/** One unit for the terminal. */

import { pathOf } from "../../contract/ids.js";
import { visible } from "../../contract/masking.js";
import type { Branch, ShownUnit } from "../../operations/inspect/shown-unit.js";
import { outColours as colours, firstFew } from "./terminal.js";

const MOST_NEIGHBOURS = 25;
const MOST_CANDIDATES = 5;

export function unitText(shown: ShownUnit): string {
  const { unit, source, selection, roles, callers, callees, unknowns, tests, facts } = shown;
  const section = (title: string, lines: string[]): string[] =>
    lines.length > 0 ? ["", colours.bold(title), ...lines] : [];
  const numbered = (line: number, text: string): string => `${colours.dim(`${String(line).padStart(5)} |`)} ${text}`;
  const sourceLines = source.map((text, index) => numbered(unit.startLine + index, text));
  const factLines = facts.map(({ text, author }) => `  ${visible(text)} ${colours.dim(`(${author})`)}`);
  const roleLines = roles.flatMap(({ role, says, level, rule, proof }) => [
    `  ${colours.cyan(role)}: ${visible(says)} ${colours.dim(`(${level}, ${rule})`)}`,
    ...proof.map(({ line, text }) => numbered(line, visible(text))),
  ]);
  const unknownLines = unknowns.flatMap(({ call, line, reason, candidates }) => [
    numbered(line, `${visible(call)} ${colours.yellow(reason)}`),
    ...firstFew(candidates, MOST_CANDIDATES, (count) => `and ${count} more`).map((id) => `          ? ${visible(id)}`),
  ]);
  return [
    `${colours.bold(visible(unit.id))} ${colours.dim(`${unit.kind}, lines ${unit.startLine}-${unit.endLine}`)}`,
    visible(selection),
    ...section("Source", sourceLines),
    ...section("Facts", factLines),
    ...section("Roles", roleLines),
    ...section("Callers", branchLines(callers)),
    ...section("Callees", branchLines(callees)),
    ...section("Unknown calls", unknownLines),
    ...section("Tests", branchLines(tests.map((each) => ({ ...each, next: [] })))),
  ].join("\n");
}

function branchLines(branches: readonly Branch[], indent = "  "): string[] {
  const lines = branches
    .slice(0, MOST_NEIGHBOURS)
    .flatMap(({ unit, kind, level, writtenIn, line, next }) => [
      `${indent}${visible(unit)} ${colours.dim(`(${level} ${kind} at ${visible(pathOf(writtenIn))}:${line})`)}`,
      ...branchLines(next, `${indent}  `),
    ]);
  return branches.length > MOST_NEIGHBOURS
    ? [...lines, `${indent}… and ${branches.length - MOST_NEIGHBOURS} more; --json lists them all`]
    : lines;
}
