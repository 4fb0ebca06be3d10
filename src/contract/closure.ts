import type { Diagnostic } from "./diagnostic.js";
import { accepts, pathMayCross } from "./evidence.js";
import type { Tables } from "./pack.js";
import { idOf, REFERENCES, REGISTRY, referredIds, rowsById, TABLE_NAMES } from "./rows.js";
import type { Row, TableName } from "./tables.js";
import { LANE_OF_PURPOSE } from "./vocabulary.js";

type Index = { [Name in TableName]: Map<string, Row<Name>> };

/**
 * What the schema cannot check, for a core that has passed it. A reference that does not resolve is reported
 * once: the later checks pass over it.
 */
export function closureFaults(core: Tables): Diagnostic[] {
  const index = Object.fromEntries(TABLE_NAMES.map((name) => [name, rowsById(name, core)])) as Index;
  return [
    ...duplicateIds(core),
    ...brokenReferences(core, index),
    ...brokenParentChains(index),
    ...spansOutsideOwners(core, index),
    ...mixedOwners(core, index),
    ...misplacedBlocks(core, index),
    ...unprovedObligations(core, index),
    ...orphans(index),
  ].map((message) => ({ code: "closure", message }));
}

function at(table: TableName, row: Row): string {
  return `${table}[${idOf(table, row)}]`;
}

function* duplicateIds(core: Tables): Iterable<string> {
  for (const table of TABLE_NAMES) {
    const seen = new Set<string>();
    for (const row of core[table]) {
      if (seen.has(idOf(table, row))) yield `${at(table, row)} appears more than once`;
      seen.add(idOf(table, row));
    }
  }
}

function* brokenReferences(core: Tables, index: Index): Iterable<string> {
  for (const reference of REFERENCES) {
    const { table, field, targets, kinds } = reference;
    for (const row of core[table]) {
      for (const id of referredIds(row, reference)) {
        const kind = kinds && index.units.get(id)?.kind;
        const fault = !targets.some((target) => index[target].has(id))
          ? `not in ${targets.join(" or ")}`
          : kind && !kinds.includes(kind) && `a ${kind}, not a ${kinds.join(" or ")}`;
        if (fault) yield `${at(table, row)}.${field} refers to ${id}, which is ${fault}`;
      }
    }
  }
}

function* brokenParentChains(index: Index): Iterable<string> {
  for (const unit of index.units.values()) {
    if (unit.kind === "module" && unit.parent !== null) yield `${at("units", unit)} is a module but has a parent`;
    if (unit.kind !== "module" && unit.parent === null) yield `${at("units", unit)} is a ${unit.kind} with no parent`;
  }
  for (const table of ["units", "conditions"] as const) {
    // Each row is walked once, and marked with the row from which that walk began.
    const walkedFrom = new Map<string, string>();
    for (const start of index[table].keys()) {
      let id: string | null = start;
      while (id !== null && !walkedFrom.has(id)) {
        walkedFrom.set(id, start);
        id = index[table].get(id)?.parent ?? null;
        if (id !== null && walkedFrom.get(id) === start) yield `${table}[${id}] is its own ancestor`;
      }
    }
  }
}

function* spansOutsideOwners(core: Tables, index: Index): Iterable<string> {
  for (const table of ["conditions", "sources"] as const) {
    for (const row of core[table]) {
      const owner = index.owners.get(row.owner);
      const [start, end] = row.span;
      if (owner && !(0 <= start && start <= end && end <= owner.length)) {
        yield `${at(table, row)}.span ${start}..${end} does not lie inside its owner, of length ${owner.length}`;
      }
    }
  }
}

function* mixedOwners(core: Tables, index: Index): Iterable<string> {
  for (const reference of REFERENCES.filter(({ targets }) => targets.includes("conditions"))) {
    for (const row of core[reference.table]) {
      if (!("span" in row) || !index.owners.has(row.owner)) continue;
      for (const id of referredIds(row, reference)) {
        const owner = index.conditions.get(id)?.owner;
        if (owner !== undefined && owner !== row.owner && index.owners.has(owner)) {
          yield `${at(reference.table, row)}.${reference.field} refers to ${id}, which has another owner`;
        }
      }
    }
  }
  for (const source of core.sources) {
    const owner = index.units.get(source.unit)?.owner;
    if (owner && owner !== source.owner && index.owners.has(owner) && index.owners.has(source.owner)) {
      yield `${at("sources", source)}.owner is ${source.owner}, but the owner of its block is ${owner}`;
    }
  }
}

function* misplacedBlocks(core: Tables, index: Index): Iterable<string> {
  for (const block of core.blocks) {
    if (index.units.get(block.unit)?.owner === null) yield `${at("blocks", block)} is a unit with no owner`;
    const lane = LANE_OF_PURPOSE[block.purpose];
    if (block.lane !== lane) {
      yield `${at("blocks", block)}.lane is ${block.lane}, but its purpose, ${block.purpose}, puts it in ${lane}`;
    }
  }
}

function* unprovedObligations(core: Tables, index: Index): Iterable<string> {
  for (const obligation of core.obligations.filter(({ state }) => state === "met")) {
    const subject = `${at("obligations", obligation)} is met`;
    if (obligation.evidence.length === 0) yield `${subject} without evidence`;
    for (const id of obligation.evidence) {
      const level = (index.entries.get(id) ?? index.roles.get(id))?.level;
      if (level && !accepts(obligation.kind, level)) {
        yield `${subject} by ${id}, but ${obligation.kind} does not accept ${level} evidence`;
      }
    }
    for (const id of obligation.steps) {
      const level = index.relations.get(id)?.level;
      if (index.unknowns.has(id)) yield `${subject}, but its path crosses ${id}`;
      if (level && !pathMayCross(level)) yield `${subject}, but its path crosses ${id}, which is only ${level}`;
    }
  }
}

function* orphans(index: Index): Iterable<string> {
  const reached = new Map<Row, TableName>();
  for (const table of TABLE_NAMES.filter((name) => !REGISTRY[name].supporting)) {
    for (const row of index[table].values()) reached.set(row, table);
  }
  // A map's iterator also visits the rows added on the way.
  for (const [row, table] of reached) {
    for (const reference of REGISTRY[table].references) {
      for (const id of referredIds(row, reference)) {
        for (const target of reference.targets) {
          const referred = index[target].get(id);
          if (referred) reached.set(referred, target);
        }
      }
    }
  }
  for (const table of TABLE_NAMES) {
    for (const row of index[table].values()) {
      if (!reached.has(row)) yield `${at(table, row)} is an orphan: no evidence leads to it`;
    }
  }
}
