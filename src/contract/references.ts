import type { Tables } from "./pack.js";
import type { RelationKind, UnitKind } from "./vocabulary.js";

export type TableName = keyof Tables;
export type Row = Tables[TableName][number];

export interface Reference {
  table: TableName;
  /** Holds an id, null or a list of ids. `evidence.unit` is the `unit` of each item of `evidence`. */
  field: string;
  /** Set when the rule is only for relations of these kinds. */
  when?: readonly RelationKind[];
  targets: readonly TableName[];
  /** Set when only units of these kinds will do. */
  kinds?: readonly UnitKind[];
}

/** Every reference field of the core. Closure knows of no reference that is not listed here. */
export const REFERENCES: readonly Reference[] = [
  { table: "units", field: "parent", targets: ["units"] },
  { table: "units", field: "owner", targets: ["owners"] },
  { table: "owners", field: "unit", targets: ["units"] },
  { table: "conditions", field: "owner", targets: ["owners"] },
  { table: "conditions", field: "parent", targets: ["conditions"] },
  { table: "conditions", field: "after", targets: ["conditions"] },
  { table: "sources", field: "unit", targets: ["blocks"] },
  { table: "sources", field: "owner", targets: ["owners"] },
  { table: "sources", field: "conditions", targets: ["conditions"] },
  { table: "sources", field: "opens", targets: ["conditions"] },
  { table: "relations", field: "from", when: ["inherit"], targets: ["units"], kinds: ["class"] },
  {
    table: "relations",
    field: "from",
    when: ["call", "construct", "register", "callback", "release"],
    targets: ["units"],
  },
  { table: "relations", field: "to", when: ["construct", "inherit"], targets: ["units"], kinds: ["class"] },
  // To call a class is to construct it. A module is called by importing or running it.
  {
    table: "relations",
    field: "to",
    when: ["call"],
    targets: ["units"],
    kinds: ["function", "method", "module", "main"],
  },
  { table: "relations", field: "to", when: ["release"], targets: ["units"], kinds: ["function", "method"] },
  { table: "relations", field: "to", when: ["register", "callback"], targets: ["units"] },
  { table: "relations", field: "source", targets: ["sources"] },
  { table: "relations", field: "conditions", targets: ["conditions"] },
  { table: "relations", field: "overrides", targets: ["units"], kinds: ["method"] },
  { table: "unknowns", field: "from", targets: ["units"] },
  { table: "unknowns", field: "source", targets: ["sources"] },
  { table: "unknowns", field: "candidates", targets: ["units"] },
  { table: "roles", field: "unit", targets: ["units"] },
  { table: "roles", field: "sources", targets: ["sources"] },
  { table: "entries", field: "unit", targets: ["units"] },
  { table: "obligations", field: "entry", targets: ["entries"] },
  { table: "obligations", field: "path", targets: ["units"] },
  { table: "obligations", field: "steps", targets: ["relations", "unknowns"] },
  { table: "obligations", field: "evidence", targets: ["entries", "roles", "sources"] },
  { table: "blocks", field: "unit", targets: ["units"] },
  { table: "facts", field: "evidence.unit", targets: ["units"] },
];

/** The ids that `row` holds under `reference`; none when the rule is for rows of another kind. */
export function referredIds(row: Row, { field, when }: Reference): readonly string[] {
  const fields = row as unknown as Record<string, unknown>;
  if (when && !when.includes(fields.kind as RelationKind)) return [];
  const value = field.includes(".") ? nested(fields, field) : fields[field];
  return typeof value === "string" ? [value] : Array.isArray(value) ? value : [];
}

function nested(fields: Record<string, unknown>, path: string): unknown[] {
  const [list = "", key = ""] = path.split(".");
  return (fields[list] as Record<string, unknown>[]).map((item) => item[key]);
}
