import { argumentText } from "../../graph/unit-code.js";
import { callRule, MAJOR, NOTABLE } from "../../rules/rule.js";

/** Starts, signals or reaps another process. */
export const childProcess = callRule("child-process", "resource", [
  {
    names: /^(subprocess\.Popen|asyncio\.(subprocess\.)?create_subprocess_(exec|shell))$/,
    weight: MAJOR,
    says: (site) => `starts the process ${argumentText(site, 0, "args")}`,
    acquires: { methods: ["wait", "communicate", "terminate", "kill"] },
  },
  {
    names: /^subprocess\.(run|call|check_call|check_output)$|^os\.system$/,
    weight: NOTABLE,
    says: (site) => `runs ${argumentText(site, 0, "args")}`,
  },
  { names: /^os\.fork(pty)?$/, weight: MAJOR, says: "forks" },
  { names: /^os\.(exec|spawn|posix_spawn)\w*$/, weight: MAJOR, says: "executes another program" },
  { names: /^os\.wait(pid|id|3|4)?$/, weight: MAJOR, says: "reaps a child process" },
  {
    names: /^os\.kill(pg)?$/,
    weight: NOTABLE,
    says: (site) => (argumentText(site, 1) === "`0`" ? "checks that a process lives" : "signals a process"),
  },
  {
    names: /^multiprocessing\.(.*\.)?Process$/,
    weight: MAJOR,
    says: "starts a process",
    acquires: { methods: ["join", "terminate", "kill"] },
  },
]);
