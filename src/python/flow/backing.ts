/** The items of a class that extends a built-in collection. All its instances share one container. */
import type { ClassInfo } from "../link/hierarchy.js";
import type { Container, ContainerType } from "./containers.js";
import type { Evaluator } from "./evaluator.js";
import { elementsOf, resultOfSpecial } from "./protocols.js";

const COLLECTION_BASES = new Map<string, ContainerType>([
  ["builtins.list", "list"],
  ["builtins.tuple", "list"],
  ["builtins.set", "set"],
  ["builtins.frozenset", "set"],
  ["builtins.dict", "dict"],
  ["collections.deque", "list"],
  ["collections.OrderedDict", "dict"],
  ["typing.List", "list"],
  ["typing.Set", "set"],
  ["typing.Dict", "dict"],
  ["typing.Mapping", "dict"],
  ["typing.MutableMapping", "dict"],
  ["collections.abc.Mapping", "dict"],
  ["collections.abc.MutableMapping", "dict"],
]);

export class BackingContainers {
  private readonly containers = new Map<ClassInfo, Container | null>();

  constructor(private readonly flow: Evaluator) {}

  of(info: ClassInfo): Container | null {
    let container = this.containers.get(info);
    if (container === undefined) {
      // A base's methods run on its subclasses' instances, so the container is that of the topmost class.
      const top = info.ancestors.findLast((ancestor) => typeOf(ancestor) !== undefined);
      container = top && top !== info ? this.of(top) : this.make(info);
      this.containers.set(info, container);
    }
    return container;
  }

  /** The container, unless a class of the project answers to the method before the collection does. */
  behind(info: ClassInfo, method: string): Container | null {
    const container = this.of(info);
    return container && !this.flow.hierarchy.find(info.order, method).owner ? container : null;
  }

  private make(info: ClassInfo): Container | null {
    const type = typeOf(info);
    if (!type) return null;
    const container = this.flow.container(type);
    const { file, scope } = info.definition;
    const { solver, values } = this.flow;
    const declared = scope.bases
      .flatMap((base) => this.flow.annotated(file, base)?.values ?? [])
      .find((value) => value.is === "container");
    if (declared) {
      solver.flow(declared.items, container.slot(null));
      solver.flow(declared.keys, container.keys);
    } else if (info.foreignBases.some((base) => base.endsWith("Mapping"))) {
      // An abstract mapping stores nothing: `get`, `values` and `items` go through these two methods.
      const instance = values.ofClass("instance", info, false);
      solver.later(() => {
        solver.flow(resultOfSpecial(this.flow, instance, "__getitem__"), container.slot(null));
        solver.flow(elementsOf(this.flow, resultOfSpecial(this.flow, instance, "__iter__"), true), container.keys);
      });
    }
    return container;
  }
}

export function isCollection(base: string): boolean {
  return COLLECTION_BASES.has(base);
}

export function isImmutableCollection(base: string): boolean {
  return base === "builtins.tuple" || base === "builtins.frozenset";
}

function typeOf(info: ClassInfo): ContainerType | undefined {
  return info.bases.map((base) => (typeof base === "string" ? COLLECTION_BASES.get(base) : undefined)).find(Boolean);
}
