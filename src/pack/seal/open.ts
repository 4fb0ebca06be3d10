/** Reads the committed files and checks all that can be checked without the source. */

import { closureFaults } from "../../contract/closure.js";
import { CannotRun, type Diagnostic } from "../../contract/diagnostic.js";
import { digestOf, isSame } from "../../contract/digest.js";
import { PACK_SCHEMA, type Pack } from "../../contract/pack.js";
import { PACK_PATH, PREFIX_PATH } from "../../contract/paths.js";
import { allTables } from "../../contract/rows.js";
import { packSchemaFaults } from "../../contract/schema.js";
import { RENDERER_VERSION } from "../render/render.js";
import { RENDERERS } from "../render/versions.js";
import { hasConflictMarkers, sidesOf } from "./conflicts.js";
import { type Sealed, seal } from "./seal.js";

export interface PackFiles {
  pack: string | null;
  prefix: string | null;
}

export type Opened =
  | { is: "absent" }
  | { is: "sound"; sealed: Sealed }
  /** `remains` has the shape of a pack, and may guide a repair. Nothing in it is trusted. */
  | { is: "broken"; faults: Diagnostic[]; remains: Pack | null };

export const RECERTIFY_HELP = "run `kpack recertify`, and commit .kpack";
const MOST_FAULTS = 5;

/** Throws for a pack from a newer kpack, which this one must neither judge nor rewrite. */
export function openPack(files: PackFiles, rulesVersion: number): Opened {
  const broken = (faults: Diagnostic[], remains: Pack | null, path: string = PACK_PATH): Opened => ({
    is: "broken",
    faults: faults
      .slice(0, MOST_FAULTS)
      .map(({ code, message }) => ({ code, message, location: { path }, help: RECERTIFY_HELP })),
    remains,
  });
  if (files.pack === null)
    return files.prefix === null
      ? { is: "absent" }
      : broken([{ code: "corrupt", message: `${PACK_PATH} is missing` }], null);

  const isConflicted = hasConflictMarkers(files.pack);
  const values = (isConflicted ? sidesOf(files.pack) : [files.pack]).map(parseJson);
  const [unknownVersion] = values.map((each) => versionFault(each, rulesVersion));
  const [value] = values;
  const stored = values.find((each) => packSchemaFaults(each).length === 0) as Pack | undefined;
  const pack = stored ? { ...stored, core: { ...stored.core, ...allTables(stored.core) } } : null;
  if (isConflicted) return broken([{ code: "conflict", message: `${PACK_PATH} has merge-conflict markers` }], pack);
  if (value instanceof SyntaxError)
    return broken([{ code: "corrupt", message: `${PACK_PATH} is not valid JSON: ${value.message}` }], null);
  if (unknownVersion) return broken([unknownVersion], pack);
  const inPack = (fault: Diagnostic): Diagnostic => ({ ...fault, message: `${PACK_PATH}: ${fault.message}` });
  if (!pack) return broken(packSchemaFaults(value).map(inPack), null);

  const unclosed = closureFaults(pack.core);
  if (unclosed.length > 0) return broken(unclosed, pack);
  const resealed = seal(pack.core);
  const own = sealFault(pack, resealed.pack);
  if (own) return broken([own], pack);
  const shown = prefixFault(files.prefix, pack);
  return shown ? broken([shown], pack, PREFIX_PATH) : { is: "sound", sealed: resealed };
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    return error;
  }
}

/** Why this kpack cannot read a pack of these versions, if it cannot. Throws for a newer one. */
function versionFault(value: unknown, rulesVersion: number): Diagnostic | null {
  const { schema, core } = (value ?? {}) as Partial<Pack>;
  const { rules, renderer } = core?.policy ?? {};
  const formatOf = (name: unknown): number => Number(/^kpack\/pack\/v(\d+)$/.exec(String(name))?.[1]);
  const versions: [part: string, sealed: unknown, latest: number, isKnown: boolean][] = [
    ["format", formatOf(schema) || schema, formatOf(PACK_SCHEMA), schema === PACK_SCHEMA],
    ["rules", rules, rulesVersion, Number.isInteger(rules) && Number(rules) >= 0],
    ["renderer", renderer, RENDERER_VERSION, typeof renderer === "number" && renderer in RENDERERS],
  ];
  for (const [part, sealed, latest] of versions) {
    if (typeof sealed !== "number" || sealed <= latest) continue;
    throw new CannotRun({
      code: "newer-pack",
      message: `${PACK_PATH} was written by a newer kpack: it has ${part} version ${sealed}, and this kpack has ${latest}`,
      location: { path: PACK_PATH },
      help: "upgrade kpack; the pack was left as it is",
    });
  }
  // A version that is missing is the schema's to report.
  const [part, sealed] = versions.find(([, each, , isKnown]) => each !== undefined && !isKnown) ?? [];
  const message = `${PACK_PATH} has ${part} version ${JSON.stringify(sealed)}, which this kpack does not know`;
  return part ? { code: "unknown-version", message } : null;
}

function sealFault(pack: Pack, resealed: Pack): Diagnostic | null {
  if (pack.seal.content !== resealed.seal.content)
    return { code: "digest", message: `the core in ${PACK_PATH} does not match its seal` };
  if (pack.seal.prefix !== resealed.seal.prefix)
    return { code: "digest", message: "the sealed prefix is not the one that the core renders to" };
  if (isSame(pack.status, resealed.status)) return null;
  return {
    code: "status",
    message: `the status in ${PACK_PATH} does not follow from its obligations, which make it ${resealed.status.value}`,
  };
}

function prefixFault(prefix: string | null, pack: Pack): Diagnostic | null {
  if (prefix === null) return { code: "corrupt", message: `${PREFIX_PATH} is missing` };
  if (digestOf(prefix) === pack.seal.prefix) return null;
  return hasConflictMarkers(prefix)
    ? { code: "conflict", message: `${PREFIX_PATH} has merge-conflict markers` }
    : { code: "digest", message: `${PREFIX_PATH} is not the text that was sealed` };
}
