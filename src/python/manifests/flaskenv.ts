import type { Manifest } from "./manifest.js";

/** Only the name of the application is read. Any other line may hold a secret. */
export function readFlaskenv(path: string, text: string): Manifest {
  const flask = /^(?:export +)?FLASK_APP *= *["']?([\w./:-]+)/m.exec(text)?.[1];
  const nothing = { name: null, scripts: [], plugIns: [], hasUnreadScripts: false, importRoots: [], compiled: [] };
  return { ...nothing, path, applications: { flask } };
}
