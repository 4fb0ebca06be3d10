/** The project as it is now: its knowledge, and a core that is true of it. Nothing here writes a pack. */

import type { Diagnostic } from "../../contract/diagnostic.js";
import { isSame } from "../../contract/digest.js";
import type { Knowledge } from "../../contract/knowledge.js";
import type { FactRow } from "../../contract/pack.js";
import type { Settings } from "../../contract/settings.js";
import { compile, delivered, failed, type Outcome } from "../../pack/compile/compile.js";
import type { Opened } from "../../pack/open.js";
import { recertify } from "../../pack/recertify/recertify.js";
import { sourceFaults } from "../../pack/verify/verify.js";
import { interestIn } from "../../python/files.js";
import { Watch } from "../../workspace/watch.js";
import { type Gathered, gatherAround, refuseMistakes } from "./inputs.js";
import { sealedFlags, sealedPack, settingsOf } from "./load.js";
import { type Analysed, analyse } from "./unit-cache.js";
import type { Workspace } from "./workspace.js";

export interface CurrentCore extends Outcome {
  /** `sealed`: the committed pack holds. Otherwise why a core had to be certified in memory. */
  origin: "sealed" | "stale" | "broken" | "absent";
  /** How it differs from the committed pack, a sentence each. */
  changes: readonly string[];
}

export class Today {
  private certified: CurrentCore | undefined;

  constructor(
    readonly inputs: Gathered,
    readonly analysed: Analysed,
    private readonly opened: Opened,
  ) {}

  get knowledge(): Knowledge {
    return this.inputs.knowledge;
  }

  get core(): CurrentCore {
    if (this.certified) return this.certified;
    const { flags, badFacts } = this.inputs;
    const facts = this.settledFacts();
    this.certified = this.analysed.recall([this.opened, flags, facts, badFacts], () => this.coreWith(facts));
    return this.certified;
  }

  /** People's facts that are left out until they are reviewed. */
  get warnings(): readonly Diagnostic[] {
    // The code to review is for `verify` to list.
    return this.inputs.staleFacts.map((fault) => ({ ...fault, notes: fault.notes?.slice(0, 1) }));
  }

  coreWith(facts: readonly FactRow[]): CurrentCore {
    const { opened } = this;
    const inputs = { ...this.inputs, facts };
    const origin = opened.is === "sound" ? "stale" : opened.is;
    if (inputs.badFacts.length > 0) return { ...failed(inputs.badFacts), origin, changes: [] };
    if (opened.is === "sound" && sourceFaults(opened.sealed.pack.core, inputs).length === 0)
      return { ...delivered(opened.sealed), origin: "sealed", changes: [] };
    const earlier = opened.is === "sound" ? opened.sealed.pack : opened.is === "broken" ? opened.remains : null;
    return { changes: [], ...(earlier ? recertify(earlier.core, inputs) : compile(inputs)), origin };
  }

  /** An agent's or a model's new fact waits for a recertify, so that storing one never changes the prefix. */
  private settledFacts(): FactRow[] {
    const sealed = this.opened.is === "sound" ? this.opened.sealed.pack.core.facts : [];
    return this.inputs.facts.filter(({ id, author }) => author === "person" || sealed.some((row) => row.id === id));
  }
}

interface Analysis extends Analysed {
  watch: Watch;
  settings: Settings;
}

/** Keeps the analysis until a file that it read changes. A change to the pack or the facts alone keeps it too. */
export class WarmProject {
  private analysis: Analysis | undefined;
  private kept: { watch: Watch; today: Today } | undefined;

  constructor(readonly workspace: Workspace) {}

  async today(): Promise<Today> {
    if (this.analysis?.watch.hasChanged()) this.analysis = this.kept = undefined;
    if (this.kept && !this.kept.watch.hasChanged()) return this.kept.today;
    this.kept = undefined;
    const watch = this.watch();
    const today = await readToday({ ...this.workspace, tree: watch.tree }, (settings) => this.analyse(settings));
    this.kept = { watch, today };
    return today;
  }

  private async analyse(settings: Settings): Promise<Analysis> {
    if (this.analysis && isSame(this.analysis.settings, settings)) return this.analysis;
    this.analysis = undefined;
    const watch = this.watch();
    this.analysis = { watch, settings, ...(await analyse({ ...this.workspace, tree: watch.tree }, settings)) };
    return this.analysis;
  }

  private watch(): Watch {
    return new Watch(this.workspace.root, this.workspace.tree, interestIn);
  }
}

export async function readToday(
  workspace: Workspace,
  analyseUnder: (settings: Settings) => Promise<Analysed> = (settings) => analyse(workspace, settings),
): Promise<Today> {
  const opened = sealedPack(workspace);
  const flags = sealedFlags(opened);
  const settings = settingsOf(workspace, flags);
  const analysed = await analyseUnder(settings);
  const { knowledge } = analysed;
  refuseMistakes(knowledge.mistakes, flags);
  return new Today(gatherAround(workspace, { knowledge, settings, flags, timedOut: () => false }), analysed, opened);
}
