/** Carries a virtual call on to the methods that may run in its target's place. */

import { getOrCreate, put } from "../../contract/collections.js";
import { argumentsIn, NONE, row } from "../facts/model.js";
import { Cell, NOTHING } from "./cells.js";
import type { Evaluator } from "./evaluator.js";
import type { CallArguments, Parameters } from "./parameters.js";
import { returnedByAny } from "./protocols.js";
import type { FunctionValue } from "./values.js";

const FEW_OVERRIDES = 3;

interface Pool {
  args: Cell[];
  handedBack: Cell;
}

export class Overrides {
  private readonly pools = new Map<FunctionValue, Map<string, Pool>>();
  private readonly results = new Map<FunctionValue, Cell>();

  constructor(
    private readonly flow: Evaluator,
    private readonly parameters: Parameters,
  ) {}

  /** What the method or any override returns. An annotation speaks for them all. */
  returned(method: FunctionValue): Cell {
    const { flow, results } = this;
    const { definition } = method;
    if (method.overrides.length === 0 || flow.annotated(definition.file, definition.scope.returnType))
      return flow.returned(definition);
    return results.get(method) ?? put(results, method, returnedByAny(flow, method));
  }

  /**
   * Gives the arguments that an override hands back. Calls of one shape share their cells, so the work is calls plus
   * overrides, not calls times overrides.
   */
  pass(method: FunctionValue, pass: CallArguments): Cell {
    const { file, call, filled } = pass;
    if (method.overrides.length <= FEW_OVERRIDES || call.spreadAt !== NONE) return this.passToEach(method, pass);
    const names = call.keywords.map(([name]) => name);
    if (names.includes("")) return this.passToEach(method, pass);
    const exprs = argumentsIn(call);
    const shapes = getOrCreate(this.pools, method, () => new Map<string, Pool>());
    const pool = getOrCreate(shapes, `${filled} ${call.args.length} ${names}`, () => {
      const args = exprs.map(() => new Cell());
      const pooled = new Map(exprs.map((expr, index) => [expr, row(args, index)]));
      return { args, handedBack: this.passToEach(method, { ...pass, pooled }) };
    });
    exprs.forEach((expr, index) => {
      this.flow.solver.flow(this.flow.cellOf(file, expr), row(pool.args, index));
    });
    return pool.handedBack;
  }

  private passToEach({ overrides }: FunctionValue, pass: CallArguments): Cell {
    if (overrides.length === 0) return NOTHING;
    return this.flow.solver.union(overrides.map((override) => this.parameters.pass(override, pass)));
  }
}
