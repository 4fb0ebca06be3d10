import { UNREAD_NOTEBOOK } from "../../contract/diagnostic.js";
import type { Interest } from "../../workspace/listing.js";

/** Files with no suffix, where commands are kept. To look elsewhere would mean reading whole folders of data. */
const SCRIPT_PLACE = /(^|(^|\/)(s?bin|scripts?|tools|libexec)\/)[^./]+$/;
const PYTHON_SHEBANG =
  /^(?:\xEF\xBB\xBF)?#!((.*[/\s-])?(python|pypy)[\d.]*[a-z]?(\s|$)|.*\buv run\b(?!.*[/\s](ba|da|k|z)?sh\b))/;

/** The files that the front end lists: sources, Cython modules, notebooks, and the manifests that are not Python. */
export function interestIn(path: string): Interest {
  if (isSourcePath(path) || isCythonPath(path) || /(^|\/)(pyproject\.toml|setup\.cfg)$/.test(path)) return true;
  if (path.endsWith(".ipynb")) return !path.includes(".ipynb_checkpoints/") && { unread: UNREAD_NOTEBOOK };
  return (mayBeScript(path) || path.endsWith(".flaskenv") || isReadme(path)) && "if-plain";
}

export function isReadme(path: string): boolean {
  return /^readme(\.(md|markdown|rst|txt))?$/i.test(path);
}

export function mayBeScript(path: string): boolean {
  return SCRIPT_PLACE.test(path);
}

export function isPythonShebang(firstLine: string): boolean {
  return PYTHON_SHEBANG.test(firstLine);
}

export function isSourcePath(path: string): boolean {
  return /\.pyw?$/.test(path);
}

/** A Cython file is not read, but an import of it is no dependency. */
export function isCythonPath(path: string): boolean {
  return path.endsWith(".pyx");
}

/** The path without `.py` or `/__init__.py`. */
export function stemOf(path: string): string {
  return path.replace(/(^|\/)__init__\.py$|\.pyw?$/, "");
}
