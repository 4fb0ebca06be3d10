/** Tests of Python's major version, decided as Python 3 would. A test of the minor version stays open. */
import { allOf, not } from "../facts/fixed-tests.js";
import { type ExprId, NONE, row } from "../facts/model.js";
import type { Named } from "./named.js";
import type { SourceFile } from "./source-file.js";

/** The most expressions looked at for one test, whose variables may refer to each other. */
const MAX_STEPS = 32;
const KNOWN_FLAGS = /(?:^|\.)(?:six|future\.utils)\.PY([23])$/;
const COMPARISONS: Readonly<Record<string, (sign: number) => boolean>> = {
  "==": (sign) => sign === 0,
  "!=": (sign) => sign !== 0,
  "<": (sign) => sign < 0,
  "<=": (sign) => sign <= 0,
  ">": (sign) => sign > 0,
  ">=": (sign) => sign >= 0,
};

interface Resolver {
  resolve(file: SourceFile, id: ExprId): Named[];
  foreignName(file: SourceFile, id: ExprId): string | null;
}

/** Whether a statement stands under a test that Python 3 never passes. */
export function isForOldPython(names: Resolver, file: SourceFile, statement: number): boolean {
  const { clauses, statements } = file.facts;
  for (let at = row(statements, statement).clause; at !== NONE; at = row(clauses, at).parent) {
    const { kind, first, subject } = row(clauses, at);
    if (kind === "if" && truthOf(names, file, subject) === false) return true;
    const head = row(clauses, first);
    if (at !== first && head.kind === "if" && truthOf(names, file, head.subject) === true) return true;
  }
  return false;
}

function truthOf(names: Resolver, file: SourceFile, id: ExprId, budget = { steps: MAX_STEPS }): boolean | null {
  if (id === NONE || budget.steps-- <= 0) return null;
  const expr = file.expr(id);
  const of = (part: ExprId): boolean | null => truthOf(names, file, part, budget);
  if (expr.is === "either") return not(allOf(expr.options.map((option) => not(of(option)))));
  if (expr.is === "operation") {
    if (expr.operator === "not") return not(of(row(expr.operands, 0)));
    if (expr.operator === "and") return allOf(expr.operands.map(of));
    const compare = COMPARISONS[expr.operator];
    if (!compare || expr.operands.length !== 2) return null;
    const sign = versionSign(names, file, row(expr.operands, 0), row(expr.operands, 1));
    return sign === null ? null : compare(sign);
  }
  const [named, ...others] = names.resolve(file, id);
  if (others.length > 0) return null;
  if (named?.is === "variable") return truthOf(names, named.file, named.binding.value, budget);
  const major = named?.is === "foreign" ? KNOWN_FLAGS.exec(named.name)?.[1] : undefined;
  return major === undefined ? null : major === "3";
}

/** How the running version compares with a literal one, if that is the same for every Python 3. */
function versionSign(names: Resolver, file: SourceFile, left: ExprId, right: ExprId): number | null {
  const textOf = (id: ExprId): string => {
    const expr = file.expr(id);
    return expr.is === "constant" ? expr.text : "";
  };
  const [version, literal] = [file.expr(left), file.expr(right)];
  const name = names.foreignName(file, version.is === "item" ? version.of : left);
  if (literal.is === "constant") {
    const isMajor =
      version.is === "item"
        ? name === "sys.version_info" && textOf(version.index) === "0"
        : name === "sys.version_info.major";
    return isMajor && /^\d+$/.test(literal.text) ? 3 - Number(literal.text) : null;
  }
  if (name !== "sys.version_info" || literal.is !== "sequence") return null;
  const [major = "", ...rest] = literal.items.map(textOf);
  if (major === "2") return 1;
  return major === "3" && version.is !== "item" && rest.every((part) => part === "0") ? 1 : null;
}
