/** Reads and writes attributes: of modules, of classes through their C3 order, and of instances. */
import { append, getOrCreate, put } from "../../contract/collections.js";
import { NONE, row } from "../facts/model.js";
import { getterOf } from "../link/decorators.js";
import { type ClassInfo, COMPUTED_BASE, type Found } from "../link/hierarchy.js";
import { BUILTIN_METHODS } from "../link/known-names.js";
import { definitionsIn } from "../link/names.js";
import { isTupleField } from "../link/records.js";
import type { Definition } from "../link/source-file.js";
import { isCollection, isImmutableCollection } from "./backing.js";
import { Cell, fixedCell, NOTHING } from "./cells.js";
import type { Evaluator } from "./evaluator.js";
import { managerOf } from "./libraries/rows.js";
import { metaclassMember } from "./metaclasses.js";
import { delegated } from "./proxies.js";
import { type ClassValue, type FunctionValue, TEXT, type Value } from "./values.js";

interface Access {
  owner: ClassValue;
  cell: Cell;
}

export class Attributes {
  private readonly read = new Map<Value, Map<string, Cell>>();
  private readonly uses = new Map<Value, Map<string, Cell>>();
  private readonly written = new Map<Value, Map<string, Cell>>();
  private readonly readers = new Map<string, Access[]>();
  private readonly writers = new Map<string, Access[]>();
  /** The classes whose methods assign to `self.name`, by name, each with the type that it declares there. */
  private readonly assigners = new Map<string, Map<ClassInfo, Cell | null>>();
  private readonly getters = new Map<Cell, FunctionValue>();
  private readonly propertyNames = new Map<string, boolean>();

  constructor(private readonly flow: Evaluator) {}

  /** Called before any read, so that a read knows whether a base outside the project must be the source. */
  noteAssigned(owner: ClassInfo, name: string, declared: Cell | null): void {
    const classes = getOrCreate(this.assigners, name, () => new Map<ClassInfo, Cell | null>());
    classes.set(owner, classes.get(owner) ?? declared);
  }

  get(owner: Value, name: string): Cell {
    // Every attribute of an untraced value is the same.
    const key = owner.is === "unknown" && !owner.origin ? "" : name;
    const cells = this.read.get(owner) ?? put(this.read, owner, new Map<string, Cell>());
    return cells.get(key) ?? put(cells, key, this.lookUp(owner, name));
  }

  /** One cell for what a value gives in some use, such as a loop, shared by all places that use it so. */
  derived(owner: Value, use: string, make: () => Cell): Cell {
    return getOrCreate(
      getOrCreate(this.uses, owner, () => new Map<string, Cell>()),
      use,
      make,
    );
  }

  /** The property that runs when this attribute is read, if any. */
  getter(owner: Value, name: string): FunctionValue | undefined {
    return this.getters.get(this.get(owner, name));
  }

  mayBeProperty(name: string): boolean {
    const definers = this.flow.hierarchy.defining(name);
    if (definers.length === 0) return false;
    return this.propertyNames.get(name) ?? put(this.propertyNames, name, this.hasProperty(definers, name));
  }

  private hasProperty(definers: readonly ClassInfo[], name: string): boolean {
    return definers.some((owner) => {
      const method = this.flow.hierarchy.ownMethod(owner, name);
      return method !== null && this.flow.styleOf(method).isProperty;
    });
  }

  /** The cell that takes what is assigned to the attribute. */
  slot(owner: Value, name: string): Cell {
    const cells = getOrCreate(this.written, owner, () => new Map<string, Cell>());
    return getOrCreate(cells, name, () => {
      const cell = new Cell();
      if (owner.is !== "instance" && owner.is !== "class") return cell;
      append(this.writers, name, { owner, cell });
      for (const reader of this.readers.get(name) ?? []) this.connect({ owner, cell }, reader);
      return cell;
    });
  }

  private connect(writer: Access, reader: Access): void {
    if (!sees(reader.owner, writer.owner)) return;
    const { solver, values } = this.flow;
    // A function that is put on a class becomes a method of its instances.
    const bind = (value: Value): void =>
      solver.add(
        reader.cell,
        value.is === "function" ? values.function(value.definition, true, value.overrides) : value,
      );
    solver.flow(writer.cell, writer.owner.is === "class" && reader.owner.is === "instance" ? bind : reader.cell);
  }

  private lookUp(owner: Value, name: string): Cell {
    const { values, names, solver } = this.flow;
    switch (owner.is) {
      case "module":
        return solver.union([this.flow.ofNamed(names.member(owner.module, name)), this.slot(owner, name)]);
      case "class":
      case "instance":
        return name === "__class__"
          ? fixedCell(values.ofClass("class", owner.of, owner.exact))
          : this.member(owner, name);
      case "super":
        return this.inherited(owner.of, name);
      case "foreign": {
        if (owner.name === TEXT && !BUILTIN_METHODS.has(name)) return NOTHING;
        const found = owner.behaviour?.attribute?.(name) ?? values.foreign(`${owner.name}.${name}`);
        return found instanceof Cell ? found : fixedCell(found);
      }
      case "container":
        return BUILTIN_METHODS.has(name) ? fixedCell(owner.method(name)) : NOTHING;
      case "property":
        return fixedCell(values.foreign(`builtins.property().${name}`));
      case "unknown":
        return fixedCell(values.step(owner, name));
      case "function":
        return name === "__func__" || name === "__wrapped__"
          ? fixedCell(owner)
          : solver.union([this.slot(owner, name), this.flow.decorated.attribute(owner.definition, name)]);
      default:
        return NOTHING;
    }
  }

  private member(owner: ClassValue, name: string): Cell {
    const { hierarchy, solver } = this.flow;
    const found = hierarchy.find(owner.of.order, name);
    if (found.owner?.isEnum && !name.startsWith("_") && this.isPlainValue(found.owner, name))
      return fixedCell(this.flow.values.ofClass("instance", found.owner, true));
    const out = new Cell();
    this.bind(owner, found.owner, owner.exact ? [] : hierarchy.overriding(owner.of, name), name, out);
    const assigners = this.assigners.get(name);
    const own = assigners ? owner.of.ancestors.filter((ancestor) => assigners.has(ancestor)) : [];
    if (own.length === 0) this.fromOutside(owner.of, found, name, owner.is === "instance" ? "()" : "", out);
    if (!found.owner && owner.is === "class") solver.flow(metaclassMember(this.flow, owner.of, name), out);
    if (this.getters.has(out) || (found.owner && this.isAnnotated(found.owner, name))) return out;
    const declared = own.map((ancestor) => assigners?.get(ancestor)).find(Boolean);
    if (declared && owner.is === "instance") {
      solver.flow(declared, out);
      return out;
    }
    const isMissing = !found.owner && own.length === 0 && owner.is === "instance" && !name.startsWith("__");
    const proxy = isMissing && hierarchy.find(owner.of.order, "__getattr__").owner;
    if (proxy) solver.flow(delegated(this.flow, this.flow.hierarchy.ownMethod(proxy, "__getattr__"), name), out);
    append(this.readers, name, { owner, cell: out });
    for (const writer of this.writers.get(name) ?? []) this.connect(writer, { owner, cell: out });
    return out;
  }

  private inherited(info: ClassInfo, name: string): Cell {
    const { hierarchy, values } = this.flow;
    const after = (sub: ClassInfo): Found => hierarchy.find(sub.order.slice(sub.order.indexOf(info) + 1), name);
    const found = after(info);
    // In a subclass, another base may come next. A mixin has no other way to reach one.
    const inSubclasses = info.descendants.map(after);
    const others = new Set(inSubclasses.flatMap(({ owner }) => (owner && owner !== found.owner ? [owner] : [])));
    const out = new Cell();
    this.bind(values.ofClass("instance", info, false), found.owner, [...others], name, out);
    if (name === "__new__" && !found.owner && !found.before.includes("builtins.type"))
      return fixedCell(values.foreign(`${found.before.find(isImmutableCollection) ?? "builtins.object()"}.__new__`));
    this.fromOutside(info, found, name, "()", out);
    if (found.owner || found.before.length > 0) return out;
    for (const each of inSubclasses) this.fromOutside(info, each, name, "()", out);
    if (others.size === 0 && name.startsWith("__"))
      this.flow.solver.add(out, values.foreign(`builtins.object().${name}`));
    return out;
  }

  /** A base outside the project may define any name, unless the project's own class comes first. */
  private fromOutside(info: ClassInfo, { before }: Found, name: string, suffix: string, out: Cell): void {
    const { solver, values } = this.flow;
    for (const base of before) {
      const container = suffix !== "" && isCollection(base) ? this.flow.backing.of(info) : null;
      if (container)
        solver.flow(
          BUILTIN_METHODS.has(name) || name.startsWith("__") ? fixedCell(container.method(name)) : NOTHING,
          out,
        );
      else if (base === COMPUTED_BASE) solver.add(out, values.unknown("untraced-value"));
      else if (!isTupleField(this.flow.names, info, base, name))
        solver.add(
          out,
          managerOf(this.flow, info, `${base}${suffix}.${name}`) ?? values.foreign(`${base}${suffix}.${name}`),
        );
    }
  }

  private bind(receiver: ClassValue, first: ClassInfo | null, others: ClassInfo[], name: string, out: Cell): void {
    const { solver, values } = this.flow;
    const method = first && this.flow.hierarchy.ownMethod(first, name);
    const overrides = method ? others.flatMap((other) => this.flow.hierarchy.ownMethod(other, name) ?? []) : [];
    const give = (definition: Definition, virtual: readonly Definition[]): void => {
      const { binding, isProperty } = this.flow.styleOf(definition);
      const bound = binding === "class" || (binding === "instance" && receiver.is === "instance");
      const value = values.function(definition, bound, virtual);
      if (!isProperty) {
        solver.add(out, value);
        solver.flow(this.flow.decorated.replacements(definition), out);
      } else if (receiver.is === "instance" || binding === "class") {
        if (definition === method) this.getters.set(out, value);
        for (const each of [definition, ...virtual]) solver.flow(this.flow.returned(each), out);
      }
    };
    if (method) give(method, overrides);
    for (const owner of first ? [first, ...others] : others) {
      if (method && this.flow.hierarchy.ownMethod(owner, name)) continue;
      const { file } = owner.definition;
      solver.flow(this.flow.ofNamed(this.flow.names.ofBindings(file, owner.members.get(name) ?? [])), (value) => {
        if (value.is === "function" && !value.bound) give(getterOf(value.definition, this.flow.names), []);
        else if (value.is === "property") solver.flow(receiver.is === "instance" ? value.result : NOTHING, out);
        else if (value.is === "foreign" && value.behaviour?.described && receiver.is === "instance")
          solver.flow(value.behaviour.described, out);
        else if (value.is === "instance" && this.flow.hierarchy.find(value.of.order, "__get__").owner)
          this.describe(value, out);
        else solver.add(out, value);
      });
    }
  }

  /** A descriptor is replaced by what its `__get__` returns. */
  private describe(descriptor: ClassValue, out: Cell): void {
    const get = this.flow.hierarchy.method(descriptor.of, "__get__");
    if (!get) return;
    this.flow.solver.flow(this.flow.returned(get), (value) => {
      if (value.is !== "instance" || !descriptor.of.extends(value.of)) this.flow.solver.add(out, value);
    });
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

/** Whether what is written to an attribute of `writer` can be read from `reader`. */
function sees(reader: ClassValue, writer: ClassValue): boolean {
  if (reader.is === "class" && writer.is === "instance") return false;
  if (writer.exact && writer.is === "instance")
    return reader.exact ? reader.of === writer.of : writer.of.extends(reader.of);
  return reader.exact ? reader.of.extends(writer.of) : reader.of.family.has(writer.of);
}
