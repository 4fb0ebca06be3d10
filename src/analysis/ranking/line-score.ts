/** How much each line of a block tells a reader. Like the ranking, it is never evidence. */
import { groupBy } from "../../contract/collections.js";
import { bestFirst } from "../../contract/order.js";
import type { UnitCode } from "../../python/graph/unit-code.js";
import type { Definition } from "../../python/link/source-file.js";
import { foreignName, isChosenAtRunTime, NOTABLE, onlyReports } from "../../python/rules/rule.js";
import type { Reach } from "../graph/reach.js";
import type { Context } from "../obligations/evidence-builder.js";

/** The second line that proves a role adds less than the first. */
const REPEATED = 0.6;
const LEAST_REPEATED = 0.35;
const LEADS_TO_BLOCK = 2.5;
const HIGHLIGHT = 0.55;
/** A table of branches with one left out misleads, so each of them counts almost as the first does. */
const BRANCH = 1.3;

type Add = (statement: number, amount: number) => void;

export function worthOfLines(
  unit: Definition,
  blocks: ReadonlySet<string>,
  reach: Reach,
  context: Pick<Context, "project" | "proofs" | "bodies">,
): Map<string, number> {
  const worth = new Map<number, number>();
  const add: Add = (statement, amount) => void worth.set(statement, (worth.get(statement) ?? 0) + amount);
  const code = context.project.code.of(unit);
  const reports = new Set(code.sites.filter(onlyReports).map(({ call }) => call.statement));
  const addUnlessReport: Add = (statement, amount) => add(statement, reports.has(statement) ? 0 : amount);
  addProofs(unit, add, context);
  addCalls(unit, blocks, reach, addUnlessReport, context);
  addPlainStatements(code, addUnlessReport);
  const body = context.bodies.of(unit);
  const quotable = new Set(body.statements());
  return new Map(
    [...worth]
      .filter(([statement]) => quotable.has(statement))
      .map(([statement, amount]) => [body.line(statement).id, amount]),
  );
}

function addProofs(unit: Definition, add: Add, { proofs }: Pick<Context, "proofs">): void {
  for (const own of groupBy(proofs.of(unit), ({ role }) => role).values()) {
    const said = new Set<string>();
    for (const [rank, { statements, weight, says, rule, highlights = [] }] of bestFirst(
      own,
      (proof) => proof.weight,
    ).entries()) {
      const factor = Math.max(REPEATED ** rank, LEAST_REPEATED) * (said.has(says) ? REPEATED : 1);
      said.add(says);
      for (const statement of statements) add(statement, (weight + (rank === 0 ? 1.5 : 0)) * factor);
      const each =
        rule === "branch-dispatch" && weight >= NOTABLE ? BRANCH / Math.max(1, highlights.length / 4) : HIGHLIGHT;
      for (const statement of highlights) add(statement, weight * each * factor);
    }
  }
}

function addCalls(
  unit: Definition,
  blocks: ReadonlySet<string>,
  reach: Reach,
  add: Add,
  { project }: Pick<Context, "project">,
): void {
  const best = new Map<number, number>();
  for (const edge of project.graph.from(unit)) {
    if (edge.is === "guess" || (edge.is === "proven" && edge.link.home !== unit)) continue;
    const statement = edge.is === "proven" ? edge.link.statement : edge.site.call.statement;
    const amount = Math.min(
      3,
      (blocks.has(edge.to.id) ? LEADS_TO_BLOCK : 0) + Math.log10(1 + reach.weight(edge.to)) * 0.7,
    );
    best.set(statement, Math.max(best.get(statement) ?? 0, amount * Math.sqrt(edge.strength)));
  }
  for (const [statement, amount] of best) add(statement, amount);
  for (const site of project.graph.unknownSites(unit)) if (isChosenAtRunTime(site)) add(site.call.statement, 1);
}

function addPlainStatements(code: UnitCode, add: Add): void {
  for (const { statement, name } of code.stores) if (name !== null) add(statement, 0.35);
  // A call of a dependency that is made for its effect is often the very thing that a unit is for.
  for (const site of code.foreignSites) {
    if (
      site.call.start - code.statement(site.call.statement).start <= "await ".length &&
      !foreignName(site, /^builtins\./)
    )
      add(site.call.statement, 0.3);
  }
  for (const index of code.statements) {
    const { kind, clause } = code.statement(index);
    // Leaving an endless loop is how it ends, and how a service restarts or stops.
    const endsLoop =
      (kind === "raise" || (kind === "jump" && code.text(index) === "break")) &&
      /^while (True|1):/.test(innermostLoop(code, index));
    if (endsLoop) add(index, 3);
    else if (
      (kind === "return" && clause < 0) ||
      (code.definition.scope.yields.length > 0 && /^yield\b/.test(code.text(index)))
    )
      add(index, 0.6);
    // An early way out is a condition on all that follows it.
    else if (kind === "return" || kind === "raise" || kind === "jump") add(index, 0.3);
    else if (kind === "simple") add(index, 0.15);
  }
}

function innermostLoop(code: UnitCode, statement: number): string {
  const over = code.clausesOver(statement);
  const loop = over.some(({ kind }) => kind === "except") ? undefined : over.find(({ kind }) => kind === "loop");
  return loop ? code.text(loop.header) : "";
}
