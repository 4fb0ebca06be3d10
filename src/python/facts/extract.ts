import { PastLimit, type Syntax } from "../syntax/node.js";
import { parseQuickly } from "../syntax/quick/parse.js";
import { parseTolerantly } from "../syntax/tolerant.js";
import { Builder } from "./builder.js";
import type { FileFacts } from "./model.js";
import { lowerBlock } from "./statements.js";

export type Extracted = { facts: FileFacts } | { reason: string };

/** Broken Python still yields facts, with the places of its errors. Only a file past a limit yields none. */
export function extractFacts(source: string): Extracted {
  try {
    return { facts: factsOf(source, parseQuickly(source) ?? parseTolerantly(source)) };
  } catch (error) {
    if (error instanceof PastLimit) return { reason: error.message };
    throw error;
  }
}

export function factsOf(source: string, { root, errors }: Syntax): FileFacts {
  const builder = new Builder(source);
  lowerBlock(builder, root);
  builder.binder.finish();
  return { ...builder.facts, errors };
}
