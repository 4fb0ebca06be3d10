/** Keeps what a task asks of each unit, the search index and the core, while source and settings stay the same. */

import { deserialize, serialize } from "node:v8";
import { Knowledge } from "../../analysis/knowledge.js";
import { digestOf } from "../../contract/digest.js";
import type { Settings } from "../../contract/settings.js";
import { LATEST_RENDERER } from "../../pack/render/render.js";
import { TaskSearch } from "../../search/task-search.js";
import { ByteCache } from "../../workspace/cache.js";
import { codeDigest } from "../../workspace/own-files.js";
import { readProject } from "./load.js";
import type { Workspace } from "./workspace.js";

/** No unit has this id. */
const INDEX_KEY = "search";

export interface UnitCache {
  /** Answers from the cache where it can, and from the source otherwise. */
  knowledge: Knowledge;
  search: TaskSearch;
  /** The core that was cached under the same key, or else the result of `certify`, which must be plain JSON. */
  core<T>(key: unknown, certify: () => T): T;
  /** Saving asks about every unit, so only a command that is likely to be run again does it. */
  save(): void;
}

/** Unless `isOn`, every answer is derived from the source, and none is stored. */
export async function openUnitCache(
  workspace: Workspace,
  settings: Settings,
  isOn = workspace.useCache,
): Promise<UnitCache> {
  const project = await readProject(workspace, settings);
  const version = isOn && digestOf(JSON.stringify([codeDigest(), project.snapshot, project.skipped, settings]));
  const open = (kind: string): ByteCache | undefined =>
    version ? ByteCache.open(workspace.root, kind, version) : undefined;
  const units = open("units");
  const index = units?.get(INDEX_KEY);
  const knowledge = new Knowledge(project, settings, LATEST_RENDERER, index && units);
  const search = new TaskSearch(knowledge, index && (() => deserialize(index)));
  return {
    knowledge,
    search,
    core<T>(key: unknown, certify: () => T): T {
      const cores = open("core");
      if (!cores) return certify();
      const digest = digestOf(JSON.stringify(key));
      const cached = cores.getJson<T>(digest);
      if (cached) return cached;
      const core = certify();
      cores.setJson(digest, core);
      cores.save();
      return core;
    },
    save(): void {
      if (!units || index || knowledge.mistakes.length > 0) return;
      for (const [unit, record] of knowledge.records()) units.set(unit, record);
      units.set(INDEX_KEY, serialize(search.productIndex));
      units.save();
    },
  };
}
