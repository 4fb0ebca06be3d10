/** The drivers of PostgreSQL and MySQL. */
import type { Library } from "../../rules/library.js";
import { connectsToDatabase, sqlDriver } from "../stdlib/sql.js";

const driver = sqlDriver(String.raw`psycopg2?|pymysql|MySQLdb|mysql\.connector|asyncpg`);

export const sqlDrivers: Library = {
  rules: [
    // In psycopg2, `with connection:` ends a transaction and closes nothing.
    connectsToDatabase(/^psycopg2\.connect$/, { survivesWith: true }),
    connectsToDatabase(
      /^(psycopg(\.(Async)?Connection)?|pymysql|MySQLdb|mysql\.connector|asyncpg)\.(connect|create_pool)$/,
    ),
    ...driver.rules,
  ],
  mayWrite: driver.mayWrite,
};
