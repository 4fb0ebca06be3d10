#!/usr/bin/env node
import { setFlagsFromString } from "node:v8";

// A run is too short to repay the compiler's inlining: without it a large build takes a fifth less processor time.
setFlagsFromString("--no-turbo-inlining");

const { main } = await import("../dist/bundle/main.js");
await main(process.argv.slice(2));
