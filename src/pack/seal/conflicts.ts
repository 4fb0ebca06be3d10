/** Reads a pack.json that git left in conflict. */

const MARKER = /^([<|=>])\1{6,}(?: |$)/;

export function hasConflictMarkers(text: string): boolean {
  return /^<{7,}(?: |$)/m.test(text);
}

/** The text with each conflict settled for our side, then for theirs. */
export function sidesOf(text: string): string[] {
  return ["<", "="].map((side) => {
    let region = ">";
    const kept = text.split("\n").filter((line) => {
      const marker = MARKER.exec(line)?.[1];
      region = marker ?? region;
      return !marker && (region === ">" || region === side);
    });
    return withRowCommas(kept).join("\n");
  });
}

/** A merge can join rows of both sides, so which row is a table's last may have changed. */
function withRowCommas(lines: readonly string[]): string[] {
  const isRow = (line: string | undefined): boolean => line?.startsWith('{"') === true;
  return lines.map((line, index) =>
    isRow(line) ? line.replace(/,$/, "") + (isRow(lines[index + 1]) ? "," : "") : line,
  );
}
