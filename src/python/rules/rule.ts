/** The two forms of a rule: rows of data about calls that leave the project, and a function over a unit's code. */

import { put } from "../../contract/collections.js";
import type { Level, Role } from "../../contract/vocabulary.js";
import type { Actions } from "../../model/effects.js";
import type { Finding } from "../../model/findings.js";
import type { Program } from "../graph/program.js";
import type { Site } from "../graph/sites.js";
import type { PythonCode } from "../graph/unit-code.js";
import type { SourceFile } from "../link/source-file.js";
import type { Closers } from "../resources/releases.js";

/** A finding as a rule gives it. With a `site`, its statement and its level are that call's unless they are given. */
export type Match = Pick<Finding, "effect" | "weight" | "highlights" | "assembles"> & {
  level?: Level;
  acquires?: Closers | undefined;
} & ({ site: Site; statements?: number[] } | { site?: undefined; statements: number[] });

export interface CodeRule {
  id: string;
  role: Role;
  /** `callsIn` gives what the call rules of the same role match in any unit. */
  find(code: PythonCode, callsIn: (code: PythonCode) => Match[]): Iterable<Match>;
}

/** An argument by its position and keyword, the receiver, or whatever a function reads. Null means no match. */
export type Operand =
  [position: number, keyword?: string] | "receiver" | ((site: Site, code: PythonCode) => string | null | undefined);

export interface CallRow<Kind extends keyof Actions = keyof Actions> {
  /** Tested against resolved names, never against the spelling at the call. `()` stands for a call's result. */
  names: RegExp;
  action: Actions[Kind];
  weight: number;
  target?: Operand;
  detail?: Operand;
  name?: string | Exclude<Operand, unknown[] | string>;
  /** A closer look, for a call that does not always have the effect. */
  when?(site: Site, code: PythonCode): boolean;
  /** Set when the call acquires something that must be given back. */
  acquires?: Closers;
}

/** Several libraries may give rows under one id. The first row that matches a call wins. */
export interface CallRule {
  id: string;
  role: Role;
  rows: readonly (CallRow & { kind: keyof Actions })[];
}

export type Rule = CodeRule | CallRule;

export function callRule<Kind extends keyof Actions>(
  { id, role, kind }: { id: string; role: Role; kind: Kind },
  rows: readonly CallRow<Kind>[],
): CallRule {
  return { id, role, rows: rows.map((row) => ({ ...row, kind })) };
}

/** For what a rule works out once for a whole file. */
export function perFile<T>(find: (file: SourceFile, program: Program) => T): (file: SourceFile, program: Program) => T {
  const known = perProgram(() => new Map<SourceFile, T>());
  return (file, program) => known(program).get(file) ?? put(known(program), file, find(file, program));
}

export function perProgram<T>(find: (program: Program) => T): (program: Program) => T {
  const known = new WeakMap<Program, T>();
  return (program) => known.get(program) ?? put(known, program, find(program));
}
