/** Whether a recorded process, or anything in its group, still runs. What cannot be seen counts as running. */

import { existsSync, readdirSync, readFileSync, readlinkSync } from "node:fs";
import { hostname } from "node:os";
import { orNull, processExists } from "../workspace/system.js";

export interface ProcessId {
  pid: number;
  /** The machine and namespace in which the number has its meaning. */
  place: string;
  /** With `started`, tells the process from a later one with its number. Both are null without /proc. */
  boot: string | null;
  started: string | null;
}

interface Stat {
  isZombie: boolean;
  session: number;
  started: string;
}

const HAS_PROC = existsSync("/proc/self/stat");
const BOOT = orNull(() => readFileSync("/proc/sys/kernel/random/boot_id", "utf8").trim());
const PLACE = `${hostname()} ${orNull(() => readlinkSync("/proc/self/ns/pid")) ?? ""}`.trim();

export function identify(pid: number): ProcessId {
  return { pid, place: PLACE, boot: BOOT, started: statOf(pid)?.started ?? null };
}

export function isAlive(id: ProcessId): boolean {
  if (id.place !== PLACE) return true;
  if (!HAS_PROC) return processExists(id.pid);
  const stat = statOf(id.pid);
  return id.boot === BOOT && stat?.started === id.started && !stat.isZombie;
}

/** `leader` started a session of its own. Its exit says nothing of the others in it. */
export function isGroupAlive(leader: ProcessId): boolean {
  return leader.place !== PLACE || membersOf(leader).length > 0;
}

export function signalGroup(leader: ProcessId, signal: NodeJS.Signals): void {
  if (leader.place !== PLACE) return;
  for (const pid of membersOf(leader)) orNull(() => process.kill(pid, signal));
}

/** The numbers to signal. A zombie answers signals but does no work, and in a container nobody may reap it. */
function membersOf({ pid, boot, started }: ProcessId): number[] {
  if (!(pid > 1)) return [];
  if (!HAS_PROC) return processExists(-pid) ? [-pid] : [];
  // A number is given out again only once its session is empty.
  if (boot !== BOOT || (statOf(pid)?.started ?? started) !== started) return [];
  return readdirSync("/proc")
    .map(Number)
    .filter((each) => {
      const stat = each > 0 ? statOf(each) : null;
      return stat?.session === pid && !stat.isZombie;
    });
}

function statOf(pid: number): Stat | null {
  const line = orNull(() => readFileSync(`/proc/${pid}/stat`, "utf8"));
  if (line === null) return null;
  // The program's name, in brackets, may itself hold spaces and brackets.
  const fields = line.slice(line.lastIndexOf(")") + 2).split(" ");
  return { isZombie: fields[0] === "Z" || fields[0] === "X", session: Number(fields[3]), started: fields[19] ?? "" };
}
