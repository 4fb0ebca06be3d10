/** What kpack asks of the operating system, apart from files. */
import { homedir } from "node:os";
import { isAbsolute, join } from "node:path";

const USER_FOLDERS = {
  cache: { variable: "XDG_CACHE_HOME", darwin: "Library/Caches", other: ".cache" },
  state: { variable: "XDG_STATE_HOME", darwin: "Library/Application Support", other: ".local/state" },
};

export function userFolder(kind: keyof typeof USER_FOLDERS): string {
  const { variable, darwin, other } = USER_FOLDERS[kind];
  const { [variable]: chosen, LOCALAPPDATA } = process.env;
  if (chosen && isAbsolute(chosen)) return chosen;
  if (process.platform === "win32" && LOCALAPPDATA) return LOCALAPPDATA;
  return join(homedir(), process.platform === "darwin" ? darwin : other);
}

/** Null if the action throws. */
export function orNull<T>(action: () => T): T | null {
  try {
    return action();
  } catch {
    return null;
  }
}

export function processExists(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "EPERM";
  }
}
