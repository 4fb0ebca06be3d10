import type { Site } from "../../graph/judge.js";
import { argumentText } from "../../graph/unit-code.js";
import { argumentOf } from "../../rules/arguments.js";
import { callRule, MAJOR } from "../../rules/rule.js";

function connects(site: Site): string {
  const keyword = ["database", "dbname", "db", "dsn"].find((each) => argumentOf(site, 0, each) !== undefined);
  return keyword ? `connects to the database ${argumentText(site, 0, keyword)}` : "connects to a database";
}

/** Connects to a database. In two drivers, `with connection:` ends a transaction and closes nothing. */
export const sqlConnection = callRule("sql-connection", "resource", [
  {
    names: /^(sqlite3(\.dbapi2)?|psycopg2)\.connect$/,
    weight: MAJOR,
    says: connects,
    acquires: { methods: ["close"], survivesWith: true },
  },
  {
    names:
      /^(aiosqlite|psycopg(\.(Async)?Connection)?|pymysql|MySQLdb|mysql\.connector|asyncpg)\.(connect|create_pool)$/,
    weight: MAJOR,
    says: connects,
    acquires: { methods: ["close"] },
  },
]);
