/** A built project, driven through the real command with none of the user's environment. */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, onTestFinished, vi } from "vitest";
import type { CallDocument } from "../../src/cli/output/calls.js";
import { stateFolder } from "../../src/providers/ledger/ledger.js";
import { built } from "../pack/project.js";
import { git } from "../workspace/tree.js";

vi.setConfig({ testTimeout: 300_000, hookTimeout: 300_000 });

const BIN = fileURLToPath(new URL("../../bin/kpack.js", import.meta.url));

const SOURCES = `
  #- app.py
  from store import save

  def main():
      greeting = "hello"
      save(greeting)

  if __name__ == "__main__":
      main()

  #- store.py
  def save(text):
      # was: password = "old-hunter2"
      api_key = "hunter2-hunter2"
      with open("notes.txt", "w") as file:
          file.write(text + api_key)
`;

export type Env = Record<string, string>;
export type Project = Awaited<ReturnType<typeof described>>;

export async function described(baseEnv: Env = {}) {
  const made = await built(SOURCES);
  git(made.root, "init", "-q");

  function start(args: string[], env: Env = {}) {
    const child = spawn(process.execPath, [BIN, ...args], {
      cwd: made.root,
      env: { PATH: process.env.PATH, ...baseEnv, ...env },
    });
    const output = { stdout: "", stderr: "" };
    for (const name of ["stdout", "stderr"] as const) child[name].on("data", (chunk) => (output[name] += chunk));
    const done = once(child, "close").then(([status]) => ({ status, ...output }));
    const kill = (signal: NodeJS.Signals = "SIGKILL") => {
      child.kill(signal);
      return done;
    };
    onTestFinished(async () => void (await kill()));
    return { done, kill };
  }

  const run = (...args: string[]) => start(args).done;
  async function ledger(...args: string[]): Promise<CallDocument[]> {
    const { stdout, stderr } = await run("ledger", ...args, "--json");
    expect(stdout, stderr).not.toBe("");
    return JSON.parse(stdout).calls;
  }
  return {
    ...made,
    start,
    run,
    ledger,
    state: stateFolder(made.root),
    notes: () => made.pack().core.facts.map(({ text }) => text),
    /** Every byte under the root, the ledger included. */
    everything: () =>
      readdirSync(made.root, { recursive: true, withFileTypes: true })
        .filter((entry) => entry.isFile())
        .map((entry) => readFileSync(join(entry.parentPath, entry.name), "latin1"))
        .join("\n"),
  };
}

export function unitsIn(request: string): string[] {
  return Array.from(request.matchAll(/^Unit: (.+)$/gm), ([, unit = ""]) => unit);
}

export function replyTo(request: string, verb = "Serves"): string {
  return JSON.stringify({ facts: unitsIn(request).map((unit) => ({ unit, text: `${verb} ${unit}.` })) });
}
