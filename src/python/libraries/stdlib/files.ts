import { MAJOR, MINOR, NOTABLE } from "../../../model/findings.js";
import { NONE } from "../../facts/model.js";
import { argumentOf, argumentText, makerOf, receiverText } from "../../graph/arguments.js";
import type { Program } from "../../graph/program.js";
import { foreignName, type Site } from "../../graph/sites.js";
import type { PythonCode } from "../../graph/unit-code.js";
import { type CallRule, callRule } from "../../rules/rule.js";
import { isTransient } from "./targets.js";

export const OPEN = /^(builtins|io|codecs|gzip|bz2|lzma|tarfile|aiofiles)\.open$|^os\.fdopen$|^zipfile\.ZipFile$/;
export const PATH_OPEN = pathMethod("open");
const SHELF = /^(shelve|dbm(\.\w+)?)\.open$/;
const KEEPS_NOTHING =
  /\bdev_?null\b|["']\/dev\/(null|tty|console|std(out|err)|fd\/\d)["']|std(out|err)_*\.fileno\(\)|^[12]$/i;
const WRITES = { id: "file-write", role: "persistence", kind: "file-write" } as const;
const CLOSED = { methods: ["close"] };
const CLEANED_UP = { methods: ["close", "cleanup"] };
const CLOSED_BY_NUMBER = { methods: [], functions: /^os\.(close|fdopen)$/ };

function pathMethod(names: string): RegExp {
  return new RegExp(String.raw`^(pathlib|anyio)\.\w*Path\b.*\.(${names})$`);
}

/** Opens a file or makes a temporary one. Does not prove who closes it. */
export const fileHandle = callRule({ id: "file-handle", role: "resource", kind: "acquire" }, [
  { names: OPEN, action: "file", target: [0, "file"], weight: MINOR / 2, acquires: CLOSED },
  { names: PATH_OPEN, action: "file", target: "receiver", weight: MINOR / 2, acquires: CLOSED },
  { names: /^os\.open$/, action: "file", target: [0], weight: MINOR, acquires: CLOSED_BY_NUMBER },
  { names: /^os\.(pipe2?|openpty)$/, action: "pipe", weight: NOTABLE },
  { names: /^tempfile\.\w*TemporaryFile$/, action: "temporary-file", weight: MINOR, acquires: CLEANED_UP },
  { names: /^tempfile\.TemporaryDirectory$/, action: "temporary-folder", weight: MINOR, acquires: CLEANED_UP },
  { names: SHELF, action: "file", target: [0], weight: NOTABLE, acquires: CLOSED },
  { names: /^mmap\.mmap$/, action: "file", target: [0], weight: NOTABLE, acquires: CLOSED },
]);

function hasWritingMode(site: Site, modeAt: number): boolean {
  const { file } = site;
  const mode = argumentOf(site, modeAt, "mode");
  const expr = file.facts.expressions[mode ?? NONE];
  const modes = expr?.is === "either" ? expr.options : [mode];
  return modes.every((each) => /^[^:|]*[wax+]/.test(file.literal(each) ?? ""));
}

/** For a call that opens what its first argument names, or else its receiver. */
export function opensNothingDurable(site: Site, program: Program): boolean {
  const isMethod = !!foreignName(site, pathMethod("open|write_text|write_bytes"));
  const target = isMethod ? site.receiver : (argumentOf(site, NONE, "fileobj") ?? argumentOf(site, 0, "file"));
  const written = isMethod ? receiverText(site) : argumentText(site, 0, "file");
  return KEEPS_NOTHING.test(written) || isTransient(site.file, target, program);
}

const isDurable = (site: Site, { program }: PythonCode): boolean => !opensNothingDurable(site, program);
const opensToWrite =
  (modeAt: number) =>
  (site: Site, code: PythonCode): boolean =>
    hasWritingMode(site, modeAt) && isDurable(site, code);
const hasWritingFlags = (site: Site, code: PythonCode): boolean =>
  /O_(CREAT|WRONLY)/.test(argumentText(site, 1, "flags")) && isDurable(site, code);
/** Without a flag, shelve creates and dbm only reads. */
function isWritable(site: Site): boolean {
  const flag = argumentOf(site, 1, "flag");
  return flag === undefined ? !!foreignName(site, /^shelve\./) : /^[wcn]/.test(site.file.literal(flag) ?? "");
}
/** The `replace` of a path's name or text takes two. */
const hasOneArgument = ({ call }: Site): boolean => call.args.length === 1;

/** Creates, changes or removes a file. A mode that is not a literal proves nothing. */
export const fileWrite = callRule(WRITES, [
  { names: OPEN, action: "write", target: [0, "file"], weight: MAJOR, when: opensToWrite(1) },
  { names: PATH_OPEN, action: "write", target: "receiver", weight: MAJOR, when: opensToWrite(0) },
  { names: pathMethod("write_text|write_bytes"), action: "write", target: "receiver", weight: MAJOR, when: isDurable },
  { names: /^os\.open$/, action: "write", target: [0], weight: NOTABLE, when: hasWritingFlags },
  { names: /^(os\.(rename|replace)|shutil\.move)$/, action: "move", target: [1, "dst"], weight: MAJOR },
  { names: /^shutil\.copy(2|file|tree)?$/, action: "copy", target: [1, "dst"], weight: NOTABLE },
  { names: SHELF, action: "keep", target: [0, "filename"], weight: MAJOR, when: isWritable },
  { names: pathMethod("rename|replace"), action: "move", target: [0], weight: MAJOR, when: hasOneArgument },
  { names: /^logging\.(handlers\.)?\w*FileHandler$/, action: "log", target: [0, "filename"], weight: MINOR },
  { names: /^os\.(mkdir|makedirs)$/, action: "create-folder", target: [0, "name"], weight: MINOR },
  { names: /^(os\.(remove|unlink|rmdir)|shutil\.rmtree)$/, action: "remove", target: [0, "path"], weight: MINOR },
  { names: pathMethod("mkdir"), action: "create-folder", target: "receiver", weight: MINOR },
  { names: pathMethod("touch|symlink_to"), action: "create", target: "receiver", weight: MINOR },
  { names: pathMethod("unlink|rmdir"), action: "remove", target: "receiver", weight: MINOR },
]);

/** Only a stream that was opened on a file counts: it may as well be standard output, or a buffer. */
function fileBehind(site: Site, program: Program, position: number, keyword: string): string | null {
  const stream = argumentOf(site, position, keyword);
  const opener = makerOf(site.file, stream, program);
  if (isTransient(site.file, stream, program)) return null;
  if (opener && (foreignName(opener, OPEN) || foreignName(opener, PATH_OPEN))) {
    if (opensNothingDurable(opener, program)) return null;
    return foreignName(opener, OPEN) ? argumentText(opener, 0, "file") : receiverText(opener);
  }
  const values = stream === undefined ? [] : program.flow.valuesOf(site.file, stream);
  const isFile = (name: string): boolean =>
    OPEN.test(name) || PATH_OPEN.test(name) || name === "tempfile.NamedTemporaryFile";
  const areFiles = values.every((value) => value.is === "foreign" && isFile(value.name.replace(/\(\)$/, "")));
  return values.length > 0 && areFiles ? argumentText(site, position, keyword) : null;
}

/** Serialises data in a format, into the stream that is given at a position or by a keyword. */
export function dumpsData(format: string, names: RegExp, position: number, keyword: string): CallRule {
  const target = (site: Site, { program }: PythonCode): string | null => fileBehind(site, program, position, keyword);
  return callRule({ ...WRITES, id: "data-dump" }, [{ names, action: "dump", name: format, target, weight: NOTABLE }]);
}

export const DATA_DUMPS = [
  dumpsData("JSON", /^(json|simplejson|ujson)\.dump$/, 1, "fp"),
  dumpsData("CSV", /^csv\.(writer|DictWriter)$/, 0, "f"),
  dumpsData("TOML", /^(toml|tomli_w|tomlkit)\.dump$/, 1, "fp"),
  dumpsData("objects", /^(c?[pP]ickle|marshal)\.dump$/, 1, "file"),
  dumpsData("settings", /^[cC]onfig[pP]arser\.\w+\(\)\.write$/, 0, "fp"),
];
