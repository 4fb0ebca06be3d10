import { argumentText } from "../../graph/unit-code.js";
import { callRule, MAJOR } from "../../rules/rule.js";

/** Imports code whose name is computed, as plug-ins and back ends are. */
export const loadsByName = callRule("loads-by-name", "wiring", [
  {
    names:
      /^(importlib\.import_module|builtins\.__import__|pkgutil\.resolve_name|importlib\.util\.spec_from_file_location|runpy\.run_(module|path))$|\.import_string$/,
    weight: MAJOR,
    says: (site) =>
      site.file.literal(site.call.args[0]) === null ? `imports ${argumentText(site, 0, "name")} by name` : null,
  },
  {
    names: /^(importlib[._]metadata\.entry_points|pkg_resources\.iter_entry_points)$/,
    weight: MAJOR,
    says: "looks for installed plug-ins",
  },
]);
