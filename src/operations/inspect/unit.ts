/** All that is known of one unit. */

import type { Neighbour, UnknownCall } from "../../analysis/graph/neighbours.js";
import type { Knowledge } from "../../analysis/knowledge.js";
import type { LocatedUnit } from "../../analysis/quoting/lines.js";
import { present } from "../../contract/collections.js";
import type { FactRow, RoleRow } from "../../contract/pack.js";
import type { Area } from "../../model/units.js";
import { findUnit } from "../project/load.js";

export interface UnitView {
  unit: LocatedUnit;
  /** Calls are followed only in the product. */
  area: Area;
  /** The unit's lines from `unit.startLine` on, with their layout, and with credentials masked. */
  source: string[];
  roles: Pick<RoleRow, "role" | "level" | "says">[];
  callers: Neighbour[];
  callees: Neighbour[];
  unknowns: UnknownCall[];
  tests: Neighbour[];
  facts: FactRow[];
}

export function viewUnit(written: string, knowledge: Knowledge, facts: readonly FactRow[]): UnitView {
  const unit = findUnit(written, knowledge);
  const { id } = unit;
  return {
    unit,
    area: knowledge.project.areaOf(present(knowledge.project.unit(id), id).file),
    source: knowledge.listing(id),
    roles: knowledge.body(id).roles.map(({ role, level, says }) => ({ role, level, says })),
    callers: knowledge.callers(id),
    callees: knowledge.callees(id),
    unknowns: knowledge.unknownCalls(id),
    tests: knowledge.tests(id),
    facts: facts.filter(({ evidence }) => evidence.some((each) => each.unit === id)),
  };
}
