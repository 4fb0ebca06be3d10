import { type WholeGraph, wholeGraph } from "../../analysis/whole-graph.js";
import type { Diagnostic } from "../../contract/diagnostic.js";
import { skipWarnings } from "../certify/report.js";
import { readProject, refuseMistakes, settingsOf } from "../project/load.js";
import type { Workspace } from "../project/workspace.js";

/** The whole graph, under the settings of the sealed pack, if there is one. */
export async function readGraph(workspace: Workspace): Promise<{ graph: WholeGraph; warnings: Diagnostic[] }> {
  const settings = settingsOf(workspace);
  const { graph, warnings, mistakes } = wholeGraph(await readProject(workspace, settings), settings);
  refuseMistakes(mistakes);
  return { graph, warnings: [...warnings, ...skipWarnings(graph.skipped)] };
}
