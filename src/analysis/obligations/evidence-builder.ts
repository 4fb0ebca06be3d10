/** Gathers one option's obligations and the lines that must be shown for them. */

import { accepts } from "../../contract/evidence.js";
import { rowId, shortName } from "../../contract/ids.js";
import type { Citation, Evidence } from "../../contract/knowledge.js";
import type { Cause, ObligationRow } from "../../contract/pack.js";
import type { ObligationKind, ObligationState, Purpose } from "../../contract/vocabulary.js";
import type { Site } from "../../python/graph/judge.js";
import { calleeText, phrase } from "../../python/graph/unit-code.js";
import { BUILTIN_METHODS } from "../../python/link/known-names.js";
import type { Definition } from "../../python/link/source-file.js";
import type { Release } from "../../python/resources/releases.js";
import { methodName } from "../../python/rules/registrar.js";
import type { Proof } from "../../python/rules/rule.js";
import type { Edge } from "../graph/call-graph.js";
import type { Project } from "../project.js";
import type { Bodies } from "../quoting/bodies.js";
import type { Ranking } from "../ranking/ranking.js";
import type { PairedProof, Proofs } from "../roles/roles.js";
import type { Reaches } from "./reachable-code.js";

export interface Context {
  project: Project;
  proofs: Proofs;
  bodies: Bodies;
  ranking: Ranking;
  /** From the primary entries. */
  reaches: Reaches;
  /** The obligations of the sealed pack, by id. */
  sealed: ReadonlyMap<string, ObligationRow>;
}

export interface Claim extends Partial<Pick<ObligationRow, "entry" | "steps" | "evidence" | "cause">> {
  kind: ObligationKind;
  /** Tells it from others of its kind. */
  subject: string;
  state: ObligationState;
  note: string;
  path?: readonly Definition[];
}

export function obligationId(kind: ObligationKind, subject: string): string {
  return rowId("obligation", kind, subject);
}

export class Case {
  private readonly obligations: ObligationRow[] = [];
  private readonly citations: Citation[] = [];
  private readonly cited = new Set<Definition>();

  constructor(private readonly context: Pick<Context, "bodies" | "proofs" | "reaches">) {}

  /** Makes the case answer for what a unit acquires, without citing a line of it. */
  include(unit: Definition): void {
    this.cited.add(unit);
  }

  /** Returns the id of the line's source row. */
  cite(unit: Definition, purpose: Purpose, statement: number): string {
    const line = this.context.bodies.of(unit).line(statement);
    this.citations.push({ unit: unit.id, purpose, lines: [line] });
    this.cited.add(unit);
    return line.id;
  }

  /** Returns the id of the role row. */
  citeProof(unit: Definition, purpose: Purpose, proof: Proof): string[] {
    const role = this.context.bodies.of(unit).roleOf(proof);
    for (const statement of role ? proof.statements : []) this.cite(unit, purpose, statement);
    return role ? [role.id] : [];
  }

  /** Returns the id of the unknown row. */
  citeUnknown(site: Site, purpose: Purpose): string {
    this.cite(site.from, purpose, site.call.statement);
    return this.context.bodies.of(site.from).unknownId(site);
  }

  /** Returns the id of each step, and the first unknown call among them. */
  citePath(edges: readonly Edge[], purpose: Purpose): { steps: string[]; doubt: Site | undefined } {
    const steps = edges.flatMap((edge) => {
      if (edge.is === "candidate") return [this.citeUnknown(edge.site, purpose)];
      if (edge.is === "guess") return [];
      const { home, statement, kind, to } = edge.link;
      this.cite(home, purpose, statement);
      return [this.context.bodies.of(home).relationId(statement, kind, to.id)];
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
      for (const proof of this.context.proofs.of(unit))
        if (proof.fate && accepts("ownership", proof.level)) this.claimOwnership(unit, proof);
    }
    return { obligations: this.obligations, citations: this.citations };
  }

  private claimOwnership(unit: Definition, proof: PairedProof): void {
    const [role] = this.citeProof(unit, "clean-up", proof);
    if (role === undefined || !proof.fate) return;
    const claim = { kind: "ownership" as const, subject: role.slice("role:".length), path: [unit], evidence: [role] };
    const acquires = `${shortName(unit.id)} ${proof.says}`;
    const { release, all, escapes } = proof.fate;
    const runs = (each: Release): boolean => each.unit === unit || this.context.reaches.any.has(each.unit);
    const shown = release && all.find((each) => each.how !== "handler" && runs(each));
    if (shown) {
      const evidence = [role, this.cite(shown.unit, "clean-up", shown.statement)];
      this.claim({
        ...claim,
        state: "met",
        evidence,
        note: shown.how === "with" ? `${acquires}, released by \`with\`` : acquires,
      });
    } else if (release)
      this.claim({
        ...claim,
        state: "unknown",
        note: release.how === "handler" ? acquires : `${acquires}, which no entry is seen to reach`,
      });
    else if (escapes)
      this.claim({ ...claim, state: "unknown", note: `${acquires} and hands it on; its release was not found` });
    else this.claim({ ...claim, state: "unmet", note: `${acquires} and never releases it` });
  }
}

/** The edges along a path, or null if one of them is gone or cannot be cited. */
export function edgesAlong(path: readonly Definition[], { project }: Context): Edge[] | null {
  const edges: Edge[] = [];
  for (const [index, to] of path.slice(1).entries()) {
    const edge = project.graph.from(path[index] as Definition).find((each) => each.to === to && each.is !== "guess");
    if (!edge || !project.mayEnterCore(to)) return null;
    edges.push(edge);
  }
  return edges;
}

/** The path of a sealed obligation, if all its units still exist. */
export function sealedPath(id: string, { project, sealed }: Context): Definition[] | null {
  const ids = sealed.get(id)?.path ?? [];
  const path = ids.flatMap((unit) => project.program.definition(unit) ?? []);
  return path.length > 0 && path.length === ids.length && path.every((unit) => project.mayEnterCore(unit))
    ? path
    : null;
}

/** A method that only built-in types have, such as `strip`, can lead to no code of the project and to no write. */
export function couldHideCode(site: Site): boolean {
  const { verdict } = site;
  if (verdict.is !== "unknown" || site.call.decorates >= 0) return false;
  return (
    verdict.candidates.length > 0 ||
    site.file.expr(site.call.callee).is !== "attribute" ||
    !BUILTIN_METHODS.has(methodName(site))
  );
}

export function describeDoubt(site: Site): string {
  const isSkipped = site.verdict.is === "unknown" && site.verdict.reason === "skipped-file";
  return `${shortName(site.from.id)} calls ${phrase(calleeText(site))}, ${isSkipped ? "which is in a file that was skipped" : "whose target is not proved"}`;
}

function hasParseErrors({ file, scope }: Definition): boolean {
  return file.facts.errors.some((at) => at >= scope.start && at <= scope.end);
}
