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
  /** Closure knows of no reference that is not listed here. */
  references: readonly FieldReference<Field>[];
}

const toUnits = <Field extends string>(field: Field): FieldReference<Field> => ({ field, targets: ["units"] });

/** In the order of pack.json. */
export const TABLES = {
  units: { supporting: true, inDelta: true, references: [toUnits("parent"), { field: "owner", targets: ["owners"] }] },
  owners: { supporting: true, inDelta: true, references: [toUnits("unit")] },
  conditions: {
    supporting: true,
    inDelta: true,
    references: [
      { field: "owner", targets: ["owners"] },
      { field: "parent", targets: ["conditions"] },
      { field: "after", targets: ["conditions"] },
    ],
  },
  sources: {
    inDelta: true,
    references: [
      { field: "unit", targets: ["blocks"] },
      { field: "owner", targets: ["owners"] },
      { field: "conditions", targets: ["conditions"] },
      { field: "opens", targets: ["conditions"] },
    ],
  },
  relations: {
    inDelta: true,
    references: [
      { ...toUnits("from"), when: ["inherit"], kinds: ["class"] },
      { ...toUnits("from"), when: ["call", "construct", "register", "callback", "release"] },
      { ...toUnits("to"), when: ["construct", "inherit"], kinds: ["class"] },
      // To call a class is to construct it. A module is called by importing or running it.
      { ...toUnits("to"), when: ["call"], kinds: ["function", "method", "module", "main"] },
      { ...toUnits("to"), when: ["release"], kinds: ["function", "method"] },
      { ...toUnits("to"), when: ["register", "callback"] },
      { field: "source", targets: ["sources"] },
      { field: "conditions", targets: ["conditions"] },
      { ...toUnits("overrides"), kinds: ["method"] },
    ],
  },
  unknowns: {
    inDelta: true,
    references: [toUnits("from"), { field: "source", targets: ["sources"] }, toUnits("candidates")],
  },
  roles: { inDelta: true, references: [toUnits("unit"), { field: "sources", targets: ["sources"] }] },
  entries: { references: [toUnits("unit")] },
  obligations: {
    inDelta: true,
    references: [
      { field: "entry", targets: ["entries"] },
      toUnits("path"),
      { field: "steps", targets: ["relations", "unknowns"] },
      { field: "evidence", targets: ["entries", "roles", "sources"] },
    ],
  },
  blocks: { key: "unit", ordered: true, inDelta: true, references: [toUnits("unit")] },
  outline: { references: [] },
  facts: { inDelta: true, references: [{ field: "evidence.unit", targets: ["units"] }] },
} satisfies { [Name in TableName]: Table<keyof Row<Name> & string> };
