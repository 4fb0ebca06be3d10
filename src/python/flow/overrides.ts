/** Carries a virtual call on to the methods that may run in its target's place. */

import { getOrCreate } from "../../contract/collections.js";
import { argumentsIn, NONE, row } from "../facts/model.js";
import { Cell } from "./cells.js";
import type { Evaluator } from "./evaluator.js";
import type { Parameters, Pass } from "./parameters.js";
import type { FunctionValue } from "./values.js";

const FEW_OVERRIDES = 3;

interface Pool {
  args: Cell[];
  out: Cell;
}

export class Overrides {
  private readonly pools = new Map<FunctionValue, Map<string, Pool>>();

  constructor(
    private readonly flow: Evaluator,
    private readonly parameters: Parameters,
  ) {}

  /** Calls of one shape share their cells, so the work is calls plus overrides, not calls times overrides. */
  call(method: FunctionValue, pass: Pass): void {
    const { file, call, filled } = pass;
    const names = call.keywords.map(([name]) => name);
    if (method.overrides.length <= FEW_OVERRIDES || call.spreadAt !== NONE || names.includes("")) {
      this.callEach(method, pass);
      return;
    }
    const exprs = argumentsIn(call);
    const shapes = getOrCreate(this.pools, method, () => new Map<string, Pool>());
    const shape = `${filled} ${call.args.length} ${names}`;
    let pool = shapes.get(shape);
    if (!pool) {
      const args = exprs.map(() => new Cell());
      pool = { args, out: new Cell() };
      shapes.set(shape, pool);
      this.callEach(method, {
        ...pass,
        out: pool.out,
        pooled: new Map(exprs.map((expr, index) => [expr, row(args, index)])),
      });
    }
    for (const [index, expr] of exprs.entries())
      this.flow.solver.flow(this.flow.cellOf(file, expr), row(pool.args, index));
    this.flow.solver.flow(pool.out, pass.out);
  }

  private callEach({ definition, overrides }: FunctionValue, pass: Pass): void {
    const isAnnotated = this.flow.annotated(definition.file, definition.scope.returnType) !== null;
    for (const override of overrides) {
      if (!isAnnotated) this.flow.solver.flow(this.flow.returned(override), pass.out);
      this.parameters.pass(override, pass);
    }
  }
}
