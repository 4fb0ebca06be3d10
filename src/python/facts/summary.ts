/** What is needed of every file, also of one whose facts are never looked at. */
import type { Expr, FileFacts } from "./model.js";

export type Import = Extract<Expr, { is: "import" }>;

export interface Summary {
  /** The number of statements and expressions. */
  rows: number;
  imports: Import[];
}

export function summaryOf({ statements, expressions }: FileFacts): Summary {
  return { rows: statements.length + expressions.length, imports: expressions.filter((expr) => expr.is === "import") };
}
