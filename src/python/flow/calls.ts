/** Calls each value that reaches a callee, and carries the results back. */

import { getOrCreate } from "../../contract/collections.js";
import { type Binding, type Call, keywordIn, NONE } from "../facts/model.js";
import type { ClassInfo } from "../link/hierarchy.js";
import { fieldsOf } from "../link/records.js";
import type { Definition, SourceFile } from "../link/source-file.js";
import { Cell, fixedCell, NOTHING } from "./cells.js";
import { callContainerMethod } from "./container-methods.js";
import type { Evaluator } from "./evaluator.js";
import { Generics } from "./generics.js";
import { callForeign } from "./intrinsics.js";
import type { Invocation } from "./invocation.js";
import { metaclassMember } from "./metaclasses.js";
import { Overrides } from "./overrides.js";
import type { Argument, Parameters, Pass } from "./parameters.js";
import { ANY_FOREIGN, type ClassValue, type FunctionValue, TEXT, type Value } from "./values.js";

/** Through `partial`, `__call__` and the like. They can refer to themselves. */
export const MAX_INDIRECTION = 3;

type Lambda = Extract<Value, { is: "lambda" }>;

export class Calls {
  private readonly calledLambdas = new Set<Value>();
  private readonly overrides: Overrides;
  private readonly generics: Generics;
  private readonly fields = new Map<ClassInfo, string[] | null>();

  constructor(
    private readonly flow: Evaluator,
    private readonly parameters: Parameters,
  ) {
    this.overrides = new Overrides(flow, parameters);
    this.generics = new Generics(flow);
  }

  /** The expressions that were seen passed to a parameter. */
  argumentsFor(file: SourceFile, parameter: Binding): readonly Argument[] {
    return this.parameters.argumentsFor(file, parameter);
  }

  result(file: SourceFile, call: Call): Cell {
    return this.flow.solver.lazy((out) => {
      if (call.decorates !== NONE) this.flow.decorated.noteDispatch(file, call);
      this.callEach(this.flow.cellOf(file, call.callee), { file, call, out, filled: 0, depth: 0 });
    });
  }

  /** Passes the arguments to code that the call only may reach. Its result is not taken for the call's. */
  offer(file: SourceFile, call: Call, definition: Definition): void {
    const { values, hierarchy } = this.flow;
    const pass = { file, call, out: new Cell(), filled: 0, depth: 0 };
    const { kind } = definition.scope;
    if (kind === "class") this.construct(values.ofClass("class", hierarchy.of(definition), true), pass);
    else
      this.parameters.pass(definition, {
        ...pass,
        filled: kind === "method" && this.flow.styleOf(definition).binding !== "static" ? 1 : 0,
      });
  }

  /** The function has reached code that is not followed. */
  escape(definition: Definition): void {
    this.parameters.passUnseen(definition);
  }

  wasCalled(lambda: Value): boolean {
    return this.calledLambdas.has(lambda);
  }

  /** A call that Python makes with values of its own, as `map` does. */
  apply(callee: Cell, args: readonly Cell[]): Cell {
    const { solver, values } = this.flow;
    return solver.derive(callee, (value, out) => {
      if (value.is === "lambda") this.runLambda(value, args, out);
      else if (value.is === "function") {
        for (const definition of [value.definition, ...value.overrides]) {
          this.parameters.passCells(definition, args, value.bound ? 1 : 0);
          solver.flow(this.flow.returned(definition), out);
          if (this.parameters.handedBack(definition).length > 0) solver.flow(solver.union(args), out);
        }
      } else if (value.is === "class") {
        const instance = values.ofClass("instance", value.of, value.exact);
        this.apply(this.flow.attribute(instance, "__init__"), args);
        solver.add(out, instance);
      } else solver.add(out, value.is === "foreign" ? values.foreign(ANY_FOREIGN) : values.unknown("untraced-value"));
    });
  }

  private callLambda(lambda: Lambda, { file, call, out, filled }: Pass): void {
    const isSpread = call.spreadAt !== NONE || call.keywords.some(([name]) => name === "");
    const args = lambda.parameters.map(({ name }, index) => {
      if (isSpread) return fixedCell(this.flow.values.unknown("untraced-value"));
      return this.flow.cellOf(file, keywordIn(call, name) ?? call.args[index - filled] ?? NONE);
    });
    this.runLambda(lambda, args, out);
  }

  private runLambda(lambda: Lambda, args: readonly Cell[], out: Cell): void {
    this.calledLambdas.add(lambda);
    lambda.parameters.forEach(({ cell }, index) => {
      this.flow.solver.flow(args[index] ?? NOTHING, cell);
    });
    this.flow.solver.flow(lambda.result, out);
  }

  private callEach(callee: Cell, pass: Pass): void {
    if (pass.depth <= MAX_INDIRECTION) this.flow.solver.flow(callee, (value) => this.call(value, pass));
  }

  private call(callee: Value, pass: Pass): void {
    const { solver, values } = this.flow;
    switch (callee.is) {
      case "function":
        this.callFunction(callee, pass);
        break;
      case "class":
        this.construct(callee, pass);
        break;
      case "instance":
        this.callEach(this.flow.attribute(callee, "__call__"), deeper(pass, pass.out, 0));
        break;
      case "partial":
        this.callEach(callee.callee, deeper(pass, pass.out, callee.filled));
        break;
      case "lambda":
        this.callLambda(callee, pass);
        break;
      case "foreign":
        if (callee.name !== TEXT) callForeign(callee, this.invocation(pass));
        break;
      case "container-method":
        callContainerMethod(callee.of, callee.name, this.invocation(pass));
        break;
      case "unknown":
        // The entries of a table are called too, so the result is theirs.
        if (callee.result) solver.flow(callee.result, pass.out);
        else if (callee.reason !== "table-lookup") solver.add(pass.out, values.step(callee, "()"));
        break;
    }
  }

  private invocation({ file, call, out, depth }: Pass): Invocation {
    const callWith = (callee: Cell, other: Call): Cell => {
      const result = new Cell();
      this.callEach(callee, { file, call: other, out: result, filled: 0, depth: depth + 1 });
      return result;
    };
    return { flow: this.flow, file, call, out, callWith };
  }

  private construct(type: ClassValue, pass: Pass): void {
    const { solver, values, hierarchy } = this.flow;
    const instance = values.ofClass("instance", type.of, type.exact);
    solver.add(pass.out, instance);
    const run = (owner: Value, name: string, each: Pass): void =>
      solver.flow(this.flow.attribute(owner, name), (method) => {
        if (method.is === "function" || method.is === "container-method") this.call(method, each);
      });
    run(instance, "__init__", deeper(pass, new Cell(), 0));
    const hasNew = hierarchy.find(type.of.order, "__new__").owner;
    const intercepts = metaclassMember(this.flow, type.of, "__call__");
    if (hasNew || intercepts !== NOTHING) {
      const made = new Cell();
      if (hasNew) run(type, "__new__", deeper(pass, made, 1));
      this.callEach(intercepts, deeper(pass, made, 0));
      // Either may hand out an object of another class altogether.
      solver.flow(made, (value) => {
        if (value.is === "instance" && (value.exact || !type.of.extends(value.of))) solver.add(pass.out, value);
      });
    }
    this.fillFields(instance, pass);
  }

  private fillFields(instance: ClassValue, { file, call, filled }: Pass): void {
    const { solver, names, hierarchy, attributes } = this.flow;
    const fields = getOrCreate(this.fields, instance.of, () =>
      hierarchy.find(instance.of.order, "__init__").owner ? null : fieldsOf(names, instance.of),
    );
    fields?.forEach((name, index) => {
      const slot = attributes.slot(instance, name);
      const isPositional = call.spreadAt === NONE || index - filled < call.spreadAt;
      const given = keywordIn(call, name) ?? (isPositional ? call.args[index - filled] : undefined);
      if (given !== undefined) solver.flow(this.flow.cellOf(file, given), slot);
      else if (!isPositional || call.keywords.some(([key]) => key === ""))
        solver.add(slot, this.flow.values.unknown("untraced-value"));
    });
  }

  private callFunction(method: FunctionValue, given: Pass): void {
    const { definition, bound, overrides } = method;
    const { solver } = this.flow;
    let pass = bound ? { ...given, filled: given.filled + 1 } : given;
    if (pass.call.decorates !== NONE) this.flow.decorated.noteApplied(pass.file, pass.call, definition, pass.filled);
    const promised = this.generics.resultOf(definition, pass);
    solver.flow(promised ?? this.flow.returned(definition), pass.out);
    if (promised) pass = { ...pass, out: new Cell() };
    this.parameters.pass(definition, pass);
    if (overrides.length > 0) this.overrides.call(method, pass);
  }
}

function deeper({ file, call, filled, depth }: Pass, out: Cell, moreFilled: number): Pass {
  return { file, call, out, filled: filled + moreFilled, depth: depth + 1 };
}
