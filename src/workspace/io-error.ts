import { lstatSync, type Stats } from "node:fs";
import { CannotRun } from "../contract/diagnostic.js";

export const ABSENT = "it does not exist";
export const LINK_LOOP = "its symbolic links form a loop";

const CAUSES: Record<string, string> = {
  ENOENT: ABSENT,
  ENOTDIR: ABSENT,
  EACCES: "permission denied",
  EPERM: "permission denied",
  EEXIST: "a file is in the way",
  EISDIR: "it is a folder",
  ELOOP: LINK_LOOP,
  ENAMETOOLONG: "its name is too long",
  ENOSPC: "the disk is full",
  EROFS: "the file system is read-only",
};

/** Why a file operation failed, without the absolute path that Node's own message holds. */
export function causeOf(error: unknown): string {
  const { code, message } = error as NodeJS.ErrnoException;
  return code === undefined ? message : (CAUSES[code] ?? `the system reported ${code}`);
}

export function cannotRead(path: string, cause: string): CannotRun {
  return new CannotRun({ code: "io", message: `cannot read ${path}: ${cause}`, location: { path } });
}

export function writing<T>(path: string, action: () => T): T {
  try {
    return action();
  } catch (error) {
    throw new CannotRun({ code: "io", message: `cannot write ${path}: ${causeOf(error)}`, location: { path } });
  }
}

/** The path itself, even if it is a link. A failure is told as one to write `shown`. */
export function statsOf(file: string, shown = file): Stats | undefined {
  return writing(shown, () => lstatSync(file, { throwIfNoEntry: false }));
}
