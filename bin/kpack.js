#!/usr/bin/env node
import { setFlagsFromString } from "node:v8";

// A run is too short to repay most of what the optimising compiler does. Only Node 20 and 21 have the second flag.
setFlagsFromString("--no-turbo-inlining");
if (process.versions.v8.startsWith("11.")) setFlagsFromString("--interrupt-budget=400000");

const { main } = await import("../dist/bundle/main.js");
await main(process.argv.slice(2));
