/** A unit as text, in pages that each fit a message. */

import type { Neighbour, UnknownCall } from "../analysis/graph/neighbours.js";
import { groupBy } from "../contract/collections.js";
import { CannotRun } from "../contract/diagnostic.js";
import { visible } from "../contract/masking.js";
import { shorten } from "../contract/text.js";
import { asLines, countThatFits, lineBytes, type Room } from "../operations/answers/answer.js";
import type { UnitView } from "../operations/inspect/unit.js";
import { CODE_INDENT, code, section, shortIds } from "../pack/render/common/markdown.js";
import { renderFact } from "../pack/render/v1/render.js";

/** Longer lines are continued, so that a page of the least budget holds any one piece. */
const LONGEST_PIECE = 200;
const PIECE = new RegExp(`[^]{1,${LONGEST_PIECE}}`, "gu");
const MOST_CANDIDATES = 5;
/** Page numbers are measured at this width. */
const WIDEST_PAGE = 999_999;

/** Where pages break depends on `room`, so a caller must pass the same one for each page. */
export function unitPage(view: UnitView, page: number, room: Room): string {
  const { id, kind, startLine, endLine } = view.unit;
  const title = `# ${code(shorten(id, LONGEST_PIECE))}: ${kind}, lines ${startLine}-${endLine}`;
  const frame = (at: number, all: number, lines: readonly string[]): string =>
    asLines([title, ...(all > 1 ? [`Page ${at} of ${all}; pass \`page\` for another.`] : []), ...lines]);
  const free = room.limit - lineBytes(frame(WIDEST_PAGE, WIDEST_PAGE, []), room);
  const lines = linesOf(view).flatMap(pieces);
  const pages: string[][] = [];
  for (let at = 0; at < lines.length; ) {
    // No line takes less than a byte.
    const count = Math.max(1, countThatFits(lines.slice(at, at + free), free));
    pages.push(lines.slice(at, at + count));
    at += count;
  }
  const chosen = pages[page - 1];
  if (chosen) return frame(page, pages.length, chosen);
  throw new CannotRun({
    code: "no-such-page",
    message: `there is no page ${page} of ${id}; the last is ${pages.length}`,
  });
}

function linesOf({ unit, area, source, roles, callers, callees, unknowns, tests, facts }: UnitView): string[] {
  const width = String(unit.endLine).length;
  const numbered = source.map((line, at) => `${CODE_INDENT}${String(unit.startLine + at).padStart(width)} ${line}`);
  const isFollowed = area === "product";
  return [
    ...(isFollowed ? [] : ["Calls are not followed in tests, examples and vendored code."]),
    ...section("Source", numbered),
    ...section("Notes (stated, not proved)", facts.flatMap(renderFact)),
    ...section("Roles", [...new Set(roles.map(({ role, says }) => `- ${role}: ${visible(says)}`))]),
    ...section("Callers", neighbours(callers), isFollowed ? "None is proved." : undefined),
    ...section("Callees", neighbours(callees), isFollowed ? "None in the project is proved." : undefined),
    ...section("Not known", unknowns.map(unknownCall)),
    ...section("Tests", neighbours(tests)),
  ];
}

function neighbours(all: readonly Neighbour[]): string[] {
  const groups = groupBy(all, ({ unit, kind, level }) => `${code(unit)}: ${kind}, ${level}`);
  return [...groups].map(([label, same]) => `- ${label}, at ${[...new Set(same.map(({ line }) => line))].join(" ")}`);
}

function unknownCall({ call, line, reason, candidates }: UnknownCall): string {
  const more = candidates.length > MOST_CANDIDATES ? ` and ${candidates.length - MOST_CANDIDATES} more` : "";
  const shown = code(shortIds(candidates.slice(0, MOST_CANDIDATES)).join(", "));
  return `- ${code(call)} at ${line}: ${reason}${candidates.length > 0 ? `. Candidates: ${shown}${more}` : ""}`;
}

/** A continuation is indented, so that it cannot pass for a heading. */
function pieces(line: string): string[] {
  if (line.length <= LONGEST_PIECE) return [line];
  return (line.match(PIECE) ?? []).map((piece, at) => (at === 0 ? piece : `${CODE_INDENT}↪ ${piece}`));
}
