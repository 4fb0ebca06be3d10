import { append } from "../../../contract/collections.js";
import { type Binding, NONE, row } from "../../facts/model.js";
import { argumentOf } from "../../graph/arguments.js";
import type { Program } from "../../graph/program.js";
import { foreignName, type Site } from "../../graph/sites.js";
import type { Definition } from "../../link/source-file.js";
import { handed, hook, type Registrar } from "../../rules/registrar.js";
import { perProgram } from "../../rules/rule.js";

/** `Depends(f)`: the framework runs `f` for each function that asks for it. */
export const fastapiDependencies: Registrar = {
  id: "fastapi-dependency",
  find(site, program) {
    if (!foreignName(site, /^fastapi\.(param_functions\.|params\.)?(Depends|Security)$/)) return [];
    const hooks = handed(site, argumentOf(site, 0, "dependency"), program, hook("dependency"));
    const dependents = dependentsOf(site, program);
    return dependents.length === 0 ? hooks : hooks.flatMap((hook) => dependents.map((from) => ({ ...hook, from })));
  },
};

/** The function in whose signature or decorator it stands, or those that use the `Annotated` alias that holds it. */
function dependentsOf({ file, call }: Site, program: Program): Definition[] {
  const { bindings, calls, expressions } = file.facts;
  const own = file.definitions.find(
    ({ scope }) =>
      scope.header === call.statement ||
      scope.decorators.some((index) => row(calls, index).statement === call.statement),
  );
  if (own) return [own];
  const alias = bindings.find(
    ({ statement, value }) => statement === call.statement && expressions[value]?.is === "item",
  );
  return alias ? (aliasUsers(program).get(alias) ?? []) : [];
}

/** The functions that have a parameter annotated with a variable, by that variable. */
const aliasUsers = perProgram(({ linked, names }) => {
  const users = new Map<Binding, Definition[]>();
  for (const unit of linked.flatMap(({ definitions }) => definitions)) {
    for (const { binding } of unit.scope.parameters) {
      const { annotation } = row(unit.file.facts.bindings, binding);
      const [named] = annotation === NONE ? [] : names.resolve(unit.file, annotation);
      if (named?.is === "variable" && users.get(named.binding)?.at(-1) !== unit) append(users, named.binding, unit);
    }
  }
  return users;
});
