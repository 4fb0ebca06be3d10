import { put } from "../../contract/collections.js";
import type { UnitCode } from "../graph/unit-code.js";
import { commandLine } from "../libraries/stdlib/command-line.js";
import { settingsFile } from "../libraries/stdlib/settings-file.js";
import type { ClassInfo } from "../link/hierarchy.js";
import { NOTABLE, type RoleRule } from "../rules/rule.js";

const readers = new WeakMap<ClassInfo, boolean>();

/** Constructs a class of the project that has a method which parses settings or the command line. */
export const buildsSettings: RoleRule = {
  id: "builds-settings",
  role: "config",
  *find(unit) {
    for (const site of unit.sites) {
      const { verdict, call } = site;
      if (verdict.is !== "class") continue;
      const reads = readers.get(verdict.type) ?? put(readers, verdict.type, readsSettings(verdict.type, unit));
      const says = `makes the settings reader ${verdict.type.definition.scope.name}`;
      if (reads) yield { statements: [call.statement], says, weight: NOTABLE - 0.5, level: verdict.level, site };
    }
  },
};

function readsSettings({ methods }: ClassInfo, { index }: UnitCode): boolean {
  return methods
    .map((method) => index.of(method))
    .some((code) => [...commandLine.find(code), ...settingsFile.find(code)].some(({ weight }) => weight >= NOTABLE));
}
