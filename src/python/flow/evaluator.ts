import type { Binding, ExprId } from "../facts/model.js";
import type { DecoratorBodies } from "../link/decorator-bodies.js";
import type { FunctionStyle } from "../link/decorators.js";
import type { ClassInfo, Hierarchy } from "../link/hierarchy.js";
import type { Named } from "../link/named.js";
import type { Names, Twin } from "../link/names.js";
import type { Definition, SourceFile } from "../link/source-file.js";
import type { Attributes } from "./attributes.js";
import type { BackingContainers } from "./backing.js";
import type { Calls } from "./calls.js";
import type { Cell, Solver } from "./cells.js";
import type { Container, ContainerType } from "./containers.js";
import type { Decorated } from "./decorated.js";
import type { LibraryRule } from "./invocation.js";
import type { Foreign, Value, Values } from "./values.js";

/** How the project's own values pass through one library. */
export interface LibraryValues {
  twins?: readonly Twin[];
  /** An object of the library that the project imports, and through which its values pass. */
  object?(name: string): Foreign | undefined;
  /** What a call of this foreign name gives, where more is known of it than a longer name. */
  call?(name: string): LibraryRule | undefined;
  /** The value of a member that a class of the project inherits from the library, by its foreign name. */
  member?(flow: Evaluator, of: ClassInfo, name: string): Value | undefined;
  /** Whether the library is the caller of a parameter's function, and its default says what it is given. */
  injects?(flow: Evaluator, file: SourceFile, parameter: Binding): boolean;
}

/** What the parts of the flow analysis may ask of the whole. They are mutually recursive through it. */
export interface Evaluator {
  readonly solver: Solver;
  readonly values: Values;
  readonly names: Names;
  readonly hierarchy: Hierarchy;
  readonly libraries: readonly LibraryValues[];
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
