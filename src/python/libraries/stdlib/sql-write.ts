import { put } from "../../../contract/collections.js";
import type { Site } from "../../graph/judge.js";
import { patternsOf } from "../../graph/patterns.js";
import type { Program } from "../../graph/program.js";
import type { UnitCode } from "../../graph/unit-code.js";
import { argumentOf } from "../../rules/arguments.js";
import { callRule, foreignName, MAJOR, NOTABLE } from "../../rules/rule.js";

export const DATABASE = String.raw`^(sqlite3(\.dbapi2)?|aiosqlite|psycopg2?|pymysql|MySQLdb|mysql\.connector|asyncpg|django\.db)\.`;

/** At the start of a statement or after a `WITH`, so that `SELECT … FOR UPDATE` is a read. */
export const WRITING_SQL =
  /(?:^|[;)]) ?(INSERT(?: OR \w+| IGNORE)? INTO|REPLACE INTO|UPDATE(?: OR \w+)?|DELETE FROM|(?:CREATE(?: VIRTUAL)?|ALTER|DROP) TABLE(?: IF(?: NOT)? EXISTS)?) ["`[]?([\w.]*)(\0?)/i;
const VERBS: Record<string, string> = { CREATE: "creates", ALTER: "alters", DROP: "drops", DELETE: "deletes from" };

/** What the first argument can be, on one line and without comments. */
export function sqlTexts(site: Site, { flow }: Program): string[] {
  return patternsOf(flow, site.file, site.call.args[0]).map((text) =>
    text
      .replaceAll("\\n", "\n")
      .replace(/--.*|\\/g, "")
      .replace(/\s+/g, " "),
  );
}

export function writtenTable(site: Site, { program }: Pick<UnitCode, "program">): string | null {
  const texts = sqlTexts(site, program);
  const [, verb, table, computed] = texts.map((text) => WRITING_SQL.exec(text)).find((match) => match) ?? [];
  if (!verb) return null;
  const does = VERBS[verb.replace(/ .*/, "").toUpperCase()] ?? "writes";
  return `${does} ${table && !computed ? `the table \`${table}\`` : "a table"}`;
}

const SQLITE = /^(sqlite3(\.dbapi2)?|aiosqlite)\./;
const CONNECTS = new RegExp(`${SQLITE.source}(connect|Connection)$`);
const inMemoryOnly = new WeakMap<Program, boolean>();

/** Connections are not told apart, so this holds only if each one that the project makes is to memory. */
function isInMemory(site: Site, program: Program): boolean {
  if (site.verdict.is !== "foreign" || !site.verdict.names.every((name) => SQLITE.test(name))) return false;
  const targets = (): string[] =>
    program.linked
      .flatMap((file) => program.sitesOfFile(file).filter((each) => foreignName(each, CONNECTS)))
      .flatMap((each) => patternsOf(program.flow, each.file, argumentOf(each, 0, "database")));
  return inMemoryOnly.get(program) ?? put(inMemoryOnly, program, String([...new Set(targets())]) === ":memory:");
}

/** Runs SQL that changes a database through a DB-API driver, or commits. */
export const sqlWrite = callRule("sql-write", "persistence", [
  {
    names: new RegExp(`${DATABASE}.*\\.(execute(many|script)?|fetch(row|val)?)$`),
    weight: MAJOR,
    says: (site, unit) => (isInMemory(site, unit.program) ? null : writtenTable(site, unit)),
  },
  {
    names: new RegExp(`${DATABASE}.*\\.commit$`),
    weight: NOTABLE,
    says: (site, unit) => (isInMemory(site, unit.program) ? null : "commits to the database"),
  },
]);
