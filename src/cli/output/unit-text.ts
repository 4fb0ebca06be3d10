/** One unit for the terminal. */
import { pathOf } from "../../contract/ids.js";
import { visible } from "../../contract/masking.js";
import type { Branch, ShownUnit } from "../../operations/inspect/shown-unit.js";
import { outColours as colours } from "./terminal.js";

const MOST_NEIGHBOURS = 25;
const MOST_CANDIDATES = 5;

export function unitText({
  unit,
  source,
  selection,
  roles,
  callers,
  callees,
  unknowns,
  tests,
  facts,
}: ShownUnit): string {
  const section = (title: string, lines: string[]): string[] =>
    lines.length > 0 ? ["", colours.bold(title), ...lines] : [];
  const numbered = (line: number, text: string): string => `${colours.dim(`${String(line).padStart(5)} |`)} ${text}`;
  const leads = (ids: string[]): string[] => [
    ...ids.slice(0, MOST_CANDIDATES),
    ...(ids.length > MOST_CANDIDATES ? [`and ${ids.length - MOST_CANDIDATES} more`] : []),
  ];
  return [
    `${colours.bold(visible(unit.id))} ${colours.dim(`${unit.kind}, lines ${unit.startLine}-${unit.endLine}`)}`,
    visible(selection),
    ...section(
      "Source",
      source.map((text, index) => numbered(unit.startLine + index, text)),
    ),
    ...section(
      "Facts",
      facts.map(({ text, author }) => `  ${visible(text)} ${colours.dim(`(${author})`)}`),
    ),
    ...section(
      "Roles",
      roles.flatMap(({ role, says, level, rule, proof }) => [
        `  ${colours.cyan(role)}: ${visible(says)} ${colours.dim(`(${level}, ${rule})`)}`,
        ...proof.map(({ line, text }) => numbered(line, visible(text))),
      ]),
    ),
    ...section("Callers", branchLines(callers, "  ")),
    ...section("Callees", branchLines(callees, "  ")),
    ...section(
      "Unknown calls",
      unknowns.flatMap(({ call, line, reason, candidates }) => [
        numbered(line, `${visible(call)} ${colours.yellow(reason)}`),
        ...leads(candidates).map((id) => `          ? ${visible(id)}`),
      ]),
    ),
    ...section(
      "Tests",
      branchLines(
        tests.map((each) => ({ ...each, next: [] })),
        "  ",
      ),
    ),
  ].join("\n");
}

function branchLines(branches: readonly Branch[], indent: string): string[] {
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
