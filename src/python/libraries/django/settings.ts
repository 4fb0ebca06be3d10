import { groupBy } from "../../../contract/collections.js";
import { row } from "../../facts/model.js";
import type { Program } from "../../graph/program.js";
import { phrase, type UnitCode } from "../../graph/unit-code.js";
import type { SourceFile } from "../../link/source-file.js";
import { textArgument } from "../../rules/arguments.js";
import { type Finding, foreignName, MAJOR, MINOR, type RoleRule } from "../../rules/rule.js";

const SETTINGS = "django.conf.settings";
const TELLING = ["DATABASES", "MIDDLEWARE", "ROOT_URLCONF", "CACHES", "AUTH_USER_MODEL"];

interface Read {
  name: string;
  statement: number;
}

const readsByFile = new WeakMap<SourceFile, Map<number, Read[]>>();

/** Reads one of Django's settings, or is the module that sets them. */
export const djangoSettings: RoleRule = {
  id: "django-settings",
  role: "config",
  *find(unit) {
    const { file, program, definition } = unit;
    if (definition === file.module) yield* settingsModule(unit);
    if (!readsByFile.has(file))
      readsByFile.set(
        file,
        groupBy(readsIn(file, program), ({ statement }) => file.unitOf(statement).index),
      );
    for (const { name, statement } of readsByFile.get(file)?.get(definition.index) ?? [])
      yield { statements: [statement], says: `reads the setting ${phrase(name)}`, weight: MINOR, level: "resolved" };
  },
};

function readsIn(file: SourceFile, program: Program): Read[] {
  if (!file.text.includes("settings")) return [];
  const isSettings = (id: number | undefined): boolean =>
    id !== undefined && program.names.foreignName(file, id) === SETTINGS;
  const direct = file.facts.expressions.flatMap((expr) =>
    expr.is === "attribute" && /^[A-Z][A-Z\d_]*$/.test(expr.name) && isSettings(expr.of) ? [expr] : [],
  );
  const byName = program
    .sitesOfFile(file)
    .filter((site) => foreignName(site, /^builtins\.getattr$/) && isSettings(site.call.args[0]))
    .map((site) => ({ name: textArgument(site, 1, "", program) ?? "", statement: site.call.statement }));
  return [...direct, ...byName];
}

/** Django finds the module by a name in the environment, so only what it defines can tell. */
function settingsModule({ file }: UnitCode): Finding[] {
  const statementOf = (name: string): number[] =>
    (file.members(0).get(name) ?? [])
      .map((binding) => row(file.facts.bindings, binding))
      .filter(({ value }) => file.facts.expressions[value]?.is !== "import")
      .slice(0, 1)
      .map(({ statement }) => statement);
  const [statements, highlights] = [statementOf("INSTALLED_APPS"), TELLING.flatMap(statementOf)];
  if (statements.length === 0 || highlights.length === 0) return [];
  return [{ statements, says: "defines Django's settings", weight: MAJOR, level: "resolved", highlights }];
}
