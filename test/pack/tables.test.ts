import { expect, test } from "vitest";
import { contentDigest } from "../../src/contract/digest.js";
import { idOf, TABLE_NAMES } from "../../src/contract/rows.js";
import { differences } from "../../src/pack/compare/differences.js";
import { serialise } from "../../src/pack/seal/seal.js";
import { sampleCore, samplePack } from "../contract/sample-core.js";

test.each(TABLE_NAMES)("a row of %s is compared, sealed and written on a line of its own", (table) => {
  const less = sampleCore();
  const row = less[table].pop();
  if (!row) throw new Error(`the sample core needs a row of ${table}`);
  expect(differences(sampleCore(), less)).toEqual([{ table, id: idOf(table, row), sealed: row, current: null }]);
  expect(contentDigest(less)).not.toBe(contentDigest(sampleCore()));
  const lines = serialise(samplePack()).split("\n");
  expect(JSON.parse(lines[lines.indexOf(`"${table}": [`) + sampleCore()[table].length] ?? "")).toEqual(row);
});
