/** What rules read from the arguments of a call. */
import { COMPUTED } from "../../model/effects.js";
import { type ExprId, HOLE, keywordIn, NONE } from "../facts/model.js";
import type { SourceFile } from "../link/source-file.js";
import { argumentsAt, oneLine, shownText } from "../text/quote.js";
import { variablesOf } from "./patterns.js";
import type { Program } from "./program.js";
import type { Site } from "./sites.js";

const MOST_STEPS = 8;

/** By position, or else by keyword. A position of NONE asks for the keyword alone. */
export function argumentOf({ call }: Site, position: number, keyword = ""): ExprId | undefined {
  return call.args[position] ?? (keyword === "" ? undefined : keywordIn(call, keyword));
}

export function isConstant(site: Site, keyword: string, text: "True" | "False"): boolean {
  return isBoolean(site.file, argumentOf(site, NONE, keyword), text);
}

export function isBoolean(file: SourceFile, id: ExprId | undefined, text: "True" | "False"): boolean {
  const value = file.facts.expressions[id ?? NONE];
  return value?.is === "constant" && value.text === text;
}

/**
 * A string argument, or the constant that it names, masked like any quoted literal.
 * What an f-string takes in is never spelled out: it may be a token.
 */
export function textArgument(
  site: Site,
  position: number,
  keyword: string,
  program: Program,
  tidy = (text: string): string => text,
): string | undefined {
  const id = argumentOf(site, position, keyword);
  if (id === undefined) return undefined;
  const [variable, ...rivals] = variablesOf(program.flow, site.file, id);
  const expr = variable ? variable.file.facts.expressions[variable.binding.value] : site.file.expr(id);
  if (expr?.is === "constant" && expr.text === "None") return undefined;
  if (expr?.is !== "text" || rivals.length > 0) return COMPUTED;
  return shownText(tidy(expr.text.replaceAll(HOLE, COMPUTED)), variable ? `${variable.binding.name} = ` : "");
}

/** The call that gives an expression its value, through variables that have one binding, and through `with`. */
export function makerOf(file: SourceFile, id: ExprId | undefined, program: Program, steps = 0): Site | undefined {
  const expr = file.facts.expressions[id ?? NONE];
  if (id === undefined || !expr || steps > MOST_STEPS) return undefined;
  if (expr.is === "call") return program.sitesOfFile(file)[expr.call];
  if (expr.is === "entered") return makerOf(file, expr.of, program, steps + 1);
  const [named, ...rivals] = program.names.resolve(file, id);
  return named?.is === "variable" && rivals.length === 0
    ? makerOf(named.file, named.binding.value, program, steps + 1)
    : undefined;
}

/** What stands before the last dot of the callee. */
export function receiverText({ file, call }: Site): string {
  return oneLine(file.text.slice(call.start, call.at)).replace(/\s*\.$/, "");
}

/** An argument as written, by position or else by keyword. */
export function argumentText({ file, call }: Site, position: number, keyword = ""): string {
  const written = argumentsAt(file.text, call.calleeEnd);
  const found =
    position < call.args.length
      ? written[position]
      : written.find((text) => text.startsWith(`${keyword}=`))?.slice(keyword.length + 1);
  return found ?? written[position] ?? "";
}

/** The class of the project of which an expression is always an instance. */
export function classNameOf(file: SourceFile, id: ExprId | undefined, program: Program): string | undefined {
  const values = id === undefined ? [] : program.flow.valuesOf(file, id);
  const [first, ...others] = new Set(values.map((value) => (value.is === "instance" ? value.of : undefined)));
  return others.length === 0 ? first?.definition.scope.name : undefined;
}
