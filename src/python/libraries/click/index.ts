import { NOTABLE } from "../../../model/findings.js";
import { argumentOf } from "../../graph/arguments.js";
import type { Program } from "../../graph/program.js";
import { foreignName, type Site } from "../../graph/sites.js";
import { commandLine } from "../../rules/commands.js";
import type { Library } from "../../rules/library.js";
import type { CodeRule } from "../../rules/rule.js";
import { mayHaveWritingMode } from "../stdlib/may-write.js";
import { exitsProcess } from "../stdlib/processes.js";
import { findCommands } from "./commands.js";

const CLICK = String.raw`^(rich_|async)?click\.`;
const PRINTS = new RegExp(`${CLICK}s?echo$`);
const OPTION = new RegExp(`${CLICK}(option|argument)\\(\\)$`);

/** A command's options and arguments, which stand in its decorators. */
const options: CodeRule = {
  id: "click-options",
  role: "config",
  *find({ unit, program }) {
    const [first, ...others] = program.decoratorsOf(unit).filter((site) => foreignName(site, OPTION));
    const weight = others.length > 2 ? NOTABLE : NOTABLE / 2;
    if (first) yield { effect: { kind: "setting", action: "options" }, statements: [first.statement], weight };
  },
};

const HARMLESS = `${CLICK}((command|group|option|argument|\\w+_option|make_pass_decorator)(\\(\\))?|pass_context|pass_obj|(un)?style|prompt|confirm|pause|getchar|clear|progressbar(\\(\\)\\.update)?|format_filename|wrap_text|get_(current_context|app_dir|\\w+_stream)|(\\w+\\.)?(Path|Choice|IntRange|FloatRange|DateTime|Tuple|Option|Argument|Command|Group|Abort|Exit|\\w*(Error|Exception|Parameter|Usage))|(Context|get_current_context)\\(\\)\\.(exit|abort|fail|get_help|ensure_object|find_\\w+)|(Group|group(\\(\\))?)\\(\\)\\.(add_command|(command|group)(\\(\\))?))$`;

/** Printing writes no durable state, unless it is given a file of its own. */
export function printsToFile(site: Site, program: Program): boolean {
  const file = argumentOf(site, 1, "file");
  return file !== undefined && !/^sys\.std(out|err)$/.test(program.names.foreignName(site.file, file) ?? "");
}

export const click: Library = {
  ...commandLine({ id: "click-command", packages: /click|^(cloup|flask|quart)$/ }, findCommands),
  rules: [options, exitsProcess(/^click\.exceptions\.Exit$/)],
  harmless: new RegExp(HARMLESS),
  mayWrite(site, program) {
    if (foreignName(site, PRINTS)) return printsToFile(site, program);
    return foreignName(site, /^click\.File$/) ? mayHaveWritingMode(site, 0, program) : undefined;
  },
};
