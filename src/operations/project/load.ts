/** What every command starts from: a root, one state of its files, and the knowledge of them. */
import { CannotRun } from "../../contract/diagnostic.js";
import type { Knowledge } from "../../contract/knowledge.js";
import { PACK_PATH } from "../../contract/paths.js";
import { RULES_VERSION } from "../../contract/rules-version.js";
import { effectiveSettings, namedIn, type Settings, type SettingsLayer } from "../../contract/settings.js";
import { type Opened, openPack } from "../../pack/open.js";
import type { History } from "../../pack/verify/edit.js";
import type { Sources } from "../../python/load.js";
import { loadConfig } from "../../workspace/config.js";
import { earlierTexts, findRepository } from "../../workspace/git.js";
import { readPackFiles } from "../../workspace/pack-files.js";
import type { Workspace } from "./workspace.js";

export function sealedPack({ tree }: Workspace): Opened {
  return openPack(readPackFiles(tree), RULES_VERSION);
}

/** The flags that the pack was built with. They hold until the next build. */
export function sealedFlags(opened: Opened): SettingsLayer {
  const pack = opened.is === "sound" ? opened.sealed.pack : opened.is === "broken" ? opened.remains : null;
  return pack?.core.policy.flags ?? {};
}

export function settingsOf({ tree }: Workspace, flags: SettingsLayer): Settings {
  return effectiveSettings(loadConfig(tree), flags);
}

export async function readSources({ root, tree, useCache, progress }: Workspace, settings: Settings): Promise<Sources> {
  const { exclude } = settings;
  // The analysis is most of kpack's code, and a remembered verdict needs none of it.
  const { loadSources, openCache } = await import("../../python/load.js");
  const { sidePaths } = await import("../../python/areas.js");
  const cache = useCache ? openCache(root) : undefined;
  const sources = await loadSources(tree, {
    exclude,
    cache,
    focus: { named: namedIn(settings), sideOf: sidePaths },
    onFile: (done, total) => progress(`reading ${done} of ${total} files`),
  });
  if (sources.files.length === 0) throw noPython(root, sources, exclude);
  progress("following calls");
  return sources;
}

export async function readKnowledge(workspace: Workspace, settings: Settings): Promise<Knowledge> {
  const { PythonKnowledge } = await import("../../analysis/knowledge.js");
  return new PythonKnowledge(await readSources(workspace, settings), settings);
}

export function historyOf({ root }: Workspace): History {
  return (path, witness = PACK_PATH) => {
    const repository = findRepository(root);
    return repository ? earlierTexts(repository, path, witness) : [];
  };
}

function noPython(root: string, { skipped }: Sources, exclude: readonly string[]): CannotRun {
  return new CannotRun({
    code: "no-python",
    message: `no Python source was found in ${root}`,
    notes: [
      ...skipped.slice(0, 5).map(({ path, reason }) => `${path} was skipped: ${reason}`),
      ...(exclude.length > 0 ? [`these paths are excluded: ${exclude.join(" ")}`] : []),
    ],
    help: "run kpack in a Python project, or name one with -C; files that git ignores are not read",
  });
}
