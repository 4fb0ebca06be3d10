/** Sets of values that only grow, and the work list that carries each value along each edge once. */
import { TOO_MANY, type Value, type Values } from "./values.js";
import { widened } from "./widening.js";

/** Past this many values a cell takes wider ones. */
const WIDEN_AT = 12;

/** Cells that are worked out from within each other take a few frames of the stack each. */
const MAX_DEPTH = 48;

/** One value, or all the values of a cell. */
export type Outcome = Cell | Value;

type Listener = Cell | ((value: Value) => void);

const NO_VALUES: Value[] = [];

export class Cell {
  values: Value[] = NO_VALUES;
  /** How many of the values the listeners have been given. */
  delivered = 0;
  queued = false;
  /** The cell holds TOO_MANY in place of all further values, which bounds the work. */
  full = false;
  /** Most cells have one listener at most, which then needs no array. */
  listeners: Listener | Listener[] | null = null;

  /** A `fixed` cell never changes, so it needs no listeners and can be shared. */
  constructor(readonly fixed = false) {}
}

export function fixedCell(values: Value[]): Cell {
  const cell = new Cell(true);
  cell.values = values;
  cell.delivered = values.length;
  return cell;
}

export const NOTHING = fixedCell([]);

export function asCell(outcome: Outcome): Cell {
  if (outcome instanceof Cell) return outcome;
  outcome.alone ??= fixedCell([outcome]);
  return outcome.alone;
}

export class Solver {
  private queue: (Cell | (() => void))[] = [];
  private depth = 0;

  constructor(private readonly interned: Values) {}

  add(cell: Cell, given: Value): void {
    const { values } = cell;
    if (cell.full || values.includes(given)) return;
    const value = values.length < WIDEN_AT ? given : widened(this.interned, values, given);
    cell.full = value === TOO_MANY && given !== TOO_MANY;
    if (value !== given && values.includes(value)) return;
    cell.values = extended(values, value);
    if (!cell.queued) {
      cell.queued = true;
      this.queue.push(cell);
    }
  }

  /** Gives the listener, a cell or a function, every value that `from` has or will have. A fixed cell takes none. */
  flow(from: Cell, listener: Listener): void {
    if (from === listener || (typeof listener !== "function" && (listener.full || listener.fixed))) return;
    if (!from.fixed && !(from.full && from.delivered === from.values.length)) {
      if (Array.isArray(from.listeners)) from.listeners.push(listener);
      else from.listeners = from.listeners ? [from.listeners, listener] : listener;
    }
    for (let index = 0, count = from.delivered; index < count; index++)
      this.tell(listener, from.values[index] as Value);
  }

  give(outcome: Outcome, out: Cell): void {
    if (outcome instanceof Cell) this.flow(outcome, out);
    else this.add(out, outcome);
  }

  /** All that `step` makes of the values of a cell. Most cells hold one fixed value, and then no new one is needed. */
  map(from: Cell, step: (value: Value) => Outcome): Cell {
    if (!from.fixed) return this.mapLater(from, step);
    const { values } = from;
    if (values.length === 0) return NOTHING;
    if (!this.descend()) return this.lazy(() => this.map(from, step));
    const cell =
      values.length === 1 ? asCell(step(values[0] as Value)) : this.union(values.map((value) => asCell(step(value))));
    this.ascend();
    return cell;
  }

  either(a: Cell, b: Cell): Cell {
    return a === NOTHING || a === b ? b : b === NOTHING ? a : this.union([a, b]);
  }

  union(cells: readonly Cell[]): Cell {
    let only = NOTHING;
    let count = 0;
    let fixedValues = 0;
    for (const cell of cells) {
      if (cell === NOTHING || cell === only) continue;
      only = cell;
      count++;
      fixedValues += cell.fixed ? cell.values.length : Infinity;
    }
    if (count <= 1) return only;
    const out = new Cell(fixedValues <= WIDEN_AT);
    for (const cell of cells) {
      if (!out.fixed) this.flow(cell, out);
      else for (const value of cell.values) if (!out.values.includes(value)) out.values = extended(out.values, value);
    }
    if (out.fixed) out.delivered = out.values.length;
    return out;
  }

  /** A cell whose source is found later: it is still being worked out, or the stack is too deep for that now. */
  lazy(source: () => Cell): Cell {
    const out = new Cell();
    this.queue.push(() => this.flow(source(), out));
    return out;
  }

  /** Goes one level deeper, which `ascend` must undo. False if the stack is too deep, and the work must wait. */
  descend(): boolean {
    return this.depth < MAX_DEPTH && ++this.depth > 0;
  }

  ascend(): void {
    this.depth--;
  }

  later(work: () => void): void {
    this.queue.push(work);
  }

  solve(): void {
    while (this.queue.length > 0) {
      const batch = this.queue;
      this.queue = [];
      for (const work of batch) {
        if (typeof work === "function") work();
        else this.deliver(work);
      }
    }
  }

  private mapLater(from: Cell, step: (value: Value) => Outcome): Cell {
    const out = new Cell();
    this.flow(from, (value) => this.give(step(value), out));
    return out;
  }

  private deliver(cell: Cell): void {
    while (cell.delivered < cell.values.length) {
      const value = cell.values[cell.delivered++] as Value;
      const { listeners } = cell;
      if (Array.isArray(listeners)) {
        for (let index = 0, count = listeners.length; index < count; index++)
          this.tell(listeners[index] as Listener, value);
      } else if (listeners) this.tell(listeners, value);
    }
    cell.queued = false;
  }

  private tell(listener: Listener, value: Value): void {
    if (typeof listener === "function") listener(value);
    else this.add(listener, value);
  }
}

/** `push` makes room for sixteen more, which few cells will use. */
function extended(values: Value[], value: Value): Value[] {
  if (values.length === 0) return [value];
  if (values.length === 1) return [values[0] as Value, value];
  if (values.length === 2) return [values[0] as Value, values[1] as Value, value];
  values.push(value);
  return values;
}
