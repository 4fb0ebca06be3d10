#!/usr/bin/env node
const { setFlagsFromString } = require("node:v8");
const { loadBundle } = require("./bytecode.js");

// Before the flags are set, since V8 then turns away all bytecode, also that of Node's own modules.
const { main } = loadBundle();

// A run is too short to repay most of what the optimising compiler does. Only Node 20 and 21 have the second flag.
setFlagsFromString("--no-turbo-inlining");
if (process.versions.v8.startsWith("11.")) setFlagsFromString("--interrupt-budget=400000");

main(process.argv.slice(2));
