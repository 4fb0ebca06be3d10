import { modelRule } from "../../rules/models.js";
import { ALCHEMY } from "./write.js";

/** A class of SQLModel is only a schema, unless it says `table=True`. */
export const sqlalchemyModel = modelRule("sqlalchemy-model", {
  base: new RegExp(ALCHEMY),
  field: /\.(Column|mapped_column|[rR]elationship|Field)$/,
  options: (model) => model,
  table: "__tablename__",
  abstract: "__abstract__",
  isSchema: (unit, base) =>
    base.startsWith("sqlmodel.") && !/\btable ?= ?True\b/.test(unit.text(unit.definition.scope.header)),
});
