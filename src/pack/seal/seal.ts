/** A core as the two committed files. */
import { canonicalize } from "json-canonicalize";
import { contentDigest, digestOf } from "../../contract/digest.js";
import { type Core, PACK_SCHEMA, type Pack } from "../../contract/pack.js";
import { idOf, REGISTRY, tablesUnder } from "../../contract/rows.js";
import { computeStatus } from "../../contract/status.js";
import type { TableName } from "../../contract/tables.js";
import { render } from "../render/render.js";

export interface Sealed {
  pack: Pack;
  prefix: string;
}

export function seal(core: Core): Sealed {
  const prefix = render(core);
  const status = computeStatus({ obligations: core.obligations });
  const digests = { content: contentDigest(core), prefix: digestOf(prefix) };
  return { pack: { schema: PACK_SCHEMA, scenario: "A", status, core, seal: digests }, prefix };
}

/** One row a line, so that a diff shows the rows that changed. */
export function serialise({ schema, scenario, status, core, seal }: Pack): string {
  const table = (name: TableName): string => {
    // The key that names a row comes first; the others are sorted.
    const rows = core[name].map((row) =>
      JSON.stringify({ [REGISTRY[name].key ?? "id"]: idOf(name, row), ...JSON.parse(canonicalize(row)) }),
    );
    return `"${name}": ${rows.length > 0 ? `[\n${rows.join(",\n")}\n]` : "[]"}`;
  };
  const fields = (values: object): string[] =>
    Object.entries(values).map(([key, value]) => `"${key}": ${canonicalize(value)}`);
  const object = (members: string[]): string => `{\n${members.join(",\n")}\n}`;
  const coreText = object([
    ...fields({ name: core.name, policy: core.policy }),
    ...tablesUnder(core.policy.rules).map(table),
  ]);
  return `${object([...fields({ schema, scenario, status }), `"core": ${coreText}`, ...fields({ seal })])}\n`;
}
