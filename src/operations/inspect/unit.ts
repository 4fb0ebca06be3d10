/** All that is known of one unit. */

import type { Area, Neighbour, UnknownCall } from "../../contract/catalogue.js";
import { pathOf } from "../../contract/ids.js";
import type { Knowledge, Unit } from "../../contract/knowledge.js";
import type { FactRow, RoleRow } from "../../contract/pack.js";
import { findUnit } from "../project/load.js";

export interface UnitView {
  unit: Unit;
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
  const { catalogue } = knowledge;
  const { id } = unit;
  return {
    unit,
    area: catalogue.areas.get(pathOf(id)) ?? "side",
    source: catalogue.listing(id),
    roles: knowledge.body(id).roles.map(({ role, level, says }) => ({ role, level, says })),
    callers: catalogue.callers(id),
    callees: catalogue.callees(id),
    unknowns: catalogue.unknownCalls(id),
    tests: catalogue.tests(id),
    facts: facts.filter(({ evidence }) => evidence.some((each) => each.unit === id)),
  };
}
