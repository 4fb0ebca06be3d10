/** The full name of a route or command: its own label after the prefixes of the tables above it. */
import { append } from "../../contract/collections.js";
import { COMPUTED } from "./arguments.js";
import type { Registration, Table } from "./registrar.js";

export class Labels {
  private readonly joiners = new Map<object, Registration[]>();
  private readonly prefixes = new Map<object, string>();

  constructor(all: readonly Registration[]) {
    for (const each of all) if (each.joins) append(this.joiners, each.joins.key, each);
  }

  of({ kind, label, verb = "", table }: Registration): string {
    if (kind !== "routes" && kind !== "commands") return label;
    const whole = this.prefixOf(table) + label;
    if (kind === "commands") return whole.trim();
    return `${verb} ${whole.startsWith(COMPUTED) ? whole : `/${whole}`}`.replace(/\/{2,}/g, "/").trim();
  }

  private prefixOf(table: Table | undefined): string {
    const joiners = table && this.joiners.get(table.key);
    if (!table || !joiners) return table?.prefix ?? "";
    if (!this.prefixes.has(table.key)) {
      // It stays so for a table that is joined to itself, or in several places.
      this.prefixes.set(table.key, COMPUTED);
      const [only = "", ...others] = new Set(joiners.map((each) => this.prefixOf(each.table) + each.joins?.prefix));
      if (others.length === 0) this.prefixes.set(table.key, only);
    }
    const prefix = this.prefixes.get(table.key) ?? COMPUTED;
    return prefix === COMPUTED && joiners[0]?.joins?.prefix.endsWith(" ") ? `${COMPUTED} ` : prefix;
  }
}
