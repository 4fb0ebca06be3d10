import type { Diagnostic } from "../contract/diagnostic.js";
import type { CodeFile } from "../model/units.js";

export function syntaxWarnings(files: readonly CodeFile[]): Diagnostic[] {
  return files.flatMap((file) =>
    file.errors.slice(0, 1).map((at) => ({
      code: "syntax",
      message: `${file.path} has a syntax error; the rest of it was read`,
      location: { path: file.path, line: file.lineAt(at) },
    })),
  );
}
