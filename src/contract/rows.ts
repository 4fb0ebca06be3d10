/** What can be done with the rows of any table, by its entry in the registry. */
import type { BriefTable } from "./brief.js";
import { sortedBy } from "./order.js";
import type { Core, Tables } from "./pack.js";
import { type FieldReference, type Row, TABLES, type Table, type TableName } from "./tables.js";
import type { RelationKind } from "./vocabulary.js";

export type Reference = FieldReference & { table: TableName };
type Fields = Record<string, unknown>;

export const REGISTRY: Readonly<Record<TableName, Table>> = TABLES;
export const TABLE_NAMES = Object.keys(TABLES) as readonly TableName[];
export const BRIEF_TABLES = TABLE_NAMES.filter((name) => REGISTRY[name].inBrief) as readonly BriefTable[];
export const REFERENCES: readonly Reference[] = TABLE_NAMES.flatMap((table) =>
  REGISTRY[table].references.map((reference) => ({ table, ...reference })),
);

export function fieldsOf(row: Row): Fields {
  return row as unknown as Fields;
}

export function idOf(table: TableName, row: Row): string {
  return fieldsOf(row)[REGISTRY[table].key ?? "id"] as string;
}

export function rowsById(table: TableName, tables: Tables): Map<string, Row> {
  return new Map(tables[table].map((row) => [idOf(table, row), row]));
}

/** Every table, in the registry's order. A table that `tables` lacks is empty. */
export function allTables(tables: Partial<Tables>): Tables {
  return Object.fromEntries(TABLE_NAMES.map((name) => [name, tables[name] ?? []])) as unknown as Tables;
}

/** The tables that a pack has under this version of the rules. */
export function tablesUnder(rules: number): TableName[] {
  return TABLE_NAMES.filter((name) => (REGISTRY[name].since ?? 0) <= rules);
}

/** A core as pack.json holds it. In memory it also has, empty, the tables that later versions added. */
export function storedCore(core: Core): Pick<Core, "name" | "policy"> & Partial<Tables> {
  const { name, policy } = core;
  return { name, policy, ...Object.fromEntries(tablesUnder(policy.rules).map((table) => [table, core[table]])) };
}

export function sortedTables(tables: Tables): Tables {
  const names = TABLE_NAMES.filter((name) => !REGISTRY[name].ordered);
  const sorted = names.map((name) => [name, sortedBy<Row>(tables[name], (row) => idOf(name, row))]);
  return allTables({ ...tables, ...Object.fromEntries(sorted) });
}

/** The ids that `row` holds under `reference`; none when the rule is for rows of another kind. */
export function referredIds(row: Row, { field, when }: FieldReference): readonly string[] {
  const fields = fieldsOf(row);
  if (when && !when.includes(fields.kind as RelationKind)) return [];
  const [outer = "", inner] = field.split(".");
  const value = inner ? (fields[outer] as Fields[]).map((item) => item[inner]) : fields[outer];
  return typeof value === "string" ? [value] : Array.isArray(value) ? value : [];
}
