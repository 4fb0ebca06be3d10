/** A file that the user asked for by name. */
import { lstatSync, mkdirSync, readFileSync } from "node:fs";
import { dirname } from "node:path";
import { CannotRun } from "../contract/diagnostic.js";
import { writeAtomically } from "./atomic-write.js";
import { causeOf } from "./io-error.js";

/** A file that is there is replaced only if it is empty or begins with `opening`, so a slip cannot cost a source file. */
export function writeOutput(path: string, text: string, opening: string): void {
  let cause = "it holds something else";
  try {
    const stats = lstatSync(path, { throwIfNoEntry: false });
    const old = stats?.isFile() ? readFileSync(path, "utf8").trimStart().toLowerCase() : "";
    if (stats && !stats.isFile()) cause = "it is not a regular file";
    else if (old === "" || old.startsWith(opening)) {
      mkdirSync(dirname(path), { recursive: true });
      writeAtomically(path, text);
      return;
    }
  } catch (error) {
    cause = causeOf(error);
  }
  throw new CannotRun({ code: "io", message: `cannot write ${path}: ${cause}`, help: "name another file with --out" });
}
