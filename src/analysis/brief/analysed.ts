import type { Project } from "../../model/project.js";
import type { SemanticModel } from "../../model/semantic-model.js";
import type { Entries } from "../entries/primary.js";
import type { CallGraph } from "../graph/call-graph.js";
import type { Ranking } from "../ranking/ranking.js";
import type { Roles } from "../roles/roles.js";

/** What a brief is drawn from. */
export interface Analysed {
  readonly project: Project;
  readonly semantics: SemanticModel;
  readonly graph: CallGraph;
  readonly entries: Entries;
  readonly roles: Roles;
  /** Worked out on first use, which only choosing a row may cause. */
  readonly ranking: Ranking;
}
