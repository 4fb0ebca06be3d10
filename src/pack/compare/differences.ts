import { isSame } from "../../contract/digest.js";
import type { Core } from "../../contract/pack.js";
import type { Row, TableName } from "../../contract/references.js";

export type Difference<Table extends TableName = TableName> = {
  [Name in Table]: { table: Name; id: string; sealed: Core[Name][number] | null; current: Core[Name][number] | null };
}[Table];

const TABLES: readonly TableName[] = [
  "entries",
  "obligations",
  "facts",
  "outline",
  "blocks",
  "owners",
  "sources",
  "conditions",
  "relations",
  "unknowns",
  "roles",
  "units",
];

/** The rows that differ between two cores, whatever their order. */
export function differences(sealed: Core, current: Core): Difference[] {
  return TABLES.flatMap((table) => {
    const [before, after] = [byId(sealed[table]), byId(current[table])];
    return [...new Set([...before.keys(), ...after.keys()])]
      .map((id) => ({ table, id, sealed: before.get(id) ?? null, current: after.get(id) ?? null }) as Difference)
      .filter((each) => !isSame(each.sealed, each.current));
  });
}

/** A difference in terms of its row and field, for when there is no plainer account. */
export function describeRow({ table, id, sealed, current }: Difference): string {
  if (!sealed) return `${table}[${id}] is missing from the pack`;
  if (!current) return `${table}[${id}] does not follow from the source`;
  const fields = new Map<string, unknown>(Object.entries(current));
  const [field, value] = Object.entries(sealed).find(([key, each]) => !isSame(each, fields.get(key))) ?? [""];
  return `${table}[${id}].${field} is ${JSON.stringify(value)}, and the source gives ${JSON.stringify(fields.get(field))}`;
}

function byId(rows: readonly Row[]): Map<string, Row> {
  return new Map(rows.map((row) => ["id" in row ? row.id : row.unit, row]));
}
