import { type WholeGraph, wholeGraph } from "../analysis/whole-graph.js";
import type { Diagnostic } from "../contract/diagnostic.js";
import { refuseMistakes } from "./inputs.js";
import type { Workspace } from "./open.js";
import { skipWarnings } from "./report.js";
import { readSources, sealedFlags, sealedPack, settingsOf } from "./workspace.js";

/** Under the settings of the sealed pack, if there is one. */
export async function readGraph(workspace: Workspace): Promise<{ graph: WholeGraph; warnings: Diagnostic[] }> {
  const settings = settingsOf(workspace, sealedFlags(sealedPack(workspace)));
  const { graph, warnings, mistakes } = wholeGraph(await readSources(workspace, settings), settings);
  refuseMistakes(mistakes);
  return { graph, warnings: [...warnings, ...skipWarnings(graph.skipped)] };
}
