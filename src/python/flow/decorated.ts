/** A decorated name still means its definition. This adds what else the decorators may have put there. */
import { getOrCreate } from "../../contract/collections.js";
import { type Call, NONE, row } from "../facts/model.js";
import { definitionsIn } from "../link/names.js";
import type { Definition, SourceFile } from "../link/source-file.js";
import { Cell, NOTHING } from "./cells.js";
import type { Evaluator } from "./evaluator.js";

/** A decorator, with the binding of the parameter that takes the definition. */
export interface Applied {
  decorator: Definition;
  parameter: number;
}

export class Decorated {
  private readonly cells = new Map<Definition, Cell>();
  private readonly applied = new Map<Call, Applied | null>();

  constructor(private readonly flow: Evaluator) {}

  /** What may run instead when the name is called. */
  replacements(definition: Definition): Cell {
    if (definition.scope.decorators.length === 0) return NOTHING;
    return getOrCreate(this.cells, definition, () => new Cell());
  }

  /** `decorator` was seen applied by `call`, with `filled` of its parameters taken already. */
  noteApplied(file: SourceFile, call: Call, decorator: Definition, filled: number): void {
    const { solver, values, wrappers } = this.flow;
    this.passReceiver(file.definition(call.decorates), decorator);
    const parameter = decorator.scope.parameters[filled];
    if (parameter?.kind !== "positional") return;
    const isOnly = !this.applied.has(call) || this.applied.get(call)?.decorator === decorator;
    this.applied.set(call, isOnly ? { decorator, parameter: parameter.binding } : null);
    if (!wrappers.replaces(decorator, parameter.binding)) return;
    const cell = this.replacements(file.definition(call.decorates));
    solver.add(cell, values.unknown("untraced-value"));
    solver.flow(this.flow.returned(decorator), cell);
  }

  /** The one function of the project that a decorator's call was seen to run. */
  appliedBy(call: Call): Applied | null {
    return this.applied.get(call) ?? null;
  }

  /** `functools.singledispatch` lets `@function.register` add code that runs in the function's place. */
  noteDispatch(file: SourceFile, call: Call): void {
    const { solver, values, names } = this.flow;
    const definition = file.definition(call.decorates);
    const written = file.expr(call.callee);
    const method = written.is === "call" ? file.expr(row(file.facts.calls, written.call).callee) : written;
    if (method.is !== "attribute" || method.name !== "register") return;
    for (const table of definitionsIn(names.resolve(file, method.of))) {
      if (this.dispatches(table))
        solver.add(this.replacements(table), values.function(definition, table.scope.kind === "method"));
    }
  }

  /** An attribute of the object that a decorator made of the function, such as a task's `delay`. */
  attribute({ file, scope }: Definition, name: string): Cell {
    const { solver } = this.flow;
    const outermost = scope.decorators[0] ?? NONE;
    if (outermost === NONE) return NOTHING;
    return solver.map(this.flow.ofCall(file, outermost), (made) =>
      made.is === "instance" || made.is === "foreign" || made.is === "property"
        ? this.flow.attribute(made, name)
        : NOTHING,
    );
  }

  /** A wrapper round a method is called on the same object as the method. */
  private passReceiver(method: Definition, decorator: Definition): void {
    const { flow } = this;
    if (method.scope.kind !== "method" || flow.styleOf(method).binding === "static") return;
    const first = ({ file, scope }: Definition): Cell => {
      const [self] = scope.parameters;
      return self?.kind === "positional" ? flow.ofBinding(file, row(file.facts.bindings, self.binding)) : NOTHING;
    };
    for (const inner of decorator.inner)
      if (flow.wrappers.isWrapper(inner)) flow.solver.flow(first(method), first(inner));
  }

  private dispatches({ file, scope }: Definition): boolean {
    return scope.decorators.some((index) =>
      this.flow.names.foreignName(file, row(file.facts.calls, index).callee)?.startsWith("functools.singledispatch"),
    );
  }
}
