import { createRequire } from "node:module";

/** The library is loaded on first use, since nearly every file is UTF-8. */
export function iconv(): typeof import("iconv-lite") {
  return createRequire(import.meta.url)("iconv-lite");
}
