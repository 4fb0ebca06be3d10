// Times kpack, and codegraph and repomix if they are installed, against a bare parse of the same files.
import { execFileSync } from "node:child_process";
import { appendFileSync, existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { availableParallelism, cpus, loadavg, tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { measure, measureServer } from "./speed/measure.js";

const USAGE = `usage: npm run bench -- REPOSITORY [--runs N] [--cold] [--tools FOLDER]...

REPOSITORY  a git repository of Python; its last commit is cloned, and it is not changed
--runs      rounds, of which the median is shown (default: 3)
--cold      only the floor and the cold builds, for a very large repository
--tools     a folder to put first on the PATH of codegraph and repomix, which need Node 22`;

const node = (script) => [process.execPath, fileURLToPath(new URL(script, import.meta.url))];
const KPACK = node("../bin/kpack.js");
const OFFLINE = {
  CODEGRAPH_NO_DOWNLOAD: "1",
  CODEGRAPH_NO_DAEMON: "1",
  DO_NOT_TRACK: "1",
  CODEGRAPH_TELEMETRY: "0",
  CODEGRAPH_NO_UPDATE_CHECK: "1",
  NO_UPDATE_NOTIFIER: "1",
};
const TASKS = [
  "Where are the settings read at start-up?",
  "A connection stays open after an error while saving",
  "The command line ignores an unknown option",
  "Parsing a date with a time zone gives the wrong value",
];

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    runs: { type: "string", default: "3" },
    cold: { type: "boolean" },
    tools: { type: "string", multiple: true, default: [] },
  },
});
if (positionals.length !== 1 || !(Number(values.runs) >= 1)) {
  console.error(USAGE);
  process.exit(2);
}
// npm runs scripts from the package's folder.
const fromCaller = (path) => resolve(process.env.INIT_CWD ?? ".", path);
const toolPath = [...values.tools.map(fromCaller), ...process.env.PATH.split(delimiter)];
const isInstalled = (tool) => toolPath.some((folder) => existsSync(join(folder, tool)));

const rows = new Map();
function note(name, target, result) {
  if (!rows.has(name)) rows.set(name, { target, results: [] });
  rows.get(name).results.push(result);
}

/** Adds a function that makes a call to the file of a sealed block: a change of meaning, and not of layout alone. */
function edit(root, round) {
  const [{ unit }] = JSON.parse(readFileSync(join(root, ".kpack/pack.json"), "utf8")).core.blocks;
  appendFileSync(join(root, unit.split("::")[0]), `\n\ndef added_${round}(value):\n    return repr(value)\n`);
}

async function runRound(scratch, round) {
  const root = join(scratch, `round-${round}`);
  execFileSync("git", ["clone", "-q", fromCaller(positionals[0]), root]);
  const kpack = (...args) => measure([...KPACK, ...args], root);
  const other = (name, ...command) => {
    const env = { ...OFFLINE, PATH: toolPath.join(delimiter), HOME: scratch };
    if (isInstalled(command[0])) note(name, null, measure(command, root, env));
  };

  const floor = measure(node("speed/floor.js"), root);
  note("floor", null, { ...floor, wall: Number(floor.stdout) });
  note("kpack build, cold", values.cold ? 1.5 : 2.5, kpack("build", "--fresh", "--no-cache"));
  other("codegraph, cold", "codegraph", "init");
  other("repomix", "repomix", "--quiet", "--include", "**/*.py", "--output", join(scratch, "repomix.xml"));
  if (values.cold) return;

  kpack("verify");
  note("kpack verify, nothing changed", 0.3, kpack("verify"));
  other("codegraph, nothing changed", "codegraph", "sync");
  note("kpack task, first on this source", null, kpack("task", TASKS[0]));
  for (const task of TASKS.slice(1)) note("kpack task, warm cache", 1, kpack("task", task));
  for (const result of await measureServer([...KPACK, "serve"], root, TASKS))
    note("kpack task, warm server", 0.1, result);
  edit(root, round);
  note("kpack recertify, one edit", 0.8, kpack("recertify"));
  other("codegraph, one edit", "codegraph", "sync");
}

function printTable() {
  const median = (results, key) => results.map((each) => each[key]).sort((a, b) => a - b)[results.length >> 1];
  const cell = (value, digits) => (Number.isFinite(value) ? value.toFixed(digits) : "-");
  const line = (name, cells) => console.log(name.padEnd(34) + cells.map((text) => text.padStart(9)).join(""));
  const floor = median(rows.get("floor").results, "wall");
  console.log(
    `${availableParallelism()} x ${cpus()[0]?.model}, Node ${process.version}, load ${cell(loadavg()[1], 1)}`,
  );
  line(`median of ${values.runs}`, ["wall s", "x floor", "target", "CPU s", "peak MB"]);
  for (const [name, { target, results }] of rows) {
    const [wall, cpu, megabytes] = ["wall", "cpu", "megabytes"].map((key) => median(results, key));
    line(name, [cell(wall, 2), cell(wall / floor, 2), cell(target, 1), cell(cpu, 2), cell(megabytes, 0)]);
  }
  for (const tool of ["codegraph", "repomix"]) if (!isInstalled(tool)) console.log(`${tool} is not installed`);
}

const scratch = mkdtempSync(join(tmpdir(), "kpack-bench-"));
try {
  for (let round = 0; round < Number(values.runs); round++) await runRound(scratch, round);
  printTable();
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
