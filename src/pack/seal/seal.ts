/** A core as the two committed files. */
import { canonicalize } from "json-canonicalize";
import { contentDigest, digestOf } from "../../contract/digest.js";
import { type Core, PACK_SCHEMA, type Pack } from "../../contract/pack.js";
import { computeStatus } from "../../contract/status.js";
import { render } from "../render/v1/render.js";

export interface Sealed {
  pack: Pack;
  prefix: string;
}

export function seal(core: Core): Sealed {
  const prefix = render(core);
  const status = computeStatus({ obligations: core.obligations });
  return {
    pack: {
      schema: PACK_SCHEMA,
      scenario: "A",
      status,
      core,
      seal: { content: contentDigest(core), prefix: digestOf(prefix) },
    },
    prefix,
  };
}

/** One row a line, so that a diff shows the rows that changed. */
export function serialise({ schema, scenario, status, core, seal }: Pack): string {
  const field = (key: string, value: unknown): string => {
    const isTable = Array.isArray(value) && value.length > 0;
    return `"${key}": ${isTable ? `[\n${value.map(rowText).join(",\n")}\n]` : canonicalize(value)}`;
  };
  const tables = Object.entries(core).map(([key, value]) => field(key, value));
  const fields = [
    field("schema", schema),
    field("scenario", scenario),
    field("status", status),
    `"core": {\n${tables.join(",\n")}\n}`,
    field("seal", seal),
  ];
  return `{\n${fields.join(",\n")}\n}\n`;
}

/** The key that names a row comes first; the others are sorted. */
function rowText(row: Record<string, unknown>): string {
  const name = "id" in row ? "id" : "unit";
  return JSON.stringify({ [name]: row[name], ...JSON.parse(canonicalize(row)) });
}
