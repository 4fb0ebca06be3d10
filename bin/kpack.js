#!/usr/bin/env node
const { setFlagsFromString } = require("node:v8");
const { loadBundle } = require("./bytecode.js");

// Both come before the flag is set, since V8 then turns away all bytecode, also that of Node's own modules.
const { main } = loadBundle();
require("node:crypto");

// A run is too short to repay most of what the optimising compiler does.
setFlagsFromString("--no-turbo-inlining");

main(process.argv.slice(2));
