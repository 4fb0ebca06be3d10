/** Turns offsets into line numbers, counted from 1. */
export class LineIndex {
  private readonly starts: number[] = [0];

  constructor(text: string) {
    for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) this.starts.push(at + 1);
  }

  lineAt(offset: number): number {
    return countUpTo(this.starts, (start) => start <= offset);
  }
}

/** How many leading items pass a test that, once failed, fails for all later items. */
export function countUpTo<T>(items: readonly T[], passes: (item: T) => boolean): number {
  let low = 0;
  let high = items.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (passes(items[middle] as T)) low = middle + 1;
    else high = middle;
  }
  return low;
}

export const TAB_WIDTH = 8;

export function nextTabStop(column: number): number {
  return column + TAB_WIDTH - (column % TAB_WIDTH);
}

/** The width of spaces, tabs and form feeds, as Python measures it. */
export function widthOf(indentation: string): number {
  let width = 0;
  for (const char of indentation) width = char === "\t" ? nextTabStop(width) : char === "\f" ? 0 : width + 1;
  return width;
}
