/**
 * Reads sound, ordinary Python several times faster than tree-sitter's tree can be built and copied. It reports no
 * error and repairs nothing: whatever it does not know, such as `match` or Python 2, it leaves to the tolerant parser.
 */
import { nodeOf, type Syntax } from "../node.js";
import { statements } from "./statements.js";
import { Declined, Tokens } from "./tokens.js";

/** A longer text is left to the parser that counts its steps. */
const LONGEST_TEXT = 2_000_000;

export function parseQuickly(source: string): Syntax | null {
  if (source.length > LONGEST_TEXT || source.includes("\0")) return null;
  try {
    return { root: nodeOf("module", 0, source.length, statements(new Tokens(source), "end")), errors: [] };
  } catch (error) {
    if (error instanceof Declined) return null;
    throw error;
  }
}
