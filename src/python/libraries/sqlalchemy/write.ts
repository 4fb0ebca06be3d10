import type { Site } from "../../graph/judge.js";
import { argumentText, calleeText, phrase, receiverText, type UnitCode } from "../../graph/unit-code.js";
import { classNameOf } from "../../rules/arguments.js";
import { callRule, MAJOR, NOTABLE } from "../../rules/rule.js";
import { writtenTable } from "../stdlib/sql-write.js";

export const ALCHEMY = String.raw`^(sqlalchemy|flask_sqlalchemy|sqlmodel)\.`;
const SESSION = String.raw`${ALCHEMY}.*([sS]ession(maker)?|connect|begin(_nested)?|Connection|Transaction)(\(\))*\.`;
const QUERY = String.raw`${ALCHEMY}.*\.[qQ]uery(\(\))?\.(\w+\(\)\.)*`;
const VERBS: Record<string, string> = { insert: "inserts into", update: "updates", delete: "deletes from" };

function rowText(site: Site, { program }: UnitCode): string {
  return phrase(classNameOf(site.file, site.call.args[0], program) ?? "") || argumentText(site, 0, "instance");
}

function queriedText(site: Site): string {
  const [, argument, owner] = /\.query\(([\w.]+)|^([\w.]+)\.query\b(?!\()/.exec(calleeText(site)) ?? [];
  return phrase(argument ?? owner ?? "") || receiverText(site);
}

function verbOf(name: string): string | undefined {
  return VERBS[name.slice(name.lastIndexOf(".") + 1)];
}

/** Changes rows through a session or a query, or builds the statement that does. */
export const sqlalchemyWrite = callRule("sqlalchemy-write", "persistence", [
  {
    names: new RegExp(`${SESSION}(add|add_all|merge|bulk_save_objects|bulk_(insert|update)_mappings)$`),
    weight: MAJOR,
    says: (site, unit) => `saves ${rowText(site, unit)} to the database`,
  },
  {
    names: new RegExp(`${SESSION}delete$`),
    weight: NOTABLE,
    says: (site, unit) => `deletes ${rowText(site, unit)} from the database`,
  },
  { names: new RegExp(`${SESSION}commit$`), weight: NOTABLE, says: "commits to the database" },
  {
    names: new RegExp(`${QUERY}(update|delete)$|${ALCHEMY}.*Table\\(\\)\\.(insert|update|delete)$`),
    weight: MAJOR,
    says: (site, _unit, name) => `${verbOf(name)} the table of ${queriedText(site)}`,
  },
  {
    names: new RegExp(`${ALCHEMY}(\\w+\\.|SQLAlchemy\\(\\)\\.)*(insert|update|delete)$`),
    weight: MAJOR,
    says: (site, _unit, name) => `${verbOf(name)} the table of ${argumentText(site, 0, "table")}`,
  },
  { names: new RegExp(`${ALCHEMY}(.*\\.)?(text|execute|exec_driver_sql)$`), weight: MAJOR, says: writtenTable },
  { names: new RegExp(`${ALCHEMY}.*\\.create_all$`), weight: NOTABLE, says: "creates the database's tables" },
]);
