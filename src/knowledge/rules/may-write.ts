/** Calls out of the project that no rule proves to write, and that cannot be ruled out. They only ever raise a doubt. */

import { HOLE } from "../../python/facts/model.js";
import { patternsOf } from "../../python/graph/patterns.js";
import type { Site } from "../../python/graph/sites.js";
import type { Program } from "../../python/program.js";
import { argumentOf } from "./arguments.js";
import { methodName } from "./registrar.js";
import { foreignName } from "./rule.js";
import { OPEN, PATH_OPEN } from "./stdlib/file-write.js";
import { DATABASE, writtenTable } from "./stdlib/sql-write.js";

const RUNS_SQL = new RegExp(`${DATABASE}.*\\.execute(many|script)?$`);
const WRITING_NAME =
  /^(to_(csv|json|excel|parquet|pickle|sql|hdf|feather|netcdf|file)|save\w*|write|write_\w+|imwrite|dump|export\w*|upload\w*|put_(object|item)|(insert|update|delete|replace)_(one|many)|commit|urlretrieve|make_archive|unpack_archive|extractall|mkstemp|mkdtemp)$/;
/** Streams that are no store, and files, whose opening is judged instead. */
const NOT_A_STORE =
  /^(sys\.std|io\.|builtins\.|asyncio\.|socket\.|subprocess\.|tempfile\.\w+\(\)|tqdm\.|json\.dump|csv\.|http\.server\.)/;
const WRITING_OPTIONS =
  /\bbasicConfig\([^)]*\bfilename\s*=|\bNamedTemporaryFile\([^)]*\bdelete\s*=\s*False|\b(FileType|click\.File)\(\s*(mode\s*=\s*)?["'][wax]/;
const OPTIONS_LENGTH = 300;

export function mayWrite(site: Site, program: Program): boolean {
  const { flow } = program;
  const { file, call } = site;
  const mode = foreignName(site, OPEN)
    ? argumentOf(site, 1, "mode")
    : foreignName(site, PATH_OPEN)
      ? argumentOf(site, 0, "mode")
      : undefined;
  if (mode !== undefined && mode >= 0)
    return file.literal(mode) === null && patternsOf(flow, file, mode).some((text) => !/^[rbtU]*$/.test(text));
  if (foreignName(site, RUNS_SQL))
    return (
      writtenTable(site, { program }) !== null ||
      patternsOf(flow, file, call.args[0]).some((text) => text.trimStart().startsWith(HOLE))
    );
  if (WRITING_NAME.test(methodName(site))) return !foreignName(site, NOT_A_STORE);
  return (
    /^(basicConfig|NamedTemporaryFile|File(Type)?)$/.test(methodName(site)) &&
    WRITING_OPTIONS.test(file.text.slice(call.start, call.start + OPTIONS_LENGTH))
  );
}
