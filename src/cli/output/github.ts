import { visible } from "../../contract/masking.js";
import type { Annotation } from "./annotations.js";

/** A GitHub Actions workflow command, always on one line. */
export function workflowCommandOf({ level, code, text, location: { path, line, endLine } }: Annotation): string {
  const properties = Object.entries({ file: visible(path), line, endLine, title: `kpack ${code}` })
    .filter(([, value]) => value !== undefined)
    .map(([name, value]) => `${name}=${String(value).replace(/[%:,]/g, encodeURIComponent)}`);
  return `::${level} ${properties.join(",")}::${text.replace(/[%\r\n]/g, encodeURIComponent)}`;
}
