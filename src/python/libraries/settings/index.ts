/** Small readers of settings: decouple, environs, dotenv, docopt and YAML. */

import { NOTABLE } from "../../../model/findings.js";
import type { Library } from "../../rules/library.js";
import { callRule } from "../../rules/rule.js";
import { dumpsData } from "../stdlib/files.js";
import { parsesCommandLine, readsVariable, SETTINGS_FILE } from "../stdlib/settings.js";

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
};
