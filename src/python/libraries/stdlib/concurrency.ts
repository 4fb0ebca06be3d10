import { MAJOR, MINOR, NOTABLE } from "../../../model/findings.js";
import type { Store } from "../../facts/model.js";
import { argumentText, isBoolean, isConstant, makerOf } from "../../graph/arguments.js";
import type { Site } from "../../graph/sites.js";
import type { PythonCode } from "../../graph/unit-code.js";
import { callRule } from "../../rules/rule.js";
import { isUsedBy } from "./uses.js";

const THREAD = /^threading\.(Thread|Timer)$/;
const POOL = /^concurrent\.futures\.(\w+\.)?\w+PoolExecutor$|^multiprocessing\.(.*\.)?(Thread)?Pool$/;
/** An executor starts its workers when it is given work; a pool of multiprocessing does so at once. */
const EXECUTOR = /^concurrent\.futures\.(\w+\.)?\w+PoolExecutor$/;
const SHUT_DOWN = { methods: ["shutdown", "close", "terminate", "join"] };

const isGivenWork = isUsedBy(EXECUTOR, /^concurrent\.futures\..*\.(submit|map)$/);

/** By keyword, or by `thread.daemon = True` afterwards. */
function isDaemon(site: Site, { file, program, stores }: PythonCode): boolean {
  const makesDaemon = ({ of, name, value }: Store): boolean =>
    name === "daemon" && isBoolean(file, value, "True") && makerOf(file, of, program) === site;
  return isConstant(site, "daemon", "True") || stores.some(makesDaemon);
}

function locks(site: Site): boolean {
  return !/LOCK_UN|LK_UNLCK/.test(argumentText(site, 1));
}

/** Makes a thread, a pool or a task, or takes a lock. Nobody has to join a daemon thread. */
export const concurrency = callRule({ id: "concurrency", role: "resource", kind: "acquire" }, [
  { names: THREAD, action: "daemon-thread", weight: NOTABLE, when: isDaemon },
  { names: THREAD, action: "thread", weight: NOTABLE, acquires: { methods: ["join", "cancel"] } },
  {
    names: EXECUTOR,
    action: "idle-pool",
    weight: MAJOR,
    acquires: SHUT_DOWN,
    when: (site, code) => !isGivenWork(site, code),
  },
  { names: POOL, action: "pool", weight: MAJOR, acquires: SHUT_DOWN },
  { names: /^asyncio\.(.*\.)?(create_task|ensure_future)$/, action: "task", weight: NOTABLE },
  { names: /^asyncio\.new_event_loop$/, action: "event-loop", weight: NOTABLE, acquires: { methods: ["close"] } },
  { names: /^(fcntl\.(flock|lockf)|msvcrt\.locking)$/, action: "file-lock", weight: MAJOR, when: locks },
  { names: /^(threading|asyncio|multiprocessing)\.\w+\(\)\.acquire$/, action: "lock", weight: MINOR },
]);
