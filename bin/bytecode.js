// Keeps the bundle's bytecode, which saves a quarter of a run on a small project. Run as a program, it writes it.
// That happens only at a build or an install. Without it, or under another Node, the bundle is compiled as usual.
const { mkdirSync, readFileSync, renameSync, writeFileSync } = require("node:fs");
const { createRequire } = require("node:module");
const { dirname, join } = require("node:path");
const { setFlagsFromString } = require("node:v8");
const { Script } = require("node:vm");

const BUNDLE = join(__dirname, "../dist/bundle/main.js");
/** Outside the package's `files`: it fits one Node only. */
const BYTECODE = join(__dirname, `../dist/bytecode/${process.version}-${process.platform}-${process.arch}`);

function compileBundle(cachedData) {
  const source = `(function (module, require, __filename) {${readFileSync(BUNDLE, "utf8")}\n})`;
  return new Script(source, { filename: BUNDLE, cachedData });
}

function storedBytecode() {
  try {
    return readFileSync(BYTECODE);
  } catch {
    return undefined;
  }
}

function loadBundle() {
  const bundle = { exports: {} };
  compileBundle(storedBytecode()).runInThisContext()(bundle, createRequire(BUNDLE), BUNDLE);
  return bundle.exports;
}

function writeBytecode() {
  // V8 would compile each function only when it is first called.
  setFlagsFromString("--no-lazy");
  const script = compileBundle();
  setFlagsFromString("--lazy");
  mkdirSync(dirname(BYTECODE), { recursive: true });
  writeFileSync(`${BYTECODE}.part`, script.createCachedData());
  renameSync(`${BYTECODE}.part`, BYTECODE);
}

if (require.main === module) {
  try {
    writeBytecode();
  } catch {
    // A checkout has no bundle before its first build, and no install may fail for lack of speed.
  }
}

module.exports = { compileBundle, loadBundle, storedBytecode };
