// Writes dist: a module for each source file, the bundle that `kpack` runs, the validators, and a digest of the code.
import { createHash } from "node:crypto";
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join, resolve } from "node:path";

/** The folder whose node_modules holds esbuild and ajv. */
const [tools = "."] = process.argv.slice(2);
const requireTool = createRequire(resolve(tools, "package.json"));

const SCHEMAS = ["pack", "fact", "config"];
/** A program finds the others beside itself, and the package's files two folders up. */
const PROGRAMS = {
  main: "src/cli/main.ts",
  worker: "src/python/loading/worker.ts",
  supervisor: "src/providers/command/supervisor.ts",
};

const sources = readdirSync("src", { recursive: true })
  .filter((name) => name.endsWith(".ts"))
  .map((name) => join("src", name))
  .sort();

async function compile() {
  const { build } = requireTool("esbuild");
  const common = { platform: "node", format: "esm", target: "node20", logLevel: "warning" };
  await Promise.all([
    build({ ...common, entryPoints: sources, outdir: "dist" }),
    // Node takes a millisecond to load each module, and an analysis needs two hundred.
    build({
      ...common,
      entryPoints: PROGRAMS,
      outdir: "dist/bundle",
      bundle: true,
      splitting: true,
      packages: "external",
    }),
  ]);
}

async function writeValidators() {
  const { Ajv } = requireTool("ajv");
  const { default: standalone } = requireTool("ajv/dist/standalone");
  const { VALIDATOR_OPTIONS } = await import("../dist/contract/validator-options.js");
  for (const name of SCHEMAS) {
    const ajv = new Ajv({ ...VALIDATOR_OPTIONS, code: { source: true } });
    const validate = ajv.compile(JSON.parse(readFileSync(`schemas/v2/${name}.schema.json`, "utf8")));
    writeFileSync(`dist/bundle/${name}-validator.cjs`, standalone(ajv, validate));
  }
}

function writeDigest() {
  const hash = createHash("sha256");
  for (const path of [...sources, ...SCHEMAS.map((name) => `schemas/v2/${name}.schema.json`), "package.json"])
    hash.update(readFileSync(path));
  writeFileSync("dist/bundle/digest", hash.digest("hex"));
}

rmSync("dist", { recursive: true, force: true });
mkdirSync("dist/bundle", { recursive: true });
await compile();
await writeValidators();
writeDigest();
