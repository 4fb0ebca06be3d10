import { argumentText } from "../../graph/unit-code.js";
import { callRule, MAJOR, MINOR, NOTABLE } from "../../rules/rule.js";

/** Reads a format that is made for settings. JSON is left out: it is data as often. */
export const settingsFile = callRule("settings-file", "config", [
  {
    names: /^[cC]onfig[pP]arser\.\w+\(\)\.read(_file|fp|_string)?$/,
    weight: MAJOR,
    says: (site) => `reads settings from ${argumentText(site, 0, "filenames")}`,
  },
  {
    names: /^[cC]onfig[pP]arser\.\w+\(\)\.(sections|options|items|get\w*|has_\w+)$/,
    weight: MINOR,
    says: "looks up settings",
  },
  { names: /^(tomllib|tomli|toml|tomlkit)\.(loads?|parse)$/, weight: MAJOR, says: "reads TOML settings" },
  { names: /^(yaml|ruamel\.yaml\b.*)\.(safe_)?load$/, weight: NOTABLE, says: "reads YAML" },
  { names: /^dotenv\.(load_dotenv|dotenv_values)$/, weight: NOTABLE, says: "reads a .env file" },
  { names: /^logging\.(basicConfig|config\.(dict|file)Config)$/, weight: MINOR, says: "sets up logging" },
]);
