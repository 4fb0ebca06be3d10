import type { Site } from "../../graph/judge.js";
import { argumentText, type UnitCode } from "../../graph/unit-code.js";
import { isConstant, makerOf } from "../../rules/arguments.js";
import { callRule, MAJOR, MINOR, NOTABLE } from "../../rules/rule.js";

/** By keyword, or by `thread.daemon = True` afterwards. */
function isDaemon(site: Site, { file, program, stores }: UnitCode): boolean {
  return (
    isConstant(site, "daemon", "True") ||
    stores.some(({ of, name, value }) => {
      const expr = file.facts.expressions[value];
      return (
        name === "daemon" && expr?.is === "constant" && expr.text === "True" && makerOf(file, of, program) === site
      );
    })
  );
}

/** Makes a thread, a pool or a task, or takes a lock. Nobody has to join a daemon thread. */
export const concurrency = callRule("concurrency", "resource", [
  {
    names: /^threading\.(Thread|Timer)$/,
    weight: NOTABLE,
    says: (site, unit) => (isDaemon(site, unit) ? "makes a daemon thread" : null),
  },
  {
    names: /^threading\.(Thread|Timer)$/,
    weight: NOTABLE,
    says: "makes a thread",
    acquires: { methods: ["join", "cancel"] },
  },
  {
    names: /^concurrent\.futures\.(\w+\.)?\w+PoolExecutor$|^multiprocessing\.(.*\.)?(Thread)?Pool$/,
    weight: MAJOR,
    says: "starts a pool of workers",
    acquires: { methods: ["shutdown", "close", "terminate", "join"] },
  },
  { names: /^asyncio\.(.*\.)?(create_task|ensure_future)$/, weight: NOTABLE, says: "starts a task" },
  {
    names: /^asyncio\.new_event_loop$/,
    weight: NOTABLE,
    says: "makes an event loop",
    acquires: { methods: ["close"] },
  },
  {
    names: /^(fcntl\.(flock|lockf)|msvcrt\.locking)$/,
    weight: MAJOR,
    says: (site) => (/LOCK_UN|LK_UNLCK/.test(argumentText(site, 1)) ? null : "locks a file"),
  },
  { names: /^(threading|asyncio|multiprocessing)\.\w+\(\)\.acquire$/, weight: MINOR, says: "takes a lock" },
]);
