import { CannotRun, type Diagnostic } from "../../contract/diagnostic.js";
import type { FactRow } from "../../contract/pack.js";
import { FACTS_FOLDER } from "../../contract/paths.js";
import type { SettingsLayer } from "../../contract/settings.js";
import type { Inputs } from "../../pack/compile/compile.js";
import { parseFact, staleFactFaults, staleUnits } from "../../pack/facts.js";
import { historyOf, readKnowledge, settingsOf } from "./load.js";
import type { Workspace } from "./workspace.js";

export interface Gathered extends Inputs {
  /** Fact files that cannot be read. One may be a person's, so no core is sealed without it. */
  badFacts: Diagnostic[];
  /** People's facts that wait for a review. */
  staleFacts: Diagnostic[];
}

export async function gather(
  workspace: Workspace,
  flags: SettingsLayer,
  timedOut: () => boolean = () => false,
): Promise<Gathered> {
  const settings = settingsOf(workspace, flags);
  const knowledge = await readKnowledge(workspace, settings);
  return gatherAround(workspace, { knowledge, settings, flags, timedOut });
}

/** Adds the facts to an analysis that is already made. */
export function gatherAround(workspace: Workspace, analysis: Omit<Inputs, "facts">): Gathered {
  const { knowledge } = analysis;
  const { facts, faults } = readFacts(workspace);
  workspace.progress("proving");
  const current = facts.filter((fact) => staleUnits(fact, knowledge).length === 0);
  return {
    ...analysis,
    facts: current,
    badFacts: faults,
    staleFacts: staleFactFaults(facts, knowledge, historyOf(workspace)),
  };
}

export function readFacts({ tree }: Workspace): { facts: FactRow[]; faults: Diagnostic[] } {
  const read = (path: string): FactRow | Diagnostic => {
    try {
      return parseFact(path, tree.text(path) ?? "");
    } catch (error) {
      if (error instanceof CannotRun) return error.diagnostic;
      throw error;
    }
  };
  const all = tree
    .inside(FACTS_FOLDER)
    .filter((path) => path.endsWith(".json"))
    .map(read);
  return { facts: all.filter((each) => "author" in each), faults: all.filter((each) => "code" in each) };
}

/** A setting that names what is not there is the user's to mend, so nothing is built on it. */
export function refuseMistakes([first, ...others]: readonly Diagnostic[], sealedFlags: SettingsLayer = {}): void {
  if (!first) return;
  const flagged =
    Object.keys(sealedFlags).length > 0
      ? [
          `the pack was built with ${JSON.stringify(sealedFlags)}; to change these flags, run \`kpack build\` with new ones`,
        ]
      : [];
  throw new CannotRun({
    ...first,
    notes: [...(first.notes ?? []), ...others.map(({ message }) => `also, ${message}`), ...flagged],
  });
}
