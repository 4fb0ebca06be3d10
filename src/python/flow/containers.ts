import { getOrCreate } from "../../contract/collections.js";
import { Cell, NOTHING, type Solver } from "./cells.js";
import type { Value } from "./values.js";

export type ContainerType = "list" | "tuple" | "set" | "dict";

/** Further copied items lose their keys, or a chain of copies that each add one would take quadratic room. */
const MAX_COPIED_KEYS = 64;

/** A built-in collection, one for each place that makes it. Items under a literal key or position stay apart. */
export class Container {
  readonly is = "container";
  readonly items = new Cell();
  /** Only a dict has keys. */
  readonly keys: Cell;
  alone: Cell | undefined;
  /** Items stored under a key that is not known, which any key may therefore give. */
  private readonly unkeyed: Cell;
  private readonly isKeyed: boolean;
  // The fields below are made on first use: most containers never need them.
  private entries: Map<string, Cell> | undefined;
  private watchers: ((key: string, entry: Cell) => void)[] | undefined;
  private methods: Map<string, Value> | undefined;
  private asList: Container | undefined;

  constructor(
    readonly type: ContainerType,
    private readonly solver: Solver,
  ) {
    this.isKeyed = type === "dict" || type === "tuple";
    this.keys = type === "dict" ? new Cell() : NOTHING;
    this.unkeyed = this.isKeyed ? new Cell() : this.items;
    solver.flow(this.unkeyed, this.items);
  }

  /** The cell to write to. */
  slot(key: string | null): Cell {
    if (key === null || !this.isKeyed) return this.unkeyed;
    this.entries ??= new Map();
    const known = this.entries.get(key);
    if (known) return known;
    const entry = new Cell();
    this.entries.set(key, entry);
    this.solver.flow(this.unkeyed, entry);
    this.solver.flow(entry, this.items);
    // Watchers run later, which keeps a long chain of copies off the stack.
    for (const watcher of this.watchers ?? []) this.solver.later(() => watcher(key, entry));
    return entry;
  }

  /** Copies every item, now and later, each to the key that `place` gives for its own. */
  copyInto(target: Container, place: (key: string) => string | null | undefined): void {
    const copy = (key: string, entry: Cell): void => {
      const placed = place(key);
      if (placed === undefined) return;
      const hasRoom = (target.entries?.size ?? 0) < MAX_COPIED_KEYS || (placed !== null && target.entries?.has(placed));
      this.solver.flow(entry, target.slot(hasRoom ? placed : null));
    };
    this.solver.flow(this.unkeyed, target.unkeyed);
    this.watchers ??= [];
    this.watchers.push(copy);
    for (const [key, entry] of [...(this.entries ?? [])]) copy(key, entry);
  }

  /** The cell to read from. A list's positions shift, so there every position gives any item. */
  read(key: string | null): Cell {
    return key === null ? this.items : this.slot(key);
  }

  /** The same items, any of them at any position. */
  unordered(): Container {
    if (!this.asList) {
      this.asList = new Container("list", this.solver);
      this.solver.flow(this.items, this.asList.unkeyed);
    }
    return this.asList;
  }

  method(name: string): Value {
    this.methods ??= new Map();
    return getOrCreate(this.methods, name, () => ({ is: "container-method", of: this, name }));
  }
}
