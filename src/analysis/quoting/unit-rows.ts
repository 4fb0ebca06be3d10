/** What the analysis found in one unit, as plain data. Statements and calls are indexes into its file's facts. */

import { sortedDistinct } from "../../contract/order.js";
import type { RelationRow, UnknownRow } from "../../contract/pack.js";
import type { Site } from "../../python/graph/judge.js";
import type { Definition } from "../../python/link/source-file.js";
import { callsProject, isChosenAtRunTime, onlyReports, type Proof } from "../../python/rules/rule.js";
import type { Project } from "../project.js";

/** More namesakes than this lead nowhere, and would change the pack whenever one is added. */
const MOST_NAMED_CANDIDATES = 3;

export interface Findings {
  relations: (Pick<RelationRow, "from" | "to" | "kind" | "level" | "overrides"> & { statement: number })[];
  unknowns: (Pick<UnknownRow, "reason" | "candidates"> & { call: number })[];
  roles: RoleFinding[];
  /** The calls that a line must still show when it is cut short. */
  telling: number[];
}

export type RoleFinding = Pick<Proof, "role" | "rule" | "level" | "says" | "statements" | "weight">;

export const NO_FINDINGS: Findings = { relations: [], unknowns: [], roles: [], telling: [] };

export function findingsIn(unit: Definition, { program, graph }: Project, proofs: readonly Proof[]): Findings {
  const proving = new Set(proofs.map(({ site }) => site));
  const isTelling = (site: Site): boolean =>
    proving.has(site) || isChosenAtRunTime(site) || (callsProject(site) && !onlyReports(site));
  return {
    relations: graph.shownIn(unit).map(({ from, to, kind, level, overrides, statement }) => ({
      statement,
      from: from.id,
      to: to.id,
      kind,
      level,
      overrides: idsOf(overrides.filter(({ scope }) => scope.kind === "method")),
    })),
    unknowns: graph.unknownSites(unit).flatMap(({ index, verdict }) => {
      if (verdict.is !== "unknown") return [];
      const { reason, candidates, traced } = verdict;
      return {
        call: index,
        reason,
        candidates: traced || candidates.length <= MOST_NAMED_CANDIDATES ? idsOf(candidates) : [],
      };
    }),
    roles: proofs.map(({ role, rule, level, says, statements, weight }) => ({
      role,
      rule,
      level,
      says,
      statements,
      weight,
    })),
    telling: program
      .sitesOf(unit)
      .filter(isTelling)
      .map(({ index }) => index),
  };
}

function idsOf(units: readonly Definition[]): string[] {
  return sortedDistinct(units.map(({ id }) => id));
}
