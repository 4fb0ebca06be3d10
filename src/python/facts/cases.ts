/** Lowers the head of a `case`: the names that it captures, and the class that it shows the subject to have. */

import { pushAll } from "../../contract/collections.js";
import { fields, type Node } from "../syntax/node.js";
import type { Builder } from "./builder.js";
import { identifier, lower } from "./expressions.js";
import { type ExprId, NONE, row } from "./model.js";
import { narrow, narrowTo } from "./narrowing.js";

export function lowerCase(b: Builder, clause: Node): void {
  const { clauses } = b.facts;
  const patterns = clause.children.filter((child) => child.type === "case_pattern");
  const [only] = patterns;
  const type = only && patterns.length === 1 ? classMatchedBy(b, only) : NONE;
  const subject = clauses[row(clauses, b.clause).parent]?.subject ?? NONE;
  if (type !== NONE && subject !== NONE) narrowTo(b, subject, type, clause.start);
  bindCaptures(b, patterns, clause.start);
  for (const guard of fields(clause, "guard")) narrow(b, lower(b, guard.children[0]), guard.end);
}

/** The classes of `A()`, `A() | B()` or `A() as a`; NONE for a pattern that can match anything else. */
function classMatchedBy(b: Builder, pattern: Node): ExprId {
  let node = pattern;
  while ((node.type === "case_pattern" || node.type === "as_pattern") && node.children[0]) node = node.children[0];
  const choices = node.type === "union_pattern" ? node.children : [node];
  // `_` and `None` leave no node of their own.
  const isOnlyClasses = choices.every(({ type }) => type === "class_pattern") && !hasBareChoice(b, node);
  if (!isOnlyClasses) return NONE;
  return b.add({ is: "either", options: choices.map((choice) => dottedName(b, choice.children[0]?.children ?? [])) });
}

function hasBareChoice(b: Builder, { type, start, end, children }: Node): boolean {
  if (type !== "union_pattern") return false;
  const ends = [start, ...children.map((child) => child.end)];
  return ends.some((from, index) => /\w/.test(b.source.slice(from, children[index]?.start ?? end)));
}

function dottedName(b: Builder, [first, ...rest]: Node[]): ExprId {
  return rest.reduce(
    (of, part) => b.add({ is: "attribute", of, name: identifier(b, part), at: part.start, statement: b.statement }),
    lower(b, first),
  );
}

function bindCaptures(b: Builder, patterns: Node[], at: number): void {
  const open = [...patterns];
  for (let node = open.pop(); node; node = open.pop()) {
    const [first, second] = node.children;
    if (node.type === "identifier") b.bind(identifier(b, node), b.opaque, at);
    else if (node.type === "as_pattern" && first && second) {
      b.bind(identifier(b, second), b.opaque, at, classMatchedBy(b, first));
      open.push(first);
    }
    // The first part of these patterns names a class or a keyword; a dotted name is a value to compare with.
    else if (node.type === "class_pattern" || node.type === "keyword_pattern") pushAll(open, node.children.slice(1));
    else if (node.type !== "dotted_name" || node.children.length === 1) pushAll(open, node.children);
  }
}
