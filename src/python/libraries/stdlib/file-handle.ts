import { argumentText, receiverText } from "../../graph/unit-code.js";
import { callRule, MINOR, NOTABLE } from "../../rules/rule.js";
import { OPEN, PATH_OPEN } from "./file-write.js";

/** Opens a file or makes a temporary one. Does not prove who closes it. */
export const fileHandle = callRule("file-handle", "resource", [
  {
    names: OPEN,
    weight: MINOR / 2,
    says: (site) => `opens ${argumentText(site, 0, "file")}`,
    acquires: { methods: ["close"] },
  },
  {
    names: PATH_OPEN,
    weight: MINOR / 2,
    says: (site) => `opens ${receiverText(site)}`,
    acquires: { methods: ["close"] },
  },
  {
    names: /^os\.open$/,
    weight: MINOR,
    says: (site) => `opens ${argumentText(site, 0)}`,
    acquires: { methods: [], functions: /^os\.(close|fdopen)$/ },
  },
  { names: /^os\.(pipe2?|openpty)$/, weight: NOTABLE, says: "opens a pipe" },
  {
    names: /^tempfile\.(\w*TemporaryFile|TemporaryDirectory)$/,
    weight: MINOR,
    says: (_site, _unit, name) => `makes a temporary ${name.endsWith("Directory") ? "folder" : "file"}`,
    acquires: { methods: ["close", "cleanup"] },
  },
  {
    names: /^(shelve|dbm(\.\w+)?)\.open$|^mmap\.mmap$/,
    weight: NOTABLE,
    says: (site) => `opens ${argumentText(site, 0)}`,
    acquires: { methods: ["close"] },
  },
]);
