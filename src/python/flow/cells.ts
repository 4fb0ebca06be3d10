/** Sets of values that only grow, and the work list that carries each value along each edge once. */
import { TOO_MANY, type Value, type Values } from "./values.js";
import { widened } from "./widening.js";

/** Past this many values a cell takes wider ones. */
const CROWDED = 12;

type Listener = Cell | ((value: Value) => void);

const NO_VALUES: Value[] = [];

export class Cell {
  values: Value[] = NO_VALUES;
  /** How many of the values the listeners have been given. */
  delivered = 0;
  queued = false;
  /** It holds TOO_MANY in place of all further values, which bounds the work. */
  full = false;
  /** Most have one listener at most, which then needs no array. */
  listeners: Listener | Listener[] | null = null;

  /** A `fixed` cell never changes, so it needs no listeners and can be shared. */
  constructor(readonly fixed = false) {}
}

export function fixedCell(...values: Value[]): Cell {
  const cell = new Cell(true);
  cell.values = values;
  cell.delivered = values.length;
  return cell;
}

export const NOTHING = fixedCell();

export class Solver {
  private queue: (Cell | (() => void))[] = [];

  constructor(private readonly interned: Values) {}

  add(cell: Cell, given: Value): void {
    const { values } = cell;
    if (cell.full || values.includes(given)) return;
    const value = values.length < CROWDED ? given : widened(this.interned, values, given);
    cell.full = value === TOO_MANY && given !== TOO_MANY;
    if (value !== given && values.includes(value)) return;
    cell.values = extended(values, value);
    if (!cell.queued) {
      cell.queued = true;
      this.queue.push(cell);
    }
  }

  /** Gives the listener, a cell or a function, every value that `from` has or will have. */
  flow(from: Cell, listener: Listener): void {
    if (from === listener || (typeof listener !== "function" && listener.full)) return;
    if (!from.fixed && !(from.full && from.delivered === from.values.length)) {
      if (Array.isArray(from.listeners)) from.listeners.push(listener);
      else from.listeners = from.listeners ? [from.listeners, listener] : listener;
    }
    for (let index = 0, count = from.delivered; index < count; index++)
      this.tell(listener, from.values[index] as Value);
  }

  /** A new cell, filled by `step` from each value of another. */
  derive(from: Cell, step: (value: Value, out: Cell) => void): Cell {
    if (from === NOTHING) return NOTHING;
    const out = new Cell();
    this.flow(from, (value) => step(value, out));
    return out;
  }

  union(cells: readonly Cell[]): Cell {
    const filled = cells.includes(NOTHING) ? cells.filter((cell) => cell !== NOTHING) : cells;
    if (filled.length <= 1) return filled[0] ?? NOTHING;
    const out = new Cell();
    for (const cell of filled) this.flow(cell, out);
    return out;
  }

  /** A cell that is wired later, which keeps a long chain of assignments off the stack. */
  lazy(wire: (out: Cell) => void): Cell {
    const out = new Cell();
    this.queue.push(() => wire(out));
    return out;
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
