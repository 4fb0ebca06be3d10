// Compares definitions, their lines and their calls with CPython's `ast`, in the files whose paths are on stdin.
import { spawn } from "node:child_process";
import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { extractFacts } from "../dist/python/facts/extract.js";
import { NONE } from "../dist/python/facts/model.js";
import { parseQuickly } from "../dist/python/syntax/quick/parse.js";
import { decodeSource } from "../dist/python/text/decode.js";
import { LineIndex } from "../dist/python/text/lines.js";

/** In the words of describe.py. Both cut a name at its last `__`, since kpack mangles private names. */
function describe(text, { scopes, statements, expressions, calls }) {
  const lines = new LineIndex(text);
  const isDefinition = ({ kind }) => kind !== "module" && kind !== "main";
  const label = (scope) => (isDefinition(scope) ? `${scope.name}:${lines.lineAt(scope.start)}` : "");
  const nameOf = ({ callee }) => (expressions[callee].name ?? "").replace(/^.*__/, "");
  return [
    ...scopes
      .filter(isDefinition)
      .map((scope) => `definition ${label(scope)}-${lines.lineAt(scope.end - 1)} in ${label(scopes[scope.parent])}`),
    ...calls
      .filter(({ decorates }) => decorates === NONE)
      .map((call) => `call of ${nameOf(call)} in ${label(scopes[statements[call.statement].scope])}`),
  ];
}

function differences(ours, theirs) {
  const surplus = new Map();
  for (const item of ours) surplus.set(item, (surplus.get(item) ?? 0) + 1);
  for (const item of theirs) surplus.set(item, (surplus.get(item) ?? 0) - 1);
  return [...surplus].flatMap(([item, count]) => (count === 0 ? [] : [`${count > 0 ? "extra" : "missing"} ${item}`]));
}

const python = spawn("python3", [fileURLToPath(new URL("ast/describe.py", import.meta.url))], {
  stdio: ["inherit", "pipe", "inherit"],
});
const totals = { files: 0, leftToTreeSitter: 0, definitionsAndCalls: 0, filesThatDiffer: 0 };
for await (const line of createInterface({ input: python.stdout })) {
  const [path, theirs] = JSON.parse(line);
  const { text, reason } = decodeSource(readFileSync(path));
  const extracted = reason ? { reason } : extractFacts(text);
  const found = extracted.reason ? [extracted.reason] : differences(describe(text, extracted.facts), theirs);
  if (found.length > 0) console.log(`${path}: ${found.slice(0, 4).join("; ")}`);
  totals.files++;
  totals.leftToTreeSitter += Number(!reason && parseQuickly(text) === null);
  totals.definitionsAndCalls += theirs.length;
  totals.filesThatDiffer += Number(found.length > 0);
}
console.log(totals);
