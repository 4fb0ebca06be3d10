/** The files that the front end lists: sources, Cython modules, and the manifests that are not Python. */
export function isProjectFile(path: string): boolean {
  return isSourcePath(path) || isCythonPath(path) || /(^|\/)(pyproject\.toml|setup\.cfg)$/.test(path);
}

export function isSourcePath(path: string): boolean {
  return /\.pyw?$/.test(path);
}

/** It is not read, but an import of it is no dependency. */
export function isCythonPath(path: string): boolean {
  return path.endsWith(".pyx");
}

export function folderOf(path: string): string {
  return path.slice(0, Math.max(0, path.lastIndexOf("/")));
}

/** The path without `.py` or `/__init__.py`. */
export function stemOf(path: string): string {
  return path.replace(/(^|\/)__init__\.py$|\.pyw?$/, "");
}
