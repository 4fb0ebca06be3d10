import { NONE } from "../../facts/model.js";
import type { Site } from "../../graph/judge.js";
import { argumentText, receiverText } from "../../graph/unit-code.js";
import { argumentOf } from "../../rules/arguments.js";
import { callRule, MAJOR, MINOR, NOTABLE } from "../../rules/rule.js";

export const OPEN = /^(builtins|io|codecs|gzip|bz2|lzma|tarfile|aiofiles)\.open$|^os\.fdopen$|^zipfile\.ZipFile$/;
const PATH = String.raw`^(pathlib|anyio)\.\w*Path\b.*\.`;

export const PATH_OPEN = new RegExp(`${PATH}open$`);
const KEEPS_NOTHING =
  /\bdev_?null\b|["']\/dev\/(null|tty|console|std(out|err)|fd\/\d)["']|std(out|err)_*\.fileno\(\)|^`[12]`$/i;

function opensToWrite(site: Site, modeAt: number): boolean {
  const { file } = site;
  const mode = argumentOf(site, modeAt, "mode");
  const expr = file.facts.expressions[mode ?? NONE];
  const modes = expr?.is === "either" ? expr.options : [mode];
  return modes.every((each) => /^[^:|]*[wax+]/.test(file.literal(each) ?? ""));
}

/** Creates, changes or removes a file. A mode that is not a literal proves nothing. */
export const fileWrite = callRule("file-write", "persistence", [
  {
    names: OPEN,
    weight: MAJOR,
    says: (site) =>
      opensToWrite(site, 1) && !KEEPS_NOTHING.test(argumentText(site, 0, "file"))
        ? `writes ${argumentText(site, 0, "file")}`
        : null,
  },
  {
    names: PATH_OPEN,
    weight: MAJOR,
    says: (site) => (opensToWrite(site, 0) ? `writes ${receiverText(site)}` : null),
  },
  {
    names: new RegExp(`${PATH}(write_text|write_bytes)$`),
    weight: MAJOR,
    says: (site) => `writes ${receiverText(site)}`,
  },
  {
    names: /^os\.open$/,
    weight: NOTABLE,
    says: (site) => (/O_(CREAT|WRONLY)/.test(argumentText(site, 1)) ? `writes ${argumentText(site, 0)}` : null),
  },
  {
    names: /^(os\.(rename|replace)|shutil\.move)$/,
    weight: MAJOR,
    says: (site) => `moves a file to ${argumentText(site, 1, "dst")}`,
  },
  {
    names: /^shutil\.copy(2|file|tree)?$/,
    weight: NOTABLE,
    says: (site) => `copies to ${argumentText(site, 1, "dst")}`,
  },
  {
    names: /^(shelve|dbm(\.\w+)?)\.open$/,
    weight: MAJOR,
    says: (site) =>
      site.file.literal(argumentOf(site, 1, "flag")) === "r"
        ? null
        : `keeps state in ${argumentText(site, 0, "filename")}`,
  },
  {
    names: new RegExp(`${PATH}(rename|replace)$`),
    weight: MAJOR,
    // The `replace` of a path's name or text takes two.
    says: (site) => (site.call.args.length === 1 ? `moves a file to ${argumentText(site, 0)}` : null),
  },
  {
    names: /^logging\.(handlers\.)?\w*FileHandler$/,
    weight: MINOR,
    says: (site) => `logs to ${argumentText(site, 0, "filename")}`,
  },
  {
    names: /^os\.(mkdir|makedirs)$/,
    weight: MINOR,
    says: (site) => `creates the folder ${argumentText(site, 0, "name")}`,
  },
  {
    names: /^(os\.(remove|unlink|rmdir)|shutil\.rmtree)$/,
    weight: MINOR,
    says: (site) => `removes ${argumentText(site, 0, "path")}`,
  },
  { names: new RegExp(`${PATH}mkdir$`), weight: MINOR, says: (site) => `creates the folder ${receiverText(site)}` },
  { names: new RegExp(`${PATH}(touch|symlink_to)$`), weight: MINOR, says: (site) => `creates ${receiverText(site)}` },
  { names: new RegExp(`${PATH}(unlink|rmdir)$`), weight: MINOR, says: (site) => `removes ${receiverText(site)}` },
]);
