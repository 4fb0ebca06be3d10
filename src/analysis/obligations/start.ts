/** The duty of one primary entry: its body, the path to its work, and how that path fails. */

import { accepts } from "../../contract/evidence.js";
import { shortName } from "../../contract/ids.js";
import type { Duty, Evidence } from "../../contract/knowledge.js";
import { bestFirst } from "../../contract/order.js";
import type { ObligationState } from "../../contract/vocabulary.js";
import { type Entry, entryId } from "../../model/entries.js";
import type { Site } from "../../python/graph/judge.js";
import type { Definition } from "../../python/link/source-file.js";
import { methodName } from "../../python/rules/registrar.js";
import { MINOR } from "../../python/rules/rule.js";
import type { Edge } from "../graph/call-graph.js";
import { isProvenEdge } from "../graph/call-graph.js";
import { openingStatement } from "../roles/roles.js";
import {
  Case,
  type Context,
  couldHideCode,
  describeDoubt,
  edgesAlong,
  obligationId,
  sealedPath,
} from "./evidence-builder.js";
import { dispatchProof, mainPaths } from "./main-path.js";
import { sameStateAsBest } from "./options.js";

export function startDuty(entry: Entry, context: Context): Duty {
  const subject = entryId(entry).slice("entry:".length);
  const option = (path: Definition[] | null): Evidence | null => {
    const edges = path && entry.starts.some(({ unit }) => unit === path[0]) ? edgesAlong(path, context) : null;
    return path && edges && argue(entry, subject, path, edges, context);
  };
  const sealed = option(sealedPath(obligationId("orchestration", subject), context));
  return { id: entryId(entry), options: sameStateAsBest(mainPaths(entry, context).map(option), sealed) };
}

function argue(entry: Entry, subject: string, path: Definition[], edges: Edge[], context: Context): Evidence {
  const argued = new Case(context);
  const claim = { subject, entry: entryId(entry) };
  const start = entry.form === "public-api" ? (path[0] as Definition) : entry.unit;
  const code = context.project.code.of(start);
  const statement = start === entry.unit && entry.statement !== undefined ? entry.statement : openingStatement(code);
  if (statement < 0) {
    argued.claim({ ...claim, kind: "entry", state: "unmet", path: [start], note: `${start.id} is empty` });
    return argued.close();
  }
  const evidence = [entryId(entry), argued.cite(start, "evidence", statement)];
  argued.claim({
    ...claim,
    kind: "entry",
    state: "met",
    path: [start],
    evidence,
    note: `${entry.name} starts at ${shortName(start.id)}`,
  });

  const goal = path.at(-1) as Definition;
  const { steps, doubt: onTheWay } = argued.citePath(edges, "evidence");
  const proof = dispatchProof(context.proofs.of(goal));
  const shown = proof
    ? argued.citeProof(goal, "evidence", proof)
    : [argued.cite(goal, "evidence", goal === start ? statement : openingStatement(context.project.code.of(goal)))];
  const atTheEnd = doubtAt(goal, context) ?? path.map((unit) => callIntoUnread(unit, context)).find(Boolean);
  if (atTheEnd) steps.push(argued.citeUnknown(atTheEnd, "evidence"));
  const doubt = onTheWay ?? atTheEnd;
  const note = doubt
    ? describeDoubt(doubt)
    : `${entry.name} reaches ${shortName(goal.id)}${proof ? `, which ${proof.says}` : ""}`;
  const state = argued.claim({
    ...claim,
    kind: "orchestration",
    state: doubt ? "unknown" : "met",
    path,
    steps,
    evidence: shown,
    note,
  });
  argueFailure(argued, claim, path, state, context);
  return argued.close();
}

/** The real main path may go on in a file that was skipped or misread, so no other can stand in for it. */
function callIntoUnread(unit: Definition, { project }: Context): Site | undefined {
  const unknown = project.graph.unknownSites(unit);
  const near = [unit.file, ...project.program.importsOf(unit.file).flatMap(({ file }) => file ?? [])];
  const broken = near.filter(({ facts }) => facts.errors.length > 0);
  return unknown.find(
    (site) =>
      site.verdict.is === "unknown" &&
      (site.verdict.reason === "skipped-file" ||
        (couldHideCode(site) &&
          broken.some(
            ({ text }) => text.includes(`def ${methodName(site)}`) || text.includes(`class ${methodName(site)}`),
          ))),
  );
}

/** The call that decides what runs next, when it is unknown. */
function doubtAt(goal: Definition, { project, proofs }: Context): Site | undefined {
  const unknown = project.graph.unknownSites(goal);
  const dispatch = dispatchProof(proofs.direct(goal));
  if (dispatch || project.graph.from(goal).some(isProvenEdge)) return unknown.find((site) => site === dispatch?.site);
  // The path would end here only because the calls that go on are not understood.
  return unknown.find(
    (site) =>
      couldHideCode(site) &&
      site.verdict.is === "unknown" &&
      (site.verdict.candidates.length > 0 || site.verdict.reason !== "untyped-receiver"),
  );
}

/** The functions that the project's own decorators put around a unit. */
function wrappersOf(unit: Definition, { project }: Context): Definition[] {
  const decorators = project.code
    .of(unit)
    .decorations.flatMap(({ verdict }) => (verdict.is === "function" ? [verdict.target.definition] : []));
  return decorators.filter((decorator) => project.mayEnterCore(decorator)).flatMap((decorator) => decorator.inner);
}

function argueFailure(
  argued: Case,
  claim: { subject: string; entry: string },
  path: Definition[],
  orchestration: ObligationState,
  context: Context,
): void {
  const { project, proofs } = context;
  // A context manager around the path's code catches for it.
  const managers = path.flatMap((unit) =>
    project.graph
      .from(unit)
      .filter(
        (edge) =>
          isProvenEdge(edge) && project.mayEnterCore(edge.to) && project.program.flow.styleOf(edge.to).isContextManager,
      ),
  );
  const places = [
    ...[...path, ...path.flatMap((unit) => wrappersOf(unit, context))].map((unit) => ({ unit, by: [] as Edge[] })),
    ...managers.map((edge) => ({ unit: edge.to, by: [edge] })),
  ];
  const handlers = places.flatMap((place) =>
    proofs
      .of(place.unit)
      .filter(({ rule, level }) => rule === "handles-error" && accepts("failure", level))
      .map((proof) => ({ ...place, proof })),
  );
  const [handler] = bestFirst(
    handlers.filter(({ by, proof }) => by.length === 0 || proof.weight > MINOR),
    ({ proof }) => proof.weight,
  );
  if (handler) {
    const { unit, by, proof } = handler;
    const { steps } = argued.citePath(by, "call-site");
    const evidence = argued.citeProof(unit, "handler", proof);
    argued.claim({
      ...claim,
      kind: "failure",
      state: "met",
      path: [...by.map(({ from }) => from), unit],
      steps,
      evidence,
      note: `${shortName(unit.id)} ${proof.says}`,
    });
  } else if (orchestration === "met")
    argued.claim({ ...claim, kind: "failure", state: "not-applicable", note: "the main path has no handler" });
  else
    argued.claim({
      ...claim,
      kind: "failure",
      state: "unknown",
      note: "the main path has no handler as far as it is proved",
    });
}
