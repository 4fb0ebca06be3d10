import { isSame } from "../../contract/digest.js";
import type { Core } from "../../contract/pack.js";
import type { Row, TableName } from "../../contract/references.js";

export type Difference<Table extends TableName = TableName> = {
  [Name in Table]: { table: Name; id: string; sealed: Core[Name][number] | null; today: Core[Name][number] | null };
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

/** Row by row, whatever their order. */
export function differences(sealed: Core, today: Core): Difference[] {
  return TABLES.flatMap((table) => {
    const [before, after] = [byId(sealed[table]), byId(today[table])];
    return [...new Set([...before.keys(), ...after.keys()])]
      .map((id) => ({ table, id, sealed: before.get(id) ?? null, today: after.get(id) ?? null }) as Difference)
      .filter((each) => !isSame(each.sealed, each.today));
  });
}

/** For a difference that has no plainer account. */
export function describeRow({ table, id, sealed, today }: Difference): string {
  if (!sealed) return `${table}[${id}] is missing from the pack`;
  if (!today) return `${table}[${id}] does not follow from the source`;
  const fields = new Map<string, unknown>(Object.entries(today));
  const [field, value] = Object.entries(sealed).find(([key, each]) => !isSame(each, fields.get(key))) ?? [""];
  return `${table}[${id}].${field} is ${JSON.stringify(value)}, and the source gives ${JSON.stringify(fields.get(field))}`;
}

function byId(rows: readonly Row[]): Map<string, Row> {
  return new Map(rows.map((row) => ["id" in row ? row.id : row.unit, row]));
}
