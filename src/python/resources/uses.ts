/** Where the value of each expression of a file goes next. */

import { append } from "../../contract/collections.js";
import { argumentsIn, type ExprId, NONE, row, type Store } from "../facts/model.js";
import type { Definition, SourceFile } from "../link/source-file.js";

export type Use =
  | { as: "manager"; statement: number }
  | { as: "variable"; binding: number }
  | { as: "stored"; store: Store }
  | { as: "returned"; from: Definition }
  | { as: "argument"; call: number }
  | { as: "owner"; name: string; attribute: ExprId; statement: number }
  | { as: "part"; of: ExprId }
  | { as: "item"; of: ExprId };

export interface Uses {
  ofExpr: Map<ExprId, Use[]>;
  namesOfBinding: Map<number, ExprId[]>;

  exprOfCall: Map<number, ExprId>;
  callOfCallee: Map<ExprId, number>;
  /** By what is looped over. */
  elements: Map<ExprId, ExprId[]>;
}

export function indexUses(file: SourceFile): Uses {
  const uses: Uses = {
    ofExpr: new Map(),
    namesOfBinding: new Map(),

    exprOfCall: new Map(),
    callOfCallee: new Map(file.facts.calls.map(({ callee }, index) => [callee, index])),
    elements: new Map(),
  };
  const add = (ids: readonly ExprId[], use: Use): void => {
    for (const id of ids) append(uses.ofExpr, id, use);
  };
  const { expressions, bindings, stores, calls } = file.facts;
  for (const [id, expr] of expressions.entries()) {
    if (expr.is === "name") for (const binding of expr.bindings) append(uses.namesOfBinding, binding, id);
    else if (expr.is === "call") uses.exprOfCall.set(expr.call, id);
    else if (expr.is === "either") add(expr.options, { as: "part", of: id });
    else if (expr.is === "sequence" || expr.is === "dict")
      add(expr.is === "dict" ? expr.values : expr.items, { as: "item", of: id });
    else if (expr.is === "element") append(uses.elements, expr.of, id);
    else if (expr.is === "entered") {
      add([expr.of], { as: "manager", statement: expr.statement });
      add([expr.of], { as: "part", of: id });
    } else if (expr.is === "attribute")
      add([expr.of], { as: "owner", name: expr.name, attribute: id, statement: expr.statement });
  }
  for (const [binding, { value }] of bindings.entries()) add([value], { as: "variable", binding });
  for (const store of stores) add([store.value], { as: "stored", store });
  for (const [index, call] of calls.entries()) add(argumentsIn(call), { as: "argument", call: index });
  for (const from of file.definitions) add([...from.scope.returns, ...from.scope.yields], { as: "returned", from });
  return uses;
}

/** NONE for a use that has no statement of its own. */
export function statementOf({ facts }: SourceFile, use: Use): number {
  if (use.as === "variable") return row(facts.bindings, use.binding).statement;
  if (use.as === "argument") return row(facts.calls, use.call).statement;
  return use.as === "stored" ? use.store.statement : "statement" in use ? use.statement : NONE;
}

export type AttributeRead = { file: SourceFile; id: ExprId; of: ExprId; statement: number };

/** The expressions that read each attribute, by its name. */
export function attributeReads(files: readonly SourceFile[]): Map<string, AttributeRead[]> {
  const reads = new Map<string, AttributeRead[]>();
  for (const file of files)
    file.facts.expressions.forEach((expr, id) => {
      if (expr.is === "attribute") append(reads, expr.name, { file, id, of: expr.of, statement: expr.statement });
    });
  return reads;
}
