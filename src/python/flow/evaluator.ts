import type { Binding, ExprId } from "../facts/model.js";
import type { DecoratorBodies } from "../link/decorator-bodies.js";
import type { FunctionStyle } from "../link/decorators.js";
import type { Hierarchy } from "../link/hierarchy.js";
import type { Named } from "../link/named.js";
import type { Names } from "../link/names.js";
import type { Definition, SourceFile } from "../link/source-file.js";
import type { Attributes } from "./attributes.js";
import type { BackingContainers } from "./backing.js";
import type { Calls } from "./calls.js";
import type { Cell, Solver } from "./cells.js";
import type { Container, ContainerType } from "./containers.js";
import type { Decorated } from "./decorated.js";
import type { Value, Values } from "./values.js";

/** What the parts of the flow analysis may ask of the whole. They are mutually recursive through it. */
export interface Evaluator {
  readonly solver: Solver;
  readonly values: Values;
  readonly names: Names;
  readonly hierarchy: Hierarchy;
  readonly wrappers: DecoratorBodies;
  readonly decorated: Decorated;
  readonly backing: BackingContainers;
  readonly calls: Calls;
  readonly attributes: Attributes;
  ofCall(file: SourceFile, call: number): Cell;
  cellOf(file: SourceFile, expr: ExprId): Cell;
  ofBinding(file: SourceFile, binding: Binding): Cell;
  ofNamed(named: readonly Named[]): Cell;
  /** The instances that an annotation promises, or null where it says nothing useful. */
  annotated(file: SourceFile, annotation: ExprId): Cell | null;
  attribute(owner: Value, name: string): Cell;
  /** What a call of the function gives, apart from arguments that it hands back. */
  returned(definition: Definition): Cell;
  styleOf(definition: Definition): FunctionStyle;
  container(type: ContainerType, items?: Cell): Container;
}
