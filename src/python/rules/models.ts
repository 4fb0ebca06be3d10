import { type Expr, row } from "../facts/model.js";
import { phrase, type UnitCode } from "../graph/unit-code.js";
import type { Definition } from "../link/source-file.js";
import { shownText } from "../text/quote.js";
import { foreignName, MAJOR, MINOR, type RoleRule } from "./rule.js";

interface Mapper {
  base: RegExp;
  field: RegExp;
  /** The class that sets the two options below. */
  options(model: Definition): Definition | undefined;
  table: string;
  abstract: string;
  isSchema?(unit: UnitCode, base: string): boolean;
}

/** A class that an object-relational mapper stores: its header proves it, and its fields are worth quoting. */
export function modelRule(id: string, mapper: Mapper): RoleRule {
  return {
    id,
    role: "persistence",
    *find(unit) {
      const { definition, program } = unit;
      if (definition.scope.kind !== "class") return;
      const base = program.hierarchy.of(definition).foreignBases.find((name) => mapper.base.test(name));
      if (base === undefined || mapper.isSchema?.(unit, base)) return;
      const highlights = unit.sites.filter((site) => foreignName(site, mapper.field)).map(({ call }) => call.statement);
      const options = mapper.options(definition);
      const [table, abstract] = [valueIn(options, mapper.table), valueIn(options, mapper.abstract)];
      if (highlights.length === 0 && table?.is !== "text") return;
      const isAbstract = abstract?.is === "constant" && abstract.text === "True";
      const place =
        table?.is === "text" && table.holes.length === 0 ? `table ${phrase(shownText(table.text))}` : "database";
      yield {
        statements: [definition.scope.header],
        says: isAbstract ? "gives stored fields to its subclasses" : `is stored in the ${place}`,
        weight: isAbstract ? MINOR : MAJOR,
        level: "resolved",
        highlights,
      };
    },
  };
}

function valueIn(type: Definition | undefined, name: string): Expr | undefined {
  const binding = type?.file.members(type.index).get(name)?.at(-1);
  return binding === undefined ? undefined : type?.file.facts.expressions[row(type.file.facts.bindings, binding).value];
}
