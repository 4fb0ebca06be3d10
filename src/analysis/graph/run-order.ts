/** The order of two pieces of code in different units, as far as their callers settle it. */

import { append } from "../../contract/collections.js";
import type { Link } from "../../model/calls.js";
import type { Unit } from "../../model/units.js";
import type { CallGraph } from "./call-graph.js";

const MOST_UNITS = 64;

export interface Place {
  unit: Unit;
  statement: number;
}

/** Whether every way to `place` lies in a unit that also leads to `other`, and cannot run after that there. */
export function neverFollows(graph: CallGraph, place: Place, other: Place): boolean {
  const { project, semantics } = graph;
  const leading = statementsLeadingTo(graph, other);
  const open = [place];
  const callees = new Set<Unit>();
  for (const { unit, statement } of open) {
    const code = project.code(unit);
    const starts = leading.get(unit) ?? [];
    // One branch can follow another in a later call of the unit.
    const mayFollow = (start: number): boolean =>
      code.canFollow(start, statement) || (!code.canFollow(statement, start) && mayRunAgain(graph, unit));
    if (starts.some(mayFollow)) return false;
    if (starts.length > 0 || callees.has(unit)) continue;
    const callers = semantics.links.to(unit);
    if (callers.length === 0 || !callers.every(isCall) || callees.add(unit).size > MOST_UNITS) return false;
    for (const link of callers) if (!semantics.isInert(link)) open.push({ unit: link.from, statement: link.statement });
  }
  return [...callees].every((unit) => graph.to(unit).every(({ is }) => is !== "candidate"));
}

function statementsLeadingTo({ semantics }: CallGraph, { unit, statement }: Place): Map<Unit, number[]> {
  const leading = new Map([[unit, [statement]]]);
  for (const callee of leading.keys()) {
    if (leading.size > MOST_UNITS) break;
    for (const link of semantics.links.to(callee)) if (isCall(link)) append(leading, link.from, link.statement);
  }
  return leading;
}

function mayRunAgain({ project, semantics }: CallGraph, unit: Unit): boolean {
  if (unit.kind === "main" || unit.kind === "module") return false;
  const [only, ...others] = semantics.links.to(unit);
  if (!only || others.length > 0 || !isCall(only)) return true;
  return project
    .code(only.from)
    .clausesOver(only.statement)
    .some(({ kind }) => kind === "loop");
}

function isCall({ kind, from, home }: Link): boolean {
  return kind === "call" && from === home;
}
