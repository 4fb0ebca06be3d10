/** Reads and writes attributes: of modules, of classes through their C3 order, and of instances. */

import { put } from "../../contract/collections.js";
import { NONE, row } from "../facts/model.js";
import type { ClassInfo } from "../link/hierarchy.js";
import { BUILTIN_METHODS } from "../link/known-names.js";
import { definitionsIn } from "../link/names.js";
import { asCell, Cell, NOTHING, type Outcome } from "./cells.js";
import type { Evaluator } from "./evaluator.js";
import { boundMember, fromOutside, inheritedMember } from "./members.js";
import { metaclassMember } from "./metaclasses.js";
import { delegated } from "./proxies.js";
import { type ClassValue, type FunctionValue, TEXT, type Value } from "./values.js";

interface Access {
  owner: ClassValue;
  cell: Cell;
}

/** All that is known of the attributes of one name. */
class AttributeState {
  /** What reading the attribute gives, by its owner or by the cell of all possible owners. */
  readonly read = new Map<Value | Cell, Cell>();
  readonly readers: Access[] = [];
  readonly writers: Access[] = [];
  /** Some code assigns to an attribute of this name. */
  isStored = false;
  mayBeProperty: boolean | undefined;
  written: Map<Value, Cell> | undefined;
  /** The classes whose methods assign to the attribute on `self`, each with the type that it declares there. */
  assigners: Map<ClassInfo, Cell | null> | undefined;
  getters: Map<Value, FunctionValue> | undefined;

  constructor(readonly name: string) {}
}

export class Attributes {
  private readonly byName = new Map<string, AttributeState>();
  private readonly uses = new Map<string, Map<Value, Cell>>();

  constructor(private readonly flow: Evaluator) {}

  /** Call it before the storing file's reads. Earlier files' reads were taken for fixed, so they are forgotten. */
  noteStored(name: string): void {
    const state = this.stateOf(name);
    if (!state.isStored) state.read.clear();
    state.isStored = true;
  }

  /** Call it before any read, so that a read knows whether a base outside the project must be the source. */
  noteAssigned(owner: ClassInfo, name: string, declared: Cell | null): void {
    const state = this.stateOf(name);
    state.assigners ??= new Map();
    state.assigners.set(owner, state.assigners.get(owner) ?? declared);
  }

  get(owner: Value, name: string): Cell {
    return asCell(this.read(owner, this.stateOf(name)));
  }

  ofAny(owners: Cell, name: string): Cell {
    const state = this.stateOf(name);
    // Most receivers are `self` or a module, and can share the attribute's own cell.
    if (owners.fixed && owners.values.length === 1) return asCell(this.read(owners.values[0] as Value, state));
    const read = (owner: Value): Outcome => this.read(owner, state);
    return state.read.get(owners) ?? put(state.read, owners, this.flow.solver.map(owners, read));
  }

  /** One cell for what a value gives in some use, such as a loop, shared by all places that use it so. */
  derived(owner: Value, use: string, make: () => Cell): Cell {
    const cells = this.uses.get(use) ?? put(this.uses, use, new Map<Value, Cell>());
    return cells.get(owner) ?? put(cells, owner, make());
  }

  /** The property that runs when this attribute is read, if any. */
  getter(owner: Value, name: string): FunctionValue | undefined {
    const state = this.stateOf(name);
    this.read(owner, state);
    return state.getters?.get(owner);
  }

  mayBeProperty(name: string): boolean {
    const state = this.stateOf(name);
    state.mayBeProperty ??= this.hasProperty(this.flow.hierarchy.defining(name), name);
    return state.mayBeProperty;
  }

  private stateOf(name: string): AttributeState {
    return this.byName.get(name) ?? put(this.byName, name, new AttributeState(name));
  }

  private read(owner: Value, state: AttributeState): Outcome {
    if (owner.is === "unknown") return this.flow.values.step(owner, state.name);
    if (owner.is === "container") return BUILTIN_METHODS.has(state.name) ? owner.method(state.name) : NOTHING;
    return state.read.get(owner) ?? put(state.read, owner, asCell(this.lookUp(owner, state)));
  }

  private hasProperty(definers: readonly ClassInfo[], name: string): boolean {
    return definers.some((owner) => {
      const method = this.flow.hierarchy.ownMethod(owner, name);
      return method !== null && this.flow.styleOf(method).isProperty;
    });
  }

  /** The cell that takes what is assigned to the attribute. */
  slot(owner: Value, name: string): Cell {
    const state = this.stateOf(name);
    state.written ??= new Map();
    const known = state.written.get(owner);
    if (known) return known;
    const cell = put(state.written, owner, new Cell());
    if (owner.is !== "instance" && owner.is !== "class") return cell;
    const writer = { owner, cell };
    state.writers.push(writer);
    for (const reader of state.readers) if (canRead(reader.owner, owner)) this.connect(writer, reader);
    return cell;
  }

  private connect(writer: Access, reader: Access): void {
    const { solver, values } = this.flow;
    // A function that is put on a class becomes a method of its instances.
    const bind = (value: Value): void =>
      solver.add(
        reader.cell,
        value.is === "function" ? values.function(value.definition, true, value.overrides) : value,
      );
    solver.flow(writer.cell, writer.owner.is === "class" && reader.owner.is === "instance" ? bind : reader.cell);
  }

  private lookUp(owner: Value, state: AttributeState): Outcome {
    const { values, names, solver } = this.flow;
    const { name } = state;
    const stored = (): Cell => (state.isStored ? this.slot(owner, name) : NOTHING);
    switch (owner.is) {
      case "module":
        return solver.either(this.flow.ofNamed(names.member(owner.module, name)), stored());
      case "class":
      case "instance":
        return name === "__class__" ? values.ofClass("class", owner.of, owner.exact) : this.member(owner, state);
      case "super": {
        const { cell, getter } = inheritedMember(this.flow, owner.of, name);
        noteGetter(state, owner, getter);
        return cell;
      }
      case "foreign":
        if (owner.name === TEXT && !BUILTIN_METHODS.has(name)) return NOTHING;
        return owner.behaviour?.attribute?.(name) ?? values.foreign(`${owner.name}.${name}`);
      case "property":
        return values.foreign(`builtins.property().${name}`);
      case "function":
        return name === "__func__" || name === "__wrapped__"
          ? owner
          : solver.either(stored(), this.flow.decorated.attribute(owner.definition, name));
      default:
        return NOTHING;
    }
  }

  private member(owner: ClassValue, state: AttributeState): Outcome {
    const { hierarchy, solver } = this.flow;
    const { name, assigners } = state;
    const found = hierarchy.find(owner.of.order, name);
    if (found.owner?.isEnum && !name.startsWith("_") && this.isPlainValue(found.owner, name))
      return this.flow.values.ofClass("instance", found.owner, true);
    const others = owner.exact ? [] : hierarchy.overriding(owner.of, name);
    const { cell, getter } = boundMember(this.flow, owner, found.owner, others, name);
    const parts = [cell];
    const own = assigners ? owner.of.ancestors.filter((ancestor) => assigners.has(ancestor)) : [];
    if (own.length === 0)
      parts.push(fromOutside(this.flow, owner.of, found, name, owner.is === "instance" ? "()" : ""));
    if (!found.owner && owner.is === "class") parts.push(metaclassMember(this.flow, owner.of, name));
    noteGetter(state, owner, getter);
    if (getter || (found.owner && this.isAnnotated(found.owner, name))) return solver.union(parts);
    const declared = own.map((ancestor) => assigners?.get(ancestor)).find(Boolean);
    if (declared && owner.is === "instance") return solver.union([...parts, declared]);
    if (!state.isStored && found.owner && this.areMethods([...owner.of.ancestors, ...others], name))
      return solver.union(parts);
    const isMissing = !found.owner && own.length === 0 && owner.is === "instance" && !name.startsWith("__");
    const proxy = isMissing && hierarchy.find(owner.of.order, "__getattr__").owner;
    if (proxy) parts.push(delegated(this.flow, hierarchy.ownMethod(proxy, "__getattr__"), name));
    const reader = { owner, cell: new Cell() };
    for (const part of parts) solver.flow(part, reader.cell);
    state.readers.push(reader);
    for (const writer of state.writers) if (canRead(owner, writer.owner)) this.connect(writer, reader);
    return reader.cell;
  }

  /** Any other member may be a record's field, which its constructor fills with no assignment written. */
  private areMethods(classes: readonly ClassInfo[], name: string): boolean {
    return classes.every((each) => !each.members.has(name) || this.flow.hierarchy.ownMethod(each, name));
  }

  private isPlainValue({ definition: { file }, members }: ClassInfo, name: string): boolean {
    return (members.get(name) ?? []).every((index) => {
      const { value } = row(file.facts.bindings, index);
      return value !== NONE && definitionsIn(this.flow.names.resolve(file, value)).length === 0;
    });
  }

  private isAnnotated(owner: ClassInfo, name: string): boolean {
    const { file } = owner.definition;
    return (owner.members.get(name) ?? []).some((index) => {
      const { annotation } = row(file.facts.bindings, index);
      return annotation !== NONE && this.flow.annotated(file, annotation) !== null;
    });
  }
}

function noteGetter(state: AttributeState, owner: Value, getter: FunctionValue | undefined): void {
  if (!getter) return;
  state.getters ??= new Map();
  state.getters.set(owner, getter);
}

/** Whether what is written to an attribute of `writer` can be read from `reader`. */
function canRead(reader: ClassValue, writer: ClassValue): boolean {
  if (reader.is === "class" && writer.is === "instance") return false;
  if (writer.exact && writer.is === "instance")
    return reader.exact ? reader.of === writer.of : writer.of.extends(reader.of);
  return reader.exact ? reader.of.extends(writer.of) : reader.of.family.has(writer.of);
}
