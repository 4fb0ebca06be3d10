/** SQL through any driver of the DB-API, and SQLite. */

import { firstOf } from "../../../contract/collections.js";
import { MAJOR, NOTABLE } from "../../../model/findings.js";
import { argumentOf, argumentText } from "../../graph/arguments.js";
import { patternsOf } from "../../graph/patterns.js";
import type { Program } from "../../graph/program.js";
import { foreignName, type Site } from "../../graph/sites.js";
import type { PythonCode } from "../../graph/unit-code.js";
import type { Closers } from "../../resources/releases.js";
import type { Library } from "../../rules/library.js";
import { type CallRow, type CallRule, callRule, perProgram } from "../../rules/rule.js";

/** At the start of a statement or after a `WITH`, so that `SELECT … FOR UPDATE` is a read. */
const WRITING_SQL =
  /(?:^|[;)]) ?(INSERT(?: OR \w+| IGNORE)? INTO|REPLACE INTO|UPDATE(?: OR \w+)?|DELETE FROM|(?:CREATE(?: VIRTUAL)?|ALTER|DROP) TABLE(?: IF(?: NOT)? EXISTS)?) ["`[]?([\w.]*)(\0?)/i;
const READING_SQL =
  /^ ?($|\(* ?(SELECT|WITH|VALUES|PRAGMA|EXPLAIN|SHOW|DESCRIBE|SET|USE|BEGIN|ROLLBACK)\b(?!.*\bINTO\b))/i;
const VERBS = { create: /^CREATE/i, alter: /^ALTER/i, drop: /^DROP/i, delete: /^DELETE/i, write: /^/ };
const SQLITE = String.raw`sqlite3(\.dbapi2)?|aiosqlite`;
const OF_SQLITE = new RegExp(`^(${SQLITE})\\.`);

type Test = (site: Site, code: PythonCode) => boolean;

/** What the first argument can be, on one line and without comments. */
function sqlTexts(site: Site, { flow }: Program): string[] {
  return patternsOf(flow, site.file, site.call.args[0]).map((text) =>
    text
      .replaceAll("\\n", "\n")
      .replace(/--.*|\\/g, "")
      .replace(/\s+/g, " "),
  );
}

/** A row for each verb with which the call's first argument may change a table. */
export function sqlStatements(names: RegExp, when: Test = () => true): CallRow<"sql-write">[] {
  return Object.entries(VERBS).map(([action, verbs]) => {
    const name = (site: Site, { program }: PythonCode): string | null | undefined => {
      const [, verb, table, computed] =
        firstOf(sqlTexts(site, program), (text) => WRITING_SQL.exec(text) ?? undefined) ?? [];
      return verb && verbs.test(verb) ? (table && !computed ? table : undefined) : null;
    };
    return { names, action: action as keyof typeof VERBS, name, weight: MAJOR, when };
  });
}

export function connectsToDatabase(names: RegExp, closers: Partial<Closers> = {}): CallRule {
  const target = (site: Site): string | undefined => {
    const keyword = ["database", "dbname", "db", "dsn"].find((each) => argumentOf(site, 0, each) !== undefined);
    return keyword && argumentText(site, 0, keyword);
  };
  return callRule({ id: "sql-connection", role: "resource", kind: "acquire" }, [
    { names, action: "database", target, weight: MAJOR, acquires: { methods: ["close"], ...closers } },
  ]);
}

/** For the drivers whose modules match `modules`. With `isDurable`, only the writes that pass it count. */
export function sqlDriver(
  modules: string,
  isDurable: Test = () => true,
): Required<Pick<Library, "rules" | "mayWrite">> {
  const executes = new RegExp(`^(${modules})\\..*\\.(execute(many|script)?|fetch(row|val)?)$`);
  const mayChange = (text: string): boolean =>
    WRITING_SQL.test(text) || !text.split(";").every((statement) => READING_SQL.test(statement));
  return {
    rules: [
      callRule({ id: "sql-write", role: "persistence", kind: "sql-write" }, [
        ...sqlStatements(executes, isDurable),
        { names: new RegExp(`^(${modules})\\..*\\.commit$`), action: "commit", weight: NOTABLE, when: isDurable },
      ]),
    ],
    mayWrite: (site, program) => (foreignName(site, executes) ? sqlTexts(site, program).some(mayChange) : undefined),
  };
}

/** Connections are not told apart, so this holds only if each one that the project makes is to memory. */
const usesOnlyMemory = perProgram((program) => {
  const connects = new RegExp(`${OF_SQLITE.source}(connect|Connection)$`);
  const targets = program.linked
    .flatMap((file) => program.sitesOfFile(file).filter((site) => foreignName(site, connects)))
    .flatMap((site) => patternsOf(program.flow, site.file, argumentOf(site, 0, "database")));
  return String([...new Set(targets)]) === ":memory:";
});

const driver = sqlDriver(
  SQLITE,
  ({ verdict }, { program }) =>
    verdict.is !== "foreign" || !verdict.names.every((name) => OF_SQLITE.test(name)) || !usesOnlyMemory(program),
);

export const sqlite = {
  ...driver,
  rules: [
    // `with connection:` ends a transaction and closes nothing.
    connectsToDatabase(/^sqlite3(\.dbapi2)?\.connect$/, { survivesWith: true }),
    connectsToDatabase(/^aiosqlite\.connect$/),
    ...driver.rules,
  ],
};
