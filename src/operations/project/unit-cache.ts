/** Keeps what a task needs of an analysis, for as long as the source and the settings are the same. */

import { deserialize, serialize } from "node:v8";
import { PythonKnowledge } from "../../analysis/knowledge.js";
import { digestOf } from "../../contract/digest.js";
import type { Knowledge } from "../../contract/knowledge.js";
import type { Settings } from "../../contract/settings.js";
import { Finder } from "../../search/finder.js";
import { ByteCache, Cache } from "../../workspace/cache.js";
import { codeDigest } from "../../workspace/own-files.js";
import { readSources } from "./load.js";
import type { Workspace } from "./workspace.js";

/** No unit has this id. */
const INDEX_KEY = "search";

export interface Analysed {
  knowledge: Knowledge;
  finder: Finder;
  /** Gives what `certify` gave for the same question, or else calls it. Its result must be plain JSON. */
  recall<T>(question: unknown, certify: () => T): T;
  /** It asks after every unit, so only a command that is likely to be run again calls it. */
  keep(): void;
}

export async function analyse(workspace: Workspace, settings: Settings): Promise<Analysed> {
  const { root, useCache } = workspace;
  const sources = await readSources(workspace, settings);
  const version = digestOf(JSON.stringify([codeDigest(), sources.snapshot, sources.skipped, settings]));
  const atlas = useCache ? ByteCache.open(root, "atlas", version) : undefined;
  const index = atlas?.get(INDEX_KEY);
  const knowledge = new PythonKnowledge(sources, settings, index && atlas);
  const finder = new Finder(knowledge.catalogue, index && (() => deserialize(index)));
  return {
    knowledge,
    finder,
    recall<T>(question: unknown, certify: () => T): T {
      if (!useCache) return certify();
      const cache = Cache.open<T>(root, "core", version);
      const key = digestOf(JSON.stringify(question));
      const known = cache.get(key);
      if (known) return known;
      const answer = certify();
      cache.set(key, answer);
      cache.save();
      return answer;
    },
    keep(): void {
      if (!atlas || index || knowledge.mistakes.length > 0) return;
      for (const [unit, page] of knowledge.pages()) atlas.set(unit, page);
      atlas.set(INDEX_KEY, serialize(finder.productIndex));
      atlas.save();
    },
  };
}
