/** Small readers of settings: decouple, environs, django-environ, Starlette's, dotenv, docopt and YAML. */

import { NOTABLE } from "../../../model/findings.js";
import type { Library } from "../../rules/library.js";
import { allBut, allOf, wholeName } from "../../rules/name-patterns.js";
import { callRule } from "../../rules/rule.js";
import { dumpsData } from "../stdlib/files.js";
import { parsesCommandLine, readsVariable, SETTINGS_FILE } from "../stdlib/settings.js";
import { readerDefaults, readerSettings } from "./readers.js";

export const settingsReaders: Library = {
  rules: [
    readsVariable(/^decouple\.config$|^environs?\.Env\(\)(\.(str|bool|int|float|list|db|url))?$/),
    parsesCommandLine(/^docopt\.docopt$/),
    callRule(SETTINGS_FILE, [
      { names: /^(yaml|ruamel\.yaml\b.*)\.(safe_)?load$/, action: "yaml", weight: NOTABLE },
      { names: /^dotenv\.(load_dotenv|dotenv_values)$/, action: "dotenv", weight: NOTABLE },
    ]),
    dumpsData("YAML", /^yaml\.(safe_)?dump(_all)?$/, 1, "stream"),
  ],
  harmless: wholeName(
    allOf(String.raw`decouple environs? docopt yaml starlette\.config`),
    String.raw`dotenv\.(load_dotenv|dotenv_values|find_dotenv|get_key)`,
    // The `dump` of ruamel.yaml also takes a path.
    allBut(String.raw`ruamel\.yaml`, "dump dump_all"),
  ),
  constants: readerDefaults,
  inventory: (context) => ({ settings: readerSettings(context) }),
};
