/** A process of its own, which outlives the caller: it accepts one request, runs the command and stores the receipt. */
import { spawn } from "node:child_process";
import { once } from "node:events";
import type { Readable, Writable } from "node:stream";
import { json } from "node:stream/consumers";
import { setTimeout as delay } from "node:timers/promises";
import { present } from "../../contract/collections.js";
import { identify, isGroupAlive } from "../processes.js";
import type { Request } from "../provider.js";
import { Jobs, type Receipt } from "./jobs.js";
import { explicitReceipt, finalReceipt, type Output } from "./receipt.js";

export interface JobRequest extends Request {
  command: string;
  folder: string;
  scope: string;
}

/** The shell waits on descriptor 3, so the command runs only after its process group is on record. */
const GATE = 'read -r _ <&3 && exec /bin/sh -c "$1" 3<&-';
const LONGEST_OUTPUT = 1024 * 1024;
const POLL_MS = 100;

async function supervise({ key, parameters, body, command, folder, scope }: JobRequest): Promise<void> {
  const jobs = new Jobs(folder);
  if (jobs.scope !== scope) return;
  const child = spawn("/bin/sh", ["-c", GATE, "sh", command], {
    detached: true,
    env: { ...process.env, KPACK_CALL: key },
    stdio: ["pipe", "pipe", "pipe", "pipe"],
  });
  const gate = child.stdio[3] as Writable;
  // A command need not read its input, and the caller may be dead.
  for (const stream of [gate, child.stdin, process.stdout]) stream.on("error", () => {});
  const [stdout, stderr] = [collect(child.stdout), collect(child.stderr)];
  const exit = once(child, "exit");
  const closing = once(child, "close");
  const group = identify(present(child.pid, "process id"));

  const workers = { supervisor: identify(process.pid), group };
  const isAccepted = jobs.claim(key, { parameters, workers, receipt: null, stopped: false });
  gate.end(isAccepted ? "\n" : "");
  child.stdin.end(isAccepted ? body : "");
  if (!isAccepted) return;
  process.stdout.write("accepted\n");

  const [status, signal] = await exit;
  const output = (): Output => ({
    stdout: stdout(),
    stderr: stderr(),
    overflowed: stdout().length > LONGEST_OUTPUT,
    ending: status ?? signal,
  });
  // Descendants may live on, in the group or holding its output. A whole reply need not wait for them.
  let isClosed = false;
  let early: Receipt | null = null;
  await Promise.race([closing.then(() => (isClosed = true)), delay(POLL_MS, null, { ref: false })]);
  while (!isClosed || isGroupAlive(group)) {
    if (!early) {
      early = explicitReceipt(output());
      if (early) jobs.update(key, (job) => ({ ...job, receipt: early }));
    }
    await delay(POLL_MS);
  }
  jobs.update(key, (job) => ({ ...job, receipt: job.receipt ?? finalReceipt(output()), stopped: true }));
}

/** Output past the limit is read and dropped, so that the command never blocks. */
function collect(stream: Readable): () => string {
  let text = "";
  stream.setEncoding("utf8").on("data", (chunk: string) => {
    if (text.length <= LONGEST_OUTPUT) text += chunk;
  });
  return () => text;
}

// A request that a dying caller cut short is not JSON, and so is never run.
json(process.stdin).then((request) => supervise(request as JobRequest));
