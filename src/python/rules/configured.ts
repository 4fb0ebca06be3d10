/** The values that a project gives to a library's setting, wherever it keeps them. */

import { firstOf } from "../../contract/collections.js";
import type { Origin } from "../../model/inventory.js";
import { type Folded, type Frame, textsOf } from "../constants/folded.js";
import { type ExprId, NONE, row } from "../facts/model.js";
import type { SourceFile } from "../link/source-file.js";
import type { InventoryContext } from "./inventory.js";

/** What a variable of a module or class, an attribute, an item or a keyword of this name is given. */
export function configured(
  { program, constants }: InventoryContext,
  names: string[],
): { value: Folded; origin: Origin }[] {
  const mentioned = new RegExp(names.join("|"));
  const isWanted = (name: string | null): boolean => name !== null && names.includes(name);
  const givenIn = (file: SourceFile): { value: ExprId; statement: number }[] => {
    const { bindings, stores, calls, scopes } = file.facts;
    return [
      ...bindings.filter(({ name, scope }) => isWanted(name) && /module|class/.test(row(scopes, scope).kind)),
      ...stores.filter(({ name, index }) => isWanted(name ?? file.literal(index))),
      ...calls.flatMap(({ keywords, statement }) =>
        keywords.filter(([name]) => isWanted(name)).map(([, value]) => ({ value, statement })),
      ),
    ].filter(({ value }) => value !== NONE && file.expr(value).is !== "import");
  };
  return program.linked
    .filter(({ text }) => mentioned.test(text))
    .flatMap((file) =>
      givenIn(file).flatMap(({ value, statement }) =>
        constants.cases((frame: Frame) => ({
          value: constants.fold(file, value, frame),
          origin: { unit: file.unitOf(statement), statement },
        })),
      ),
    );
}

const SCHEMES: [scheme: RegExp, product: string][] = [
  [/^postgres/, "PostgreSQL"],
  [/^mysql/, "MySQL"],
  [/^mariadb/, "MariaDB"],
  [/^sqlite/, "SQLite"],
  [/^mssql/, "SQL Server"],
  [/^oracle/, "Oracle"],
  [/^(redis|sentinel)/, "Redis"],
  [/^(py)?amqp/, "RabbitMQ"],
  [/^sqs/, "SQS"],
];

/** The products that a URL's schemes name. Nothing after the scheme is read, so no credential is. */
export function productsOf(url: Folded | undefined): string[] {
  return textsOf(url).flatMap((text) => {
    const scheme = /^([a-z][a-z0-9]*)(\+\w+)?:\/\//.exec(text)?.[1];
    return scheme ? (firstOf(SCHEMES, ([known, product]) => (known.test(scheme) ? product : undefined)) ?? scheme) : [];
  });
}
