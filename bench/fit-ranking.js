// Fits the ranking's weights to the programs in bench/labelled, and prints src/analysis/ranking/weights.ts.
// usage: node bench/fit-ranking.js CORPORA_FOLDER
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Analysis } from "../dist/analysis/analysis.js";
import { effectiveSettings } from "../dist/contract/settings.js";
import { loadSources } from "../dist/python/load.js";
import { PythonProject } from "../dist/python/project.js";
import { workTree } from "../dist/workspace/tree.js";
import { crossValidate, fit } from "./softmax.js";

const ANCHORS = new URL("labelled/anchors/", import.meta.url);
const [corpora] = process.argv.slice(2);
if (!corpora) throw new Error("name the folder in which the programs of bench/labelled/corpora.json are laid out");

async function measure(file) {
  const settings = effectiveSettings({}, {});
  const sources = await loadSources(workTree(join(corpora, file.replace(/\.json$/, ""))));
  const { candidates, traits } = new Analysis(new PythonProject(sources, settings), settings).ranking;
  const { anchors } = JSON.parse(readFileSync(new URL(file, ANCHORS), "utf8"));
  const rowsOf = ({ any_of }) =>
    candidates.flatMap(({ id }, index) => (any_of.includes(id.replace(/#\d+/g, "")) ? [index] : []));
  return {
    rows: candidates.map((unit) => ({ ...traits.place(unit), ...traits.substance(unit) })),
    wanted: anchors.map(rowsOf),
    dispatching: anchors.filter(({ roles }) => roles.includes("dispatch")).map(rowsOf),
  };
}

function table(name, weights) {
  const lines = Object.entries(weights).map(([trait, weight]) => `  ${trait}: ${Number(weight.toFixed(2))},\n`);
  return `export const ${name}: Readonly<Record<string, number>> = {\n${lines.join("")}};`;
}

const programs = [];
for (const file of readdirSync(ANCHORS).sort()) programs.push(await measure(file));
console.error(`anchors among the best 28 of a program that was left out of the fit: ${crossValidate(programs, 28)}%`);
console.log(`/** The logarithm of a score is the sum of a unit's traits times these. bench/fit-ranking.js writes this file. */

/** For a place in a brief. */
${table("WEIGHTS", fit(programs))}

/** For a place on the main path. */
${table("DRIVE_WEIGHTS", fit(programs.map(({ rows, dispatching }) => ({ rows, wanted: dispatching }))))}`);
