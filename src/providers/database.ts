/** A SQLite file that several processes share, and whose commits survive a power cut. */
import { mkdirSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname } from "node:path";
import type Libsql from "libsql";
import { CannotRun } from "../contract/diagnostic.js";
import { causeOf } from "../workspace/io-error.js";

export const IN_MEMORY = ":memory:";

const BUSY_MS = 60_000;
const RETRY_MS = 20;

type Value = string | number;

export class Database {
  private readonly connection: Libsql.Database;
  private readonly statements = new Map<string, Libsql.Statement>();

  /** Each step leads from one format version to the next, so their count is today's version. Add; never edit. */
  constructor(
    private readonly path: string,
    steps: readonly string[],
  ) {
    this.connection = this.guarded(() => connect(path));
    this.run(`PRAGMA busy_timeout = ${BUSY_MS}`);
    // The version is checked first, so that a newer file is left exactly as it was.
    const isCurrent = this.version(steps.length) === steps.length;
    this.useWriteAheadLog();
    this.guarded(() => this.connection.exec("PRAGMA synchronous = FULL; PRAGMA fullfsync = ON"));
    if (isCurrent) return;
    this.transaction(() => {
      for (const step of steps.slice(this.version(steps.length))) this.connection.exec(step);
      this.connection.exec(`PRAGMA user_version = ${steps.length}`);
    });
  }

  rows<Row>(sql: string, ...values: Value[]): Row[] {
    return this.guarded(() => {
      const statement = this.statements.get(sql) ?? this.connection.prepare(sql);
      this.statements.set(sql, statement);
      return statement.all(values) as Row[];
    });
  }

  /** For a query whose one column, `record`, holds JSON. */
  records<T>(sql: string, ...values: Value[]): T[] {
    return this.guarded(() => this.rows<{ record: string }>(sql, ...values).map(({ record }) => JSON.parse(record)));
  }

  run(sql: string, ...values: Value[]): void {
    this.rows(sql, ...values);
  }

  /** Takes the write lock first, so that what `action` reads still holds when it commits. */
  transaction<T>(action: () => T): T {
    return this.guarded(() => {
      this.connection.exec("BEGIN IMMEDIATE");
      try {
        const result = action();
        this.connection.exec("COMMIT");
        return result;
      } finally {
        if (this.connection.inTransaction) this.connection.exec("ROLLBACK");
      }
    });
  }

  private version(newestKnown: number): number {
    const version = this.rows<{ user_version: number }>("PRAGMA user_version")[0]?.user_version ?? 0;
    if (version <= newestKnown) return version;
    throw new CannotRun({
      code: "newer-ledger",
      message: `${this.path} has format ${version}, and this kpack reads up to format ${newestKnown}`,
      help: "upgrade kpack; the file was left as it was",
    });
  }

  /** SQLite does not wait for this one lock when two processes create a file together. */
  private useWriteAheadLog(): void {
    for (let waited = 0; ; waited += RETRY_MS) {
      try {
        this.connection.exec("PRAGMA journal_mode = WAL");
        return;
      } catch (error) {
        if ((error as NodeJS.ErrnoException).code !== "SQLITE_BUSY" || waited > BUSY_MS) throw this.failure(error);
        Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, RETRY_MS);
      }
    }
  }

  private guarded<T>(action: () => T): T {
    try {
      return action();
    } catch (error) {
      throw this.failure(error);
    }
  }

  private failure(error: unknown): CannotRun {
    if (error instanceof CannotRun) return error;
    const { syscall, message } = error as NodeJS.ErrnoException;
    return new CannotRun({
      code: "ledger",
      message: `cannot use ${this.path}: ${syscall ? causeOf(error) : message.split("\n")[0]}`,
      help: "mend or restore the file; without it, kpack forgets which calls may already have been paid for",
    });
  }
}

function connect(path: string): Libsql.Database {
  // libsql is a native module, which only the commands that open a ledger should need.
  const Connection = createRequire(import.meta.url)("libsql") as typeof Libsql;
  if (path !== IN_MEMORY) mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  return new Connection(path);
}
