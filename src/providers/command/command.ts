/** The caller's side of `command`. It hands each request to a supervisor, and learns the rest from the store of jobs. */
import { spawn, spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { CannotRun } from "../../contract/diagnostic.js";
import { digestOf } from "../../contract/digest.js";
import type { ProviderReport } from "../call.js";
import { isAlive, isGroupAlive, signalGroup } from "../processes.js";
import type { CallTracker, Provider, Request } from "../provider.js";
import { textOf } from "../wording/prompt.js";
import type { Job, Jobs } from "./jobs.js";
import type { JobRequest } from "./supervisor.js";

export interface ShellLine {
  command: string;
  directory: string;
}

type Keyed = Pick<Request, "key" | "parameters">;

const SUPERVISOR = fileURLToPath(new URL("supervisor.js", import.meta.url));

export function commandIdentity({ command }: ShellLine): string {
  return digestOf(JSON.stringify(["command", command]));
}

export function commandProvider(line: ShellLine, jobs: Jobs): Provider {
  return {
    name: "command",
    scope: jobs.scope,
    identity: commandIdentity(line),
    abilities: { lookUp: true, close: true, cancel: true, remembersSeconds: null, outlivesCaller: true },
    bodyOf: textOf,
    async send(request, signal) {
      await handOver({ ...request, command: line.command, folder: jobs.folder, scope: jobs.scope }, line, signal);
      return close(jobs, request);
    },
  };
}

export function commandTracker(jobs: Jobs): CallTracker {
  return {
    scope: jobs.scope,
    lookUp: async (call) => lookUp(jobs, call),
    close: async (call) => close(jobs, call),
    async cancel(call, force) {
      close(jobs, call);
      const job = jobs.job(call.key);
      if (job?.workers && !job.stopped && job.parameters === call.parameters)
        signalGroup(job.workers.group, force ? "SIGKILL" : "SIGTERM");
      return lookUp(jobs, call);
    },
  };
}

/** Once started, a mistyped program would be an unknown outcome, since any failure may follow an effect. */
export function checkProgram({ command, directory }: ShellLine): void {
  if (process.platform === "win32")
    throw new CannotRun({ code: "usage", message: "the command provider needs a POSIX shell and process groups" });
  const shell = (...args: string[]): boolean =>
    spawnSync("/bin/sh", args, { cwd: directory, stdio: "ignore" }).status === 0;
  if (!shell("-n", "-c", command))
    throw new CannotRun({ code: "usage", message: "the command is not a valid line for /bin/sh" });
  const program = /^\s*([\w./-]+)(?:\s+[^\s(]|\s*$)/.exec(command)?.[1];
  if (program !== undefined && !shell("-c", 'command -v "$1"', "sh", program))
    throw new CannotRun({ code: "usage", message: `the command starts with ${program}, and there is no such program` });
}

/** Ends when the supervisor has accepted the request or has exited. */
async function handOver(request: JobRequest, { directory }: ShellLine, signal: AbortSignal): Promise<void> {
  if (signal.aborted) return;
  const supervisor = spawn(process.execPath, [SUPERVISOR], {
    cwd: directory,
    detached: true,
    stdio: ["pipe", "pipe", "ignore"],
  });
  await new Promise((resolve) => {
    supervisor.on("error", resolve).on("exit", resolve);
    supervisor.stdout.on("data", resolve);
    supervisor.stdin.on("error", resolve).end(JSON.stringify(request));
    signal.addEventListener("abort", resolve);
  });
  supervisor.stdin.destroy();
  supervisor.stdout.destroy();
  supervisor.unref();
}

function close(jobs: Jobs, call: Keyed): ProviderReport {
  const receipt = { is: "not-applied", detail: "its key was closed before the command started" } as const;
  jobs.claim(call.key, { parameters: call.parameters, workers: null, receipt, stopped: true });
  return lookUp(jobs, call);
}

function lookUp(jobs: Jobs, { key, parameters }: Keyed): ProviderReport {
  const first = jobs.job(key);
  if (!first) return { is: "missing", detail: "nothing has arrived under its key, though it still may", live: {} };
  if (first.parameters !== parameters)
    return { is: "not-applied", detail: "its key is bound to other parameters", live: { local: false } };
  const local = isWorking(first);
  // The supervisor may have stored its receipt and exited since the first read.
  const { receipt } = local ? first : (jobs.job(key) ?? first);
  if (receipt) return { ...receipt, live: { local } };
  return local
    ? { is: "accepted", handle: null, detail: "the command is still running", live: { local } }
    : { is: "lost", detail: "the command and its supervisor ended without a receipt", live: { local } };
}

function isWorking({ stopped, workers }: Job): boolean {
  return !stopped && workers !== null && (isAlive(workers.supervisor) || isGroupAlive(workers.group));
}
