import { type ExprId, NONE, row } from "../facts/model.js";
import { phrase, receiverText, type UnitCode } from "../graph/unit-code.js";
import { receiverOf } from "../rules/registrar.js";
import { foreignName, NOTABLE, type RoleRule } from "../rules/rule.js";

/** Keeps code that it was given in a table that outlives the call, as `self.handlers[name] = handler` does. */
export const fillsRegistry: RoleRule = {
  id: "fills-registry",
  role: "wiring",
  *find(unit) {
    const found = { weight: NOTABLE, level: "inferred" } as const;
    for (const { of, name, value, statement } of unit.stores) {
      if (name !== null || !isLasting(unit, of) || !isGivenCode(unit, value)) continue;
      yield {
        ...found,
        statements: [statement],
        says: `registers in ${phrase(unit.text(statement).split("[")[0] ?? "")}`,
      };
    }
    for (const site of unit.sites) {
      if (!foreignName(site, /^builtins\.(list|set)\(\)\.(append|add)$/) || !isLasting(unit, receiverOf(site) ?? NONE))
        continue;
      if (site.call.args.some((arg) => isGivenCode(unit, arg))) {
        yield { ...found, statements: [site.call.statement], says: `registers in ${receiverText(site)}`, site };
      }
    }
  },
};

function isLasting({ file, definition }: UnitCode, table: ExprId): boolean {
  const expr = file.facts.expressions[table];
  return (
    expr?.is !== "name" ||
    expr.bindings.every((binding) => row(file.facts.bindings, binding).scope !== definition.index)
  );
}

/** A parameter, or a tuple that holds one, which was seen to be a function or class, or is annotated as one. */
function isGivenCode(unit: UnitCode, value: ExprId): boolean {
  const { file, program } = unit;
  const expr = file.facts.expressions[value];
  if (expr?.is === "sequence") return expr.items.some((item) => isGivenCode(unit, item));
  if (expr?.is !== "name") return false;
  const parameters = expr.bindings
    .map((index) => row(file.facts.bindings, index))
    .filter((binding) => file.facts.expressions[binding.value]?.is === "parameter");
  if (parameters.length === 0) return false;
  return (
    program.flow.valuesOf(file, value).some(({ is }) => is === "function" || is === "class" || is === "lambda") ||
    parameters.some(({ annotation }) => mentionsCallable(unit, annotation, 0))
  );
}

function mentionsCallable(unit: Pick<UnitCode, "file" | "program">, id: ExprId, depth: number): boolean {
  const { file, program } = unit;
  const expr = file.facts.expressions[id];
  if (!expr || depth > 6) return false;
  const parts =
    expr.is === "item"
      ? [expr.of, expr.index]
      : expr.is === "either"
        ? expr.options
        : expr.is === "operation"
          ? expr.operands
          : expr.is === "sequence"
            ? expr.items
            : null;
  if (parts) return parts.some((part) => mentionsCallable(unit, part, depth + 1));
  return program.names
    .resolve(file, id)
    .some((named) =>
      named.is === "variable"
        ? mentionsCallable({ file: named.file, program }, named.binding.value, depth + 1)
        : named.is === "foreign" && named.name.endsWith(".Callable"),
    );
}
