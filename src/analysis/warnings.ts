import type { Diagnostic } from "../contract/diagnostic.js";
import type { SourceFile } from "../python/link/source-file.js";

export function syntaxWarnings(files: readonly SourceFile[]): Diagnostic[] {
  return files.flatMap((file) =>
    file.facts.errors.slice(0, 1).map((at) => ({
      code: "syntax",
      message: `${file.path} has a syntax error; the rest of it was read`,
      location: { path: file.path, line: file.lineAt(at) },
    })),
  );
}
