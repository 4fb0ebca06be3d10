/** A binary heap of numbers by closeness, in which equals keep their order. */
export class ClosestFirst {
  /** Places in the two lists below, which only grow. */
  private readonly heap: number[] = [];
  private readonly items: number[] = [];
  private readonly closenesses: number[] = [];

  add(item: number, closeness: number): void {
    const { heap } = this;
    const added = this.items.push(item) - 1;
    this.closenesses.push(closeness);
    let at = heap.push(added) - 1;
    for (let up = (at - 1) >> 1; at > 0 && this.precedes(added, heap[up] as number); up = (at - 1) >> 1) {
      heap[at] = heap[up] as number;
      at = up;
    }
    heap[at] = added;
  }

  take(): number | undefined {
    const { heap } = this;
    if (heap.length === 0) return undefined;
    const first = heap[0] as number;
    const last = heap.pop() as number;
    let at = 0;
    for (let down = 1; down < heap.length; down = 2 * at + 1) {
      if (down + 1 < heap.length && this.precedes(heap[down + 1] as number, heap[down] as number)) down++;
      if (this.precedes(last, heap[down] as number)) break;
      heap[at] = heap[down] as number;
      at = down;
    }
    if (heap.length > 0) heap[at] = last;
    return this.items[first];
  }

  private precedes(a: number, b: number): boolean {
    const lead = (this.closenesses[a] as number) - (this.closenesses[b] as number);
    return lead > 0 || (lead === 0 && a < b);
  }
}
