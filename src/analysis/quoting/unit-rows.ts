/** What the analysis found in one unit, as plain data. Statements and calls are indexes into its file's facts. */

import { sortedDistinct } from "../../contract/order.js";
import type { RelationRow, UnknownRow } from "../../contract/pack.js";
import { type CallSite, callsProject, isChosenAtRunTime } from "../../model/calls.js";
import type { Finding } from "../../model/findings.js";
import type { Unit } from "../../model/units.js";
import type { CallGraph } from "../graph/call-graph.js";
import type { Roles } from "../roles/roles.js";

/** More namesakes than this lead nowhere, and would change the pack whenever one is added. */
const MOST_NAMED_CANDIDATES = 3;

export interface UnitRows {
  relations: (Pick<RelationRow, "from" | "to" | "kind" | "level" | "overrides"> & { statement: number })[];
  unknowns: (Pick<UnknownRow, "reason" | "candidates"> & { call: number })[];
  roles: RoleFinding[];
  /** The calls that a line must still show when it is cut short. */
  telling: number[];
}

export type RoleFinding = Pick<Finding, "role" | "rule" | "level" | "effect" | "statements" | "weight">;

export const NO_ROWS: UnitRows = { relations: [], unknowns: [], roles: [], telling: [] };

export function rowsOf(unit: Unit, graph: CallGraph, roles: Roles): UnitRows {
  const { semantics } = graph;
  if (!semantics.isLinked(unit.file)) return NO_ROWS;
  const findings = roles.of(unit);
  const proving = new Set(findings.map(({ site }) => site));
  const isTelling = (site: CallSite): boolean =>
    proving.has(site) || isChosenAtRunTime(site) || (callsProject(site) && !site.onlyReports);
  return {
    relations: semantics.links.shownIn(unit).map(({ from, to, kind, level, overrides, statement }) => {
      const methods = overrides.filter((each) => each.kind === "method");
      return { statement, from: from.id, to: to.id, kind, level, overrides: idsOf(methods) };
    }),
    unknowns: graph.unknownSites(unit).map(({ index, verdict: { reason, candidates, traced } }) => {
      const isLead = traced || candidates.length <= MOST_NAMED_CANDIDATES;
      return { call: index, reason, candidates: isLead ? idsOf(candidates) : [] };
    }),
    roles: findings.map(({ site, fate, highlights, assembles, ...row }) => row),
    telling: semantics.sites(unit).flatMap((site) => (isTelling(site) ? site.index : [])),
  };
}

export function idsOf(units: readonly Unit[]): string[] {
  return sortedDistinct(units.map(({ id }) => id));
}
