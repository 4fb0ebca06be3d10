/** Gathers one option's obligations and the lines that must be shown for them. */

import { accepts } from "../../contract/evidence.js";
import { rowId, shortName } from "../../contract/ids.js";
import type { Cause, ObligationRow } from "../../contract/pack.js";
import { quoted } from "../../contract/text.js";
import type { ObligationKind, ObligationState, Purpose } from "../../contract/vocabulary.js";
import type { CallSite } from "../../model/calls.js";
import type { Finding, Release } from "../../model/findings.js";
import type { Project } from "../../model/project.js";
import { mayEnterCore } from "../../model/project.js";
import type { Unit } from "../../model/units.js";
import type { CallGraph, Edge } from "../graph/call-graph.js";
import { neverFollows } from "../graph/run-order.js";
import type { QuotableBody, Wording } from "../quoting/bodies.js";
import type { Line } from "../quoting/lines.js";
import type { Roles } from "../roles/roles.js";
import type { ReachableCode } from "./reachable-code.js";

export interface Citation {
  unit: string;
  purpose: Purpose;
  lines: Line[];
}

/** One way to discharge a requirement: the obligations as they then stand, and what must be shown for them. */
export interface Evidence {
  obligations: ObligationRow[];
  citations: Citation[];
}

/** Obligations that are met together, such as those of one entry. */
export interface Requirement {
  id: string;
  /** Preferred first. All give the requirement the same state, so that no budget can change a status. */
  options: Evidence[];
}

export interface Context {
  project: Project;
  graph: CallGraph;
  roles: Roles;
  /** From the primary entries. */
  reachable: ReachableCode;
  bodyOf(unit: Unit): QuotableBody;
  phraseOf: Wording;
  /** The obligations of the sealed pack, by id. */
  sealed: ReadonlyMap<string, ObligationRow>;
  /** Other evidence is looked for even where the sealed path holds. */
  searchesAlways: boolean;
}

export interface Claim extends Partial<Pick<ObligationRow, "entry" | "steps" | "evidence" | "cause">> {
  kind: ObligationKind;
  /** Tells it from others of its kind. */
  subject: string;
  state: ObligationState;
  note: string;
  path?: readonly Unit[];
}

export function obligationId(kind: ObligationKind, subject: string): string {
  return rowId("obligation", kind, subject);
}

export class EvidenceBuilder {
  private readonly obligations: ObligationRow[] = [];
  private readonly citations: Citation[] = [];
  private readonly cited = new Set<Unit>();

  constructor(private readonly context: Context) {}

  /** Makes the evidence answer for what a unit acquires, without citing a line of it. */
  include(unit: Unit): void {
    this.cited.add(unit);
  }

  /** Returns the id of the line's source row. */
  cite(unit: Unit, purpose: Purpose, statement: number): string {
    const line = this.context.bodyOf(unit).line(statement);
    this.citations.push({ unit: unit.id, purpose, lines: [line] });
    this.cited.add(unit);
    return line.id;
  }

  /** Returns the id of the role row. */
  citeFinding(unit: Unit, purpose: Purpose, finding: Finding): string[] {
    const role = this.context.bodyOf(unit).roleOf(finding);
    for (const statement of role ? finding.statements : []) this.cite(unit, purpose, statement);
    return role ? [role.id] : [];
  }

  /** Returns the id of the unknown row. */
  citeUnknown(site: CallSite, purpose: Purpose): string {
    this.cite(site.from, purpose, site.statement);
    return this.context.bodyOf(site.from).unknownId(site);
  }

  /** Returns the id of each step, and the first unknown call among them. */
  citePath(edges: readonly Edge[], purpose: Purpose): { steps: string[]; doubt: CallSite | undefined } {
    const steps = edges.flatMap((edge) => {
      if (edge.is === "candidate") return [this.citeUnknown(edge.site, purpose)];
      if (edge.is === "guess") return [];
      const { home, statement, kind, to } = edge.link;
      this.cite(home, purpose, statement);
      return [this.context.bodyOf(home).relationId(statement, kind, to.id)];
    });
    return { steps, doubt: edges.find((edge) => edge.is === "candidate")?.site };
  }

  claim({
    kind,
    subject,
    state,
    note,
    entry = null,
    path = [],
    steps = [],
    evidence = [],
    cause,
  }: Claim): ObligationState {
    const broken = state === "met" ? path.find(hasParseErrors) : undefined;
    const why: Cause | undefined = broken ? { is: "unread-file", subject: broken.file.path } : cause;
    this.obligations.push({
      id: obligationId(kind, subject),
      kind,
      required: state !== "not-applicable",
      state: broken ? "unknown" : state,
      entry,
      path: path.map(({ id }) => id),
      steps,
      evidence,
      note: broken ? `${broken.id} has syntax errors, so what was read of it may be wrong` : note,
      ...(why && { cause: why }),
    });
    return broken ? "unknown" : state;
  }

  /** Adds an ownership obligation for each resource that a cited block acquires, also those that this brings in. */
  close(): Evidence {
    for (const unit of this.cited) {
      for (const finding of this.context.roles.of(unit))
        if (finding.fate && accepts("ownership", finding.level)) this.claimOwnership(unit, finding);
    }
    return { obligations: this.obligations, citations: this.citations };
  }

  private claimOwnership(unit: Unit, finding: Finding): void {
    const [role] = this.citeFinding(unit, "clean-up", finding);
    if (role === undefined || !finding.fate) return;
    const claim = { kind: "ownership" as const, subject: role.slice("role:".length), path: [unit], evidence: [role] };
    const acquires = `${shortName(unit.id)} ${this.context.phraseOf(finding.effect, unit)}`;
    const { release, all, escapes, releasesLast } = finding.fate();
    const runs = (each: Release): boolean => each.unit === unit || this.context.reachable.any.has(each.unit);
    const acquisition = { unit, statement: finding.site?.statement ?? unit.header };
    const isEarly = (each: Release): boolean =>
      each.unit !== unit && neverFollows(this.context.graph, each, acquisition);
    const shown = release && all.find((each) => each.how !== "handler" && runs(each) && !isEarly(each));
    if (shown) {
      const evidence = [role, this.cite(shown.unit, "clean-up", shown.statement)];
      this.claim({
        ...claim,
        state: "met",
        evidence,
        note: shown.how === "with" ? `${acquires}, released by \`with\`` : acquires,
      });
    } else if (release) {
      const why = runs(release) ? "which is not seen to run after that" : "which no entry is seen to reach";
      this.claim({ ...claim, state: "unknown", note: release.how === "handler" ? acquires : `${acquires}, ${why}` });
    } else if (releasesLast)
      this.claim({
        ...claim,
        state: "unknown",
        note: `${acquires} again and again; only the last is seen to be released`,
      });
    else if (escapes)
      this.claim({ ...claim, state: "unknown", note: `${acquires} and hands it on; its release was not found` });
    else this.claim({ ...claim, state: "unmet", note: `${acquires} and never releases it` });
  }
}

/** The edges along a path, or null if one of them is gone or cannot be cited. */
export function edgesAlong(path: readonly Unit[], { project, graph }: Context): Edge[] | null {
  const edges: Edge[] = [];
  for (const [index, to] of path.slice(1).entries()) {
    const edge = graph.from(path[index] as Unit).find((each) => each.to === to && each.is !== "guess");
    if (!edge || !mayEnterCore(project, to)) return null;
    edges.push(edge);
  }
  return edges;
}

/** The path of a sealed obligation, if all its units still exist. */
export function sealedPath(id: string, { project, sealed }: Context): Unit[] | null {
  const ids = sealed.get(id)?.path ?? [];
  const path = ids.flatMap((unit) => project.unit(unit) ?? []);
  return path.length > 0 && path.length === ids.length && path.every((unit) => mayEnterCore(project, unit))
    ? path
    : null;
}

export function describeDoubt(site: CallSite): string {
  const isSkipped = site.verdict.is === "unknown" && site.verdict.reason === "skipped-file";
  return `${shortName(site.from.id)} calls ${quoted(site.callee)}, ${isSkipped ? "which is in a file that was skipped" : "whose target is not proved"}`;
}

function hasParseErrors({ file, start, end }: Unit): boolean {
  return file.errors.some((at) => at >= start && at <= end);
}
