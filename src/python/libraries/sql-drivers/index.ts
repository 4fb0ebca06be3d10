/** The drivers of PostgreSQL and MySQL. */
import { MAJOR } from "../../../model/findings.js";
import type { Library } from "../../rules/library.js";
import { allOf, wholeName } from "../../rules/name-patterns.js";
import { callRule } from "../../rules/rule.js";
import { servicesOf } from "../../rules/services.js";
import { connectsToDatabase, READS_ROWS, sqlDriver, sqlStatements } from "../stdlib/sql.js";

const POSTGRES = "psycopg2?|psycopg_pool|asyncpg|aiopg|pg8000";
const MYSQL = String.raw`pymysql|MySQLdb|mysql\.connector|aiomysql|asyncmy`;
const CONNECTS = String.raw`\.(\w+\.)*(connect|create_pool|\w*ConnectionPool)`;
const COPIES_IN = /^psycopg2\..*\.copy_from$|^asyncpg\..*\.copy_(records_)?to_table$/;

const driver = sqlDriver(`${POSTGRES}|${MYSQL}`);

export const sqlDrivers: Library = {
  rules: [
    // In psycopg2, `with connection:` ends a transaction and closes nothing.
    connectsToDatabase(/^psycopg2\.connect$/, { survivesWith: true }),
    connectsToDatabase(
      /^(psycopg(\.(Async)?Connection)?|pymysql|MySQLdb|mysql\.connector|asyncpg)\.(connect|create_pool)$/,
    ),
    ...driver.rules,
    callRule({ id: "sql-write", role: "persistence", kind: "sql-write" }, [
      ...sqlStatements(/^psycopg2\.extras\.execute_(values|batch)$/, undefined, 1),
      { names: COPIES_IN, action: "write", weight: MAJOR },
    ]),
  ],
  mayWrite: driver.mayWrite,
  harmless: wholeName(
    `(${POSTGRES}|${MYSQL})${CONNECTS}`,
    // The cursor of asyncpg takes a statement.
    String.raw`(?!asyncpg\..*\.cursor$)(${POSTGRES}|${MYSQL})\.(.*\.)?(${READS_ROWS}|acquire|release|transaction|(get|put)conn|closeall|set_session)`,
    allOf(String.raw`psycopg2?\.(sql|errors|rows|types)`),
    String.raw`psycopg2\.(Binary|extras\.(Json|register_\w+))`,
  ),
  inventory: servicesOf([
    { names: wholeName(`(${POSTGRES})${CONNECTS}`), kind: "database", name: "PostgreSQL" },
    { names: wholeName(`(${MYSQL})${CONNECTS}`), kind: "database", name: "MySQL" },
  ]),
};
