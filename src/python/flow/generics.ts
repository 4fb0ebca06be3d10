/** `def find(kind: type[T]) -> T` gives each caller an instance of the class that it passed. */

import { getOrCreate } from "../../contract/collections.js";
import { type ExprId, keywordIn, NONE, row } from "../facts/model.js";
import type { Definition, SourceFile } from "../link/source-file.js";
import { isSequence, typingWord, withoutNone } from "./annotations.js";
import { type Cell, fixedCell } from "./cells.js";
import type { Evaluator } from "./evaluator.js";
import type { CallArguments } from "./parameters.js";
import type { CallAt } from "./values.js";

interface ClassParameter {
  name: string;
  position: number;
  /** The result is a collection of instances. */
  isMany: boolean;
}

/** The call of `TypeVar` that made a name. */
export function typeVariableOf(flow: Evaluator, file: SourceFile, id: ExprId): CallAt | null {
  const [named] = flow.names.resolve(file, id);
  const made = named?.is === "variable" ? named.file.facts.expressions[named.binding.value] : undefined;
  if (named?.is !== "variable" || made?.is !== "call") return null;
  const call = row(named.file.facts.calls, made.call);
  return typingWord(flow, named.file, call.callee) === "TypeVar" ? { file: named.file, call } : null;
}

export class Generics {
  private readonly parameters = new Map<Definition, ClassParameter | null>();

  constructor(private readonly flow: Evaluator) {}

  /** The instance that a generic function gives. Null for any other function, and for a call with no class. */
  resultOf(definition: Definition, { file, call, filled }: CallArguments): Cell | null {
    if (definition.scope.returnType === NONE || call.spreadAt !== NONE || call.decorates !== NONE) return null;
    const { solver, values } = this.flow;
    const parameter = getOrCreate(this.parameters, definition, () => this.classParameterOf(definition));
    const given = parameter && (keywordIn(call, parameter.name) ?? call.args[parameter.position - filled]);
    if (!parameter || given === null || given === undefined) return null;
    const instances = solver.map(this.flow.cellOf(file, given), (type) => {
      if (type.is === "class") return values.ofClass("instance", type.of, false);
      return type.is === "foreign" ? values.foreign(`${type.name}()`) : values.unknown("untraced-value");
    });
    return parameter.isMany ? fixedCell([this.flow.container("list", instances)]) : instances;
  }

  private classParameterOf(definition: Definition): ClassParameter | null {
    const { flow } = this;
    const { file, scope } = definition;
    if (flow.styleOf(definition).isContextManager) return null;
    const returned = file.expr(withoutNone(flow, file, scope.returnType));
    const isMany = returned.is === "item" && isSequence(typingWord(flow, file, returned.of));
    const result = isMany ? file.expr(returned.index) : returned;
    if (result.is !== "name") return null;
    const position = scope.parameters.findIndex(({ binding, kind }) => {
      const type = file.facts.expressions[row(file.facts.bindings, binding).annotation];
      if (kind !== "positional" || type?.is !== "item" || typingWord(flow, file, type.of)?.toLowerCase() !== "type")
        return false;
      const variable = file.expr(type.index);
      // A name that nothing binds is one of `def find[T]`.
      return (
        variable.is === "name" &&
        variable.name === result.name &&
        (variable.bindings.length === 0 || typeVariableOf(flow, file, type.index) !== null)
      );
    });
    return position === NONE ? null : { name: row(scope.parameters, position).name, position, isMany };
  }
}
