/** What a call writes to: a file that lasts, a temporary one, or no file at all. */

import { type ExprId, NONE } from "../../facts/model.js";
import { argumentOf, isConstant } from "../../graph/arguments.js";
import { variablesOf } from "../../graph/patterns.js";
import type { Program } from "../../graph/program.js";
import { foreignName } from "../../graph/sites.js";
import type { SourceFile } from "../../link/source-file.js";

const MOST_STEPS = 8;
const BUFFER = /^(io\.(Bytes|String)IO|c?StringIO\.StringIO)\(\)$|^sys\.(__)?std(out|err)/;
const PATH =
  /^(builtins\.(str|input|open)\(|os\.(path\.|getenv|environ|fspath)|pathlib\.|argparse\.|(gzip|bz2|lzma)\.open\()/;
const BUILDS_PATH = /^(os\.path\.(join|abspath)|os\.fspath|pathlib\.\w*Path|builtins\.str)$/;

/** Whether it is sure to be a path, or a file that was opened. Many writers also take a buffer. */
export function isFileOrPath(file: SourceFile, id: ExprId | undefined, program: Program): boolean {
  if (id === undefined || isTransient(file, id, program)) return false;
  const expr = file.expr(id);
  if (expr.is === "operation" && ["/", "+", "%"].includes(expr.operator)) return true;
  const values = program.flow.valuesOf(file, id);
  return values.length > 0 && values.every((value) => value.is === "foreign" && PATH.test(value.name));
}

/** A buffer, a pipe, or a temporary file or folder that removes itself, with all that lies in it. */
export function isTransient(file: SourceFile, id: ExprId | undefined, program: Program): boolean {
  const values = id === undefined ? [] : program.flow.valuesOf(file, id);
  const isBuffer = values.length > 0 && values.every((value) => value.is === "foreign" && BUFFER.test(value.name));
  return isBuffer || startsTransient(file, id, program, 0);
}

function startsTransient(file: SourceFile, id: ExprId | undefined, program: Program, steps: number): boolean {
  const expr = file.facts.expressions[id ?? NONE];
  if (id === undefined || !expr || steps > MOST_STEPS) return false;
  const starts = (part: ExprId | undefined): boolean => startsTransient(file, part, program, steps + 1);
  switch (expr.is) {
    case "text":
      return expr.text.startsWith("\0") && starts(expr.holes[0]);
    case "operation":
      return starts(expr.operands[0]);
    case "entered":
    case "unpacked":
      return starts(expr.of);
    case "attribute":
      return expr.name === "name" && starts(expr.of);
    case "name": {
      const [only, ...rivals] = variablesOf(program.flow, file, id);
      return !!only && rivals.length === 0 && startsTransient(only.file, only.binding.value, program, steps + 1);
    }
    case "call": {
      const site = program.sitesOfFile(file)[expr.call];
      if (!site) return false;
      if (foreignName(site, BUILDS_PATH)) return starts(site.call.args[0]);
      if (site.name === "joinpath") return starts(site.receiver);
      const removesItself = argumentOf(site, NONE, "delete") === undefined || isConstant(site, "delete", "True");
      return removesItself && !!foreignName(site, /^tempfile\.\w*Temporary(File|Directory)$|^os\.(pipe2?|openpty)$/);
    }
    default:
      return false;
  }
}
