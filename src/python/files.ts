/** The files that the front end reads: sources, and the manifests that are not Python. */
export function isProjectFile(path: string): boolean {
  return isSourcePath(path) || /(^|\/)(pyproject\.toml|setup\.cfg)$/.test(path);
}

export function isSourcePath(path: string): boolean {
  return /\.pyw?$/.test(path);
}
