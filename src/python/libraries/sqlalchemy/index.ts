/** SQLAlchemy, with Flask-SQLAlchemy and SQLModel, which wrap it. */

import { MAJOR, NOTABLE } from "../../../model/findings.js";
import { keywordIn } from "../../facts/model.js";
import { argumentText, classNameOf, isBoolean, receiverText } from "../../graph/arguments.js";
import type { Site } from "../../graph/sites.js";
import type { PythonCode } from "../../graph/unit-code.js";
import type { Definition } from "../../link/source-file.js";
import type { Library } from "../../rules/library.js";
import { modelRule } from "../../rules/models.js";
import { queried, rowsOf } from "../../rules/queries.js";
import { type CallRow, callRule } from "../../rules/rule.js";
import { sqlStatements } from "../stdlib/sql.js";

const ALCHEMY = String.raw`^(sqlalchemy|flask_sqlalchemy|sqlmodel)\.`;
const SESSION = String.raw`.*([sS]ession(maker)?|connect|begin(_nested)?|Connection|Transaction)(\(\))*\.`;
const QUERY = String.raw`.*\.[qQ]uery(\(\))?\.(\w+\(\)\.)*`;
const OPENS_SESSION = String.raw`(\w+\.)*((Async)?Session|(async_)?sessionmaker\(\)|(create_(async_)?engine|(Async)?Engine)\(\)\.connect|(async_)?sessionmaker\(\)\.begin)`;
const SAVES = "(add|add_all|merge|bulk_save_objects|bulk_(insert|update)_mappings)";
const SESSION_METHOD = /^(?:sqlalchemy|flask_sqlalchemy|sqlmodel)\..*[sS]ession.*\.(query|get)$/;
const WRITE = { id: "sqlalchemy-write", role: "persistence" } as const;

function member(pattern: string): RegExp {
  return new RegExp(`${ALCHEMY}${pattern}$`);
}

function rowText(site: Site, { program }: PythonCode): string {
  return classNameOf(site.file, site.call.args[0], program) ?? argumentText(site, 0, "instance");
}

function queriedText(site: Site): string {
  const [, argument, owner] = /\.query\(([\w.]+)|^([\w.]+)\.query\b(?!\()/.exec(site.callee) ?? [];
  return argument ?? owner ?? receiverText(site);
}

/** Through a query or a table, or as a statement that is built. */
function statements(verb: "insert" | "update" | "delete"): CallRow<"row-write">[] {
  const row = { action: `${verb}-many`, weight: MAJOR } as const;
  const owners = verb === "insert" ? ".*Table\\(\\)\\." : `(${QUERY}|.*Table\\(\\)\\.)`;
  return [
    { ...row, names: member(owners + verb), target: queriedText },
    { ...row, names: member(`(\\w+\\.|SQLAlchemy\\(\\)\\.)*${verb}`), target: [0, "table"] },
  ];
}

/** A class of SQLModel is only a schema, unless it says `table=True`. */
function isSchema({ file, scope }: Definition, base: string): boolean {
  return base.startsWith("sqlmodel.") && !isBoolean(file, keywordIn(scope, "table"), "True");
}

export const sqlalchemy: Library = {
  values: {
    twins: [[/^sqlalchemy\.(\w+\.)*Mapped$/, "typing.Final"]],
    member: (flow, model, name) =>
      /^flask_sqlalchemy\..*\.Model\.query$/.test(name) ? rowsOf(flow, name, model) : undefined,
    call(name) {
      const method = SESSION_METHOD.exec(name)?.[1];
      if (method === "query") return (it) => (it.call.args.length === 1 ? queried(name, true, it) : undefined);
      return method ? (it) => queried(name, false, it) : undefined;
    },
  },
  rules: [
    modelRule("sqlalchemy-model", {
      base: new RegExp(ALCHEMY),
      field: /\.(Column|mapped_column|[rR]elationship|Field)$/,
      options: (model) => model,
      table: "__tablename__",
      abstract: "__abstract__",
      isSchema,
    }),
    // An engine pools its own connections, but a session must be closed.
    callRule({ id: "sqlalchemy-session", role: "resource", kind: "acquire" }, [
      { names: member("(\\w+\\.)*create_(async_)?engine"), action: "database", target: [0, "url"], weight: NOTABLE },
      { names: member(OPENS_SESSION), action: "session", weight: NOTABLE, acquires: { methods: ["close"] } },
    ]),
    callRule({ ...WRITE, kind: "row-write" }, [
      { names: member(SESSION + SAVES), action: "save", target: rowText, weight: MAJOR },
      { names: member(`${SESSION}delete`), action: "delete", target: rowText, weight: NOTABLE },
      ...(["insert", "update", "delete"] as const).flatMap(statements),
    ]),
    callRule({ ...WRITE, kind: "sql-write" }, [
      { names: member(`${SESSION}commit`), action: "commit", weight: NOTABLE },
      ...sqlStatements(member("(.*\\.)?(text|execute|exec_driver_sql)")),
      { names: member(".*\\.create_all"), action: "create-all", weight: NOTABLE },
    ]),
  ],
};
