import { row } from "../../facts/model.js";
import type { Site } from "../../graph/judge.js";
import type { Program } from "../../graph/program.js";
import type { Definition } from "../../link/source-file.js";
import { argumentOf } from "../../rules/arguments.js";
import { handed, type Registrar } from "../../rules/registrar.js";
import { foreignName } from "../../rules/rule.js";

/** `Depends(f)`: the framework runs `f` for each function that asks for it. */
export const fastapiDependencies: Registrar = {
  id: "fastapi-dependency",
  find(site, program) {
    if (!foreignName(site, /^fastapi\.(param_functions\.|params\.)?(Depends|Security)$/)) return [];
    const hooks = handed(site, argumentOf(site, 0, "dependency"), program, "hook", "is injected as a dependency");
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
  if (!alias) return [];
  const usesAlias = ({ file: where, scope }: Definition): boolean =>
    scope.parameters.some(({ binding }) => {
      const { annotation } = row(where.facts.bindings, binding);
      const [named] = annotation < 0 ? [] : program.names.resolve(where, annotation);
      return named?.is === "variable" && named.binding === alias;
    });
  return program.linked
    .filter(({ text }) => text.includes(alias.name))
    .flatMap((each) => each.definitions.filter(usesAlias));
}
