/** Calls out of the project that no rule proves to write, and that cannot be ruled out. They only ever raise a doubt. */

import { argumentsIn, isSpread, keywordIn, NONE } from "../../facts/model.js";
import { argumentOf, argumentText, isConstant } from "../../graph/arguments.js";
import { patternsOf } from "../../graph/patterns.js";
import type { Program } from "../../graph/program.js";
import { foreignName, type Site } from "../../graph/sites.js";
import { fileWrite, OPEN, opensNothingDurable, PATH_OPEN } from "./files.js";
import { isLost } from "./harmless.js";

const WRITING_NAME =
  /^(to_(csv|json|excel|parquet|pickle|sql|hdf|feather|netcdf|file)|save\w*|write|write_\w+|imwrite|dump|export\w*|upload\w*|put_(object|item)|(insert|update|delete|replace)_(one|many)|commit|backup|urlretrieve|make_archive|unpack_archive|extractall|mkstemp|mkdtemp)$/;
/** Only as methods of something whose type was lost, as that of a path is in a loop. */
const PATH_METHOD = /^(unlink|rename|rmdir|mkdir|touch|chmod|symlink_to|hardlink_to)$/;
const WRITING_FUNCTION =
  /^os\.((sym)?link|f?truncate|renames|removedirs|mkfifo|mknod|[fl]?ch(mod|own)|utime)$|^shutil\.(chown|copymode|copystat)$|^logging\.config\.(dict|file)Config$|^pathlib\..*\.(l?chmod|hardlink_to|link_to|(copy|move)(_into)?)$/;
/** Streams that are no store, and files, whose opening is judged instead. */
const NOT_A_STORE =
  /^(sys\.std|io\.|builtins\.|asyncio\.|socket\.|subprocess\.|tempfile\.\w+\(\)|tqdm\.|json\.dump|csv\.|http\.server\.)/;
/** These may also be given a buffer, so their mode proves nothing. */
const FILE_CLASS = /^(gzip\.GzipFile|bz2\.BZ2File|lzma\.LZMAFile|tarfile\.TarFile(\.open)?|io\.FileIO)$/;

/** For the calls that write or not by what they are given. Undefined for all others. */
export function mayWriteFiles(site: Site, program: Program): boolean | undefined {
  if (mayOpenToWrite(site, program) || hasWritingOption(site) || passesWriter(site, program)) return true;
  if (foreignName(site, /^pathlib\..*\.write_(text|bytes)$/)) return !opensNothingDurable(site, program);
  return undefined;
}

/** Whether the name of a call that no rule knows suggests a write. Of several doubts, such a one is told. */
export function hasWritingName(site: Site): boolean {
  const name = site.name;
  if (WRITING_NAME.test(name)) return !foreignName(site, NOT_A_STORE);
  // The `replace` of a text takes two.
  const movesPath = name === "replace" && site.call.args.length === 1;
  return ((PATH_METHOD.test(name) || movesPath) && hasLostReceiver(site)) || !!foreignName(site, WRITING_FUNCTION);
}

/** For a call that opens a file, and whose mode is its argument at `modeAt`. */
export function mayHaveWritingMode(site: Site, modeAt: number, { flow }: Program): boolean {
  const { file, call } = site;
  const mode = argumentOf(site, modeAt, "mode");
  if (mode === undefined) return isSpread(call);
  return call.spreadAt !== NONE || patternsOf(flow, file, mode).some((text) => !/^[rbtU]*([:|].*)?$/.test(text));
}

function mayOpenToWrite(site: Site, program: Program): boolean {
  const isRuled = foreignName(site, OPEN) || foreignName(site, PATH_OPEN);
  const modeAt = foreignName(site, OPEN) || foreignName(site, FILE_CLASS) ? 1 : 0;
  // The rule has judged a literal.
  if (isRuled && site.file.literal(argumentOf(site, modeAt, "mode")) !== null) return false;
  const opens =
    isRuled ||
    modeAt === 1 ||
    foreignName(site, /^argparse\.FileType$/) ||
    (site.name === "open" && hasLostReceiver(site));
  return !!opens && mayHaveWritingMode(site, modeAt, program);
}

function hasWritingOption(site: Site): boolean {
  const isGiven = (keyword: string, unless: "True" | "False"): boolean =>
    isSpread(site.call) || (keywordIn(site.call, keyword) !== undefined && !isConstant(site, keyword, unless));
  if (foreignName(site, /^logging\.basicConfig$/)) return isGiven("filename", "False");
  if (foreignName(site, /^tempfile\.(NamedTemporaryFile|TemporaryDirectory)$/)) return isGiven("delete", "True");
  if (foreignName(site, /^fileinput\.(input|FileInput)$/)) return isGiven("inplace", "False");
  return !!foreignName(site, /^os\.open$/) && !argumentText(site, 1, "flags").includes("O_RDONLY");
}

/** As in `atexit.register(os.remove, path)`. */
function passesWriter(site: Site, { flow }: Program): boolean {
  const { file, call } = site;
  if (foreignName(site, /^builtins\.is(instance|subclass)$/)) return false;
  const writers = [WRITING_FUNCTION, ...fileWrite.rows.map(({ names }) => names)];
  return argumentsIn(call)
    .filter((id) => ["name", "attribute"].includes(file.expr(id).is))
    .flatMap((id) => flow.valuesOf(file, id))
    .some((value) => value.is === "foreign" && writers.some((names) => names.test(value.name)));
}

/** Its receiver is an item or an attribute of something outside the project, and so may be anything. */
function hasLostReceiver({ verdict }: Site): boolean {
  const isLostName = (name: string): boolean => isLost(name) || (/\(\)\.\w+\./.test(name) && !NOT_A_STORE.test(name));
  return verdict.is === "foreign" && verdict.names.some(isLostName);
}
