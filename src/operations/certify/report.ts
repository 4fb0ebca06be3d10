/** What build, verify and recertify answer, for the terminal and as JSON. */

import type { Knowledge } from "../../analysis/knowledge.js";
import { type Diagnostic, PAST_PROJECT_LIMIT, type SkippedFile, UNREAD_NOTEBOOK } from "../../contract/diagnostic.js";
import { pathOf } from "../../contract/ids.js";
import { longestLineBytes, MESSAGE_LIMIT } from "../../contract/message.js";
import { type Core, PACK_SCHEMA, type Pack, type Seal } from "../../contract/pack.js";
import { storedCore } from "../../contract/rows.js";
import { lineAt } from "../../contract/text.js";
import { VERSION } from "../../contract/version.js";
import type { Outcome } from "../../pack/compile/compile.js";

export interface Certificate {
  snapshot: string;
  /** Today's lines of each owner. For module and class code, from its first owned statement to its last. */
  owners: { id: string; path: string; startLine: number; endLine: number }[];
  skipped: readonly SkippedFile[];
}

export interface Report extends Outcome {
  /** Null when the run ended before the source was read. */
  certificate: Certificate | null;
  warnings: readonly Diagnostic[];
  /** Whether the committed files were changed. */
  written: boolean;
  /** The change in knowledge, a sentence each. */
  changes: readonly string[];
  /** Files whose edits can change only the snapshot digest and the skipped files of this report. */
  unconsulted: readonly string[];
}

export interface ReportDocument
  extends Pick<Pack, "schema" | "scenario" | "status">,
    Omit<Report, "sealed" | "unconsulted"> {
  core: ReturnType<typeof storedCore> | null;
  seal: Seal | null;
  delivery: { bytes: number; limit: number };
}

export function reportOf(outcome: Outcome, knowledge: Knowledge | null, extra: Partial<Report> = {}): Report {
  const skipped = skipWarnings(knowledge?.project.skipped ?? []);
  return {
    status: outcome.status,
    diagnostics: outcome.diagnostics,
    sealed: outcome.sealed,
    certificate: knowledge && certificateOf(outcome.sealed?.pack.core, knowledge),
    written: false,
    changes: [],
    ...extra,
    warnings: [...(extra.warnings ?? []), ...(knowledge?.warnings ?? []), ...skipped],
    unconsulted: knowledge?.unconsulted ?? [],
  };
}

/** A warning for each skipped file, but only one for all notebooks, and one for all that is past the project's limit. */
export function skipWarnings(skipped: readonly SkippedFile[]): Diagnostic[] {
  const unread = skipped.filter(({ reason }) => reason === PAST_PROJECT_LIMIT);
  const notebooks = skipped.filter(({ reason }) => reason === UNREAD_NOTEBOOK);
  const each: Diagnostic[] = skipped
    .filter(({ reason }) => reason !== PAST_PROJECT_LIMIT && reason !== UNREAD_NOTEBOOK)
    .map(({ path, reason }) => ({ code: "skipped", message: `${path} was skipped: ${reason}`, location: { path } }));
  if (notebooks[0]) {
    const others = notebooks.length > 1 ? ` and ${notebooks.length - 1} more` : "";
    each.push({ code: "skipped", message: `notebooks are not read: ${notebooks[0].path}${others}` });
  }
  if (!unread[0]) return each;
  const tooLarge = {
    code: "project-limit",
    message: `${PAST_PROJECT_LIMIT}; files left unread: ${unread.length}, such as ${unread[0].path}`,
    notes: ["`build --json` names them all under `certificate.skipped`"],
    help: "name the entries that matter, which are read first, or leave folders out with `exclude`",
  };
  return [tooLarge, ...each];
}

export function documentOf({ sealed, status, unconsulted: _, ...rest }: Report): ReportDocument {
  const delivery = { bytes: sealed ? longestLineBytes(sealed.prefix, VERSION) : 0, limit: MESSAGE_LIMIT };
  return {
    schema: PACK_SCHEMA,
    scenario: "A",
    status,
    core: sealed && storedCore(sealed.pack.core),
    seal: sealed?.pack.seal ?? null,
    delivery,
    ...rest,
  };
}

function certificateOf(core: Core | undefined, knowledge: Knowledge): Certificate {
  const owners = (core?.owners ?? []).map(({ id, unit, whole }) => {
    const sources = core?.sources.filter(({ owner }) => owner === id) ?? [];
    const body = knowledge.body(whole ? unit : (sources[0]?.unit ?? unit));
    const lines = whole ? [] : body.lines.filter((line) => sources.some((source) => source.id === line.id));
    const end = lines.at(-1)?.end;
    const endLine = end === undefined ? body.unit.endLine : lineAt(body.fileText, end);
    return { id, path: pathOf(unit), startLine: lines[0]?.number ?? body.unit.startLine, endLine };
  });
  return { snapshot: knowledge.project.snapshot, owners, skipped: knowledge.project.skipped };
}
