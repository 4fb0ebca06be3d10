/** The one registry of tables. Schema, closure, sorting, serialising, the delta and verify all read it. */
import type { Tables } from "./pack.js";
import type { RelationKind, UnitKind } from "./vocabulary.js";

export type TableName = keyof Tables;
export type Row<Name extends TableName = TableName> = Tables[Name][number];

export interface FieldReference<Field extends string = string> {
  /** Holds an id, null or a list of ids. `evidence.unit` is the `unit` of each item of `evidence`. */
  field: Field | `${Field}.${string}`;
  /** Set when the rule is only for relations of these kinds. */
  when?: readonly RelationKind[];
  targets: readonly TableName[];
  /** Set when only units of these kinds will do. */
  kinds?: readonly UnitKind[];
}

export interface Table<Field extends string = string> {
  /** The rules version that added the table, if the first release lacked it. An older pack does not have it. */
  since?: number;
  /** The field that names a row, where that is not `id`. */
  key?: Field;
  /** The order of the rows has a meaning, so they are not sorted by their key. */
  ordered?: true;
  /** The rows say nothing by themselves, so each must be reachable from a row of another table. */
  supporting?: true;
  /** A task's delta has this table too. */
  inDelta?: true;
  /** Its rows say what the project is and does, and take no slot. */
  inBrief?: true;
  /** These lists are samples: a row is true while each of its items is. */
  sampled?: readonly Field[];
  /** Closure knows of no reference that is not listed here. */
  references: readonly FieldReference<Field>[];
}

function to<Field extends string>(target: TableName, ...fields: Field[]): FieldReference<Field>[] {
  return fields.map((field) => ({ field, targets: [target] }));
}

const BRIEF = { since: 2, inBrief: true } as const;

/** In the order of pack.json. */
export const TABLES = {
  units: { supporting: true, inDelta: true, references: [...to("units", "parent"), ...to("owners", "owner")] },
  owners: { supporting: true, inDelta: true, references: to("units", "unit") },
  conditions: {
    supporting: true,
    inDelta: true,
    references: [...to("owners", "owner"), ...to("conditions", "parent", "after")],
  },
  sources: {
    inDelta: true,
    references: [...to("blocks", "unit"), ...to("owners", "owner"), ...to("conditions", "conditions", "opens")],
  },
  relations: {
    inDelta: true,
    references: [
      { field: "from", when: ["inherit"], targets: ["units"], kinds: ["class"] },
      { field: "from", when: ["call", "construct", "register", "callback", "release"], targets: ["units"] },
      { field: "to", when: ["construct", "inherit"], targets: ["units"], kinds: ["class"] },
      // To call a class is to construct it. A module is called by importing or running it.
      { field: "to", when: ["call"], targets: ["units"], kinds: ["function", "method", "module", "main"] },
      { field: "to", when: ["release"], targets: ["units"], kinds: ["function", "method"] },
      { field: "to", when: ["register", "callback"], targets: ["units"] },
      ...to("sources", "source"),
      ...to("conditions", "conditions"),
      { field: "overrides", targets: ["units"], kinds: ["method"] },
    ],
  },
  unknowns: { inDelta: true, references: [...to("units", "from", "candidates"), ...to("sources", "source")] },
  roles: { inDelta: true, references: [...to("units", "unit"), ...to("sources", "sources")] },
  entries: { references: to("units", "unit") },
  obligations: {
    inDelta: true,
    references: [
      ...to("entries", "entry"),
      ...to("units", "path"),
      { field: "steps", targets: ["relations", "unknowns"] },
      { field: "evidence", targets: ["entries", "roles", "sources"] },
    ],
  },
  blocks: { key: "unit", ordered: true, inDelta: true, references: to("units", "unit") },
  outline: { references: [] },
  facts: { inDelta: true, references: [{ field: "evidence.unit", targets: ["units"] }] },
  about: { ...BRIEF, references: [] },
  lists: { ...BRIEF, references: [] },
  processes: { ...BRIEF, references: to("units", "handler") },
  flows: { ...BRIEF, references: [{ field: "steps.unit", targets: ["units"] }] },
  routes: { ...BRIEF, references: to("units", "handler", "source") },
  models: { ...BRIEF, sampled: ["fields"], references: to("units", "unit", "refers") },
  tasks: { ...BRIEF, references: to("units", "handler", "source") },
  commands: { ...BRIEF, references: to("units", "handler", "source") },
  settings: { ...BRIEF, references: to("units", "source") },
  services: { ...BRIEF, sampled: ["usedIn"], references: to("units", "usedIn") },
  extensions: { ...BRIEF, sampled: ["implementers"], references: to("units", "unit", "implementers") },
  checks: { ...BRIEF, references: [] },
} satisfies { [Name in TableName]: Table<keyof Row<Name> & string> };
