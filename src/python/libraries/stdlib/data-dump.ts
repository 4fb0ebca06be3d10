import type { Site } from "../../graph/judge.js";
import { argumentText, receiverText, type UnitCode } from "../../graph/unit-code.js";
import { argumentOf, makerOf } from "../../rules/arguments.js";
import { type CallCase, callRule, foreignName, NOTABLE } from "../../rules/rule.js";
import { OPEN, PATH_OPEN } from "./file-write.js";

/** Only a stream that was opened on a file counts: it may as well be standard output, or a buffer. */
function fileBehind(site: Site, { program }: UnitCode, position: number, keyword: string): string | null {
  const stream = argumentOf(site, position, keyword);
  const opener = makerOf(site.file, stream, program);
  if (opener && foreignName(opener, OPEN)) return argumentText(opener, 0, "file");
  if (opener && foreignName(opener, PATH_OPEN)) return receiverText(opener);
  const values = stream === undefined ? [] : program.flow.valuesOf(site.file, stream);
  const isFile = (name: string): boolean =>
    OPEN.test(name) || PATH_OPEN.test(name) || name === "tempfile.NamedTemporaryFile";
  const areFiles = values.every((value) => value.is === "foreign" && isFile(value.name.replace(/\(\)$/, "")));
  return values.length > 0 && areFiles ? argumentText(site, position, keyword) : null;
}

function writes(format: string, names: RegExp, position: number, keyword: string): CallCase {
  return {
    names,
    weight: NOTABLE,
    says: (site, unit) => {
      const target = fileBehind(site, unit, position, keyword);
      return target && `writes ${format} to ${target}`;
    },
  };
}

/** Serialises data into a file. */
export const dataDump = callRule("data-dump", "persistence", [
  writes("JSON", /^(json|simplejson|ujson)\.dump$/, 1, "fp"),
  writes("CSV", /^csv\.(writer|DictWriter)$/, 0, "f"),
  writes("YAML", /^yaml\.(safe_)?dump(_all)?$/, 1, "stream"),
  writes("TOML", /^(toml|tomli_w|tomlkit)\.dump$/, 1, "fp"),
  writes("objects", /^(c?[pP]ickle|marshal)\.dump$/, 1, "file"),
  writes("settings", /^[cC]onfig[pP]arser\.\w+\(\)\.write$/, 0, "fp"),
]);
