/** The full path of a route or name of a command: its own part after the prefixes of the tables above it. */

import { append } from "../../contract/collections.js";
import { COMPUTED, type Effect } from "../../model/effects.js";
import type { Registered, Table } from "./registrar.js";

export class Prefixes {
  private readonly joiners = new Map<object, Registered[]>();
  private readonly prefixes = new Map<object, string>();

  constructor(all: readonly Registered[]) {
    for (const each of all) if (each.joins) append(this.joiners, each.joins.key, each);
  }

  applyTo({ effect, table }: Registered): Effect {
    if (effect.kind === "command") return { ...effect, name: (this.prefixOf(table) + effect.name).trim() };
    if (effect.kind !== "route") return effect;
    const whole = this.prefixOf(table) + effect.path;
    return { ...effect, path: (whole.startsWith(COMPUTED) ? whole : `/${whole}`).replace(/\/{2,}/g, "/") };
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
