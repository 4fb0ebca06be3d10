/** Other processes, and what this one loads, listens to and ends with. */

import { MAJOR, MINOR, NOTABLE } from "../../../model/findings.js";
import { argumentText } from "../../graph/arguments.js";
import type { Site } from "../../graph/sites.js";
import type { PythonCode } from "../../graph/unit-code.js";
import { type CallRule, callRule } from "../../rules/rule.js";
import { isUsedBy } from "./uses.js";

const SPAWNS = /^(subprocess\.Popen|asyncio\.(subprocess\.)?create_subprocess_(exec|shell))$/;
const RUNS = /^subprocess\.(run|call|check_call|check_output)$|^os\.system$/;
const PROCESS = /^multiprocessing\.(.*\.)?Process$/;
const SETS_HANDLER = /^signal\.signal$|^asyncio\..*\.add_signal_handler$/;
const IMPORTS =
  /^(importlib\.import_module|builtins\.__import__|pkgutil\.resolve_name|importlib\.util\.spec_from_file_location|runpy\.run_(module|path))$|\.import_string$/;
const PLUG_INS = /^(importlib[._]metadata\.entry_points|pkg_resources\.iter_entry_points)$/;
const WAITED_FOR = { methods: ["wait", "communicate", "terminate", "kill"] };
const JOINED = { methods: ["join", "terminate", "kill"] };

export const childProcess = callRule({ id: "child-process", role: "resource", kind: "process" }, [
  { names: SPAWNS, action: "start", target: [0, "args"], weight: MAJOR, acquires: WAITED_FOR },
  { names: RUNS, action: "run", target: [0, "args"], weight: NOTABLE },
  { names: /^os\.fork(pty)?$/, action: "fork", weight: MAJOR },
  { names: /^os\.(exec|spawn|posix_spawn)\w*$/, action: "exec", weight: MAJOR },
  { names: /^os\.wait(pid|id|3|4)?$/, action: "reap", weight: MAJOR },
  { names: /^os\.kill(pg)?$/, action: "probe", weight: NOTABLE, when: (site) => argumentText(site, 1) === "0" },
  { names: /^os\.kill(pg)?$/, action: "signal", weight: NOTABLE },
  {
    names: PROCESS,
    action: "start",
    weight: MAJOR,
    acquires: JOINED,
    when: isUsedBy(PROCESS, /^multiprocessing\..*Process\(\)\.start$/),
  },
  { names: PROCESS, action: "make", weight: MAJOR, acquires: JOINED },
]);

function setsHandlerTo(builtIn: string): (site: Site, code: PythonCode) => boolean {
  return ({ file, call: { args } }, { program }) =>
    args[1] !== undefined && program.names.foreignName(file, args[1]) === builtIn;
}

function exitHandler(site: Site): string {
  return site.isDecorator ? site.file.definition(site.call.decorates).name : argumentText(site, 0);
}

export const processHooks = callRule({ id: "process-hooks", role: "wiring", kind: "process-hook" }, [
  { names: SETS_HANDLER, action: "ignore-signal", target: [0], weight: NOTABLE, when: setsHandlerTo("signal.SIG_IGN") },
  { names: SETS_HANDLER, action: "reset-signal", target: [0], weight: NOTABLE, when: setsHandlerTo("signal.SIG_DFL") },
  { names: SETS_HANDLER, action: "handle-signal", target: [0], detail: [1], weight: NOTABLE },
  { names: /^atexit\.register$/, action: "exit", target: exitHandler, weight: MAJOR },
]);

/** Ends the process with a code or message that is written as a failure. */
export function exitsProcess(names: RegExp): CallRule {
  const when = (site: Site): boolean => /^([1-9-]|f?["'])/.test(argumentText(site, 0, "code"));
  return callRule({ id: "exits", role: "failure", kind: "fail" }, [
    { names, action: "exit", target: [0, "code"], weight: MINOR, when },
  ]);
}

function hasComputedName({ file, call }: Site): boolean {
  return file.literal(call.args[0]) === null;
}

/** Imports code whose name is computed, as plug-ins and back ends are. */
export const loadsByName = callRule({ id: "loads-by-name", role: "wiring", kind: "wire" }, [
  { names: IMPORTS, action: "import", target: [0, "name"], weight: MAJOR, when: hasComputedName },
  { names: PLUG_INS, action: "plug-ins", weight: MAJOR },
]);
