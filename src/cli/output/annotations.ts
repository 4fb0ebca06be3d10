import type { Diagnostic, Location } from "../../contract/diagnostic.js";
import { visible } from "../../contract/masking.js";
import { PACK_PATH } from "../../contract/paths.js";

/** A diagnostic as a code host takes it: one text, at a place that is given from the repository's top. */
export interface Annotation {
  level: "error" | "warning";
  code: string;
  text: string;
  location: Location;
}

/** `prefix` leads from the repository's top to the root. */
export function annotationsOf(
  level: Annotation["level"],
  diagnostics: readonly Diagnostic[],
  prefix: string,
): Annotation[] {
  return diagnostics.map(({ code, message, notes = [], help, location = { path: PACK_PATH } }) => {
    const details = [...notes.map((note) => `note: ${note}`), ...(help ? [`help: ${help}`] : [])];
    // The runner prints an annotation's lines in its log, so none of them may start with the repository's text.
    const lines = details.map((detail) => detail.split("\n").map(visible).join("\n  > "));
    return { level, code, text: [visible(message), ...lines].join("\n"), location: fromTop(location, prefix) };
  });
}

export function fromTop(location: Location, prefix: string): Location {
  return { ...location, path: prefix + location.path };
}

/** A GitHub Actions workflow command, always on one line. */
export function workflowCommandOf({ level, code, text, location: { path, line, endLine } }: Annotation): string {
  const properties = Object.entries({ file: visible(path), line, endLine, title: `kpack ${code}` })
    .filter(([, value]) => value !== undefined)
    .map(([name, value]) => `${name}=${String(value).replace(/[%:,]/g, encodeURIComponent)}`);
  return `::${level} ${properties.join(",")}::${text.replace(/[%\r\n]/g, encodeURIComponent)}`;
}
