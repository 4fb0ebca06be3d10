/** Paths relative to the project's root, with forward slashes: the committed files, and the folders around a path. */

export const PACK_FOLDER = ".kpack";
export const PACK_PATH = `${PACK_FOLDER}/pack.json`;
export const PREFIX_PATH = `${PACK_FOLDER}/core.md`;
export const ATTRIBUTES_PATH = `${PACK_FOLDER}/.gitattributes`;
export const FACTS_FOLDER = `${PACK_FOLDER}/facts`;

export function factPath(id: string): string {
  return `${FACTS_FOLDER}/${id.replace(/^fact:/, "")}.json`;
}

export function folderOf(path: string): string {
  return path.slice(0, Math.max(0, path.lastIndexOf("/")));
}

/** A folder counts as being at itself, and "" is the root. */
export function isAtOrBelow(path: string, folder: string): boolean {
  return folder === "" || `${path}/`.startsWith(`${folder}/`);
}
