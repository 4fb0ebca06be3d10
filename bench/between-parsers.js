// Compares all the facts that the quick parser and tree-sitter give, in the files whose paths are on stdin.
import { readFileSync } from "node:fs";
import { setImmediate } from "node:timers/promises";
import { factsOf } from "../dist/python/facts/extract.js";
import { PastLimit } from "../dist/python/syntax/node.js";
import { parseQuickly } from "../dist/python/syntax/quick/parse.js";
import { parseTolerantly } from "../dist/python/syntax/tolerant.js";
import { decodeSource } from "../dist/python/text/decode.js";
import { LineIndex } from "../dist/python/text/lines.js";

function factsOrLimit(text, parse) {
  try {
    return factsOf(text, parse(text));
  } catch (error) {
    if (error instanceof PastLimit) return { limit: [error.message] };
    throw error;
  }
}

/** One extra row shifts every later index, so only the first row that differs says anything. */
function firstDifference(text, quick, tolerant) {
  for (const table of new Set(["limit", "errors", "statements", "expressions", ...Object.keys(quick)])) {
    const [ours, theirs] = [quick, tolerant].map((facts) => (facts[table] ?? []).map((row) => JSON.stringify(row)));
    const index = (ours.length > theirs.length ? ours : theirs).findIndex((_, at) => ours[at] !== theirs[at]);
    if (index < 0) continue;
    const offset = table === "errors" ? tolerant.errors[index] : offsetNear(quick[table] ?? [], index, quick);
    return `${new LineIndex(text).lineAt(offset)}: ${table}: quick ${ours[index]}, tree-sitter ${theirs[index]}`;
  }
  return null;
}

/** Not every row has a place, so the nearest earlier one stands in. */
function offsetNear(rows, index, { statements }) {
  const placed = rows.findLast((row, at) => at <= index && (row.start ?? row.statement) !== undefined);
  return placed?.start ?? statements?.[placed?.statement]?.start ?? 0;
}

const totals = { compared: 0, leftToTreeSitter: 0, undecodable: 0, filesThatDiffer: 0 };
for (const path of readFileSync(0, "utf8").split("\n").filter(Boolean)) {
  const { text, reason } = decodeSource(readFileSync(path));
  const syntax = reason ? null : parseQuickly(text);
  totals[syntax ? "compared" : reason ? "undecodable" : "leftToTreeSitter"]++;
  if (!syntax) continue;
  const quick = factsOrLimit(text, () => syntax);
  const tolerant = factsOrLimit(text, parseTolerantly);
  if (JSON.stringify(quick) !== JSON.stringify(tolerant)) {
    totals.filesThatDiffer++;
    console.log(`${path}:${firstDifference(text, quick, tolerant)}`);
  }
  // Native trees are freed only between turns of the event loop.
  await setImmediate();
}
console.log(totals);
process.exitCode = Number(totals.filesThatDiffer > 0);
