/** Annotations, also those written in strings and in `# type:` comments. */

import type { Node } from "../syntax/node.js";
import type { Builder } from "./builder.js";
import { lower } from "./expressions.js";
import { type ExprId, NONE } from "./model.js";

const MAX_ANNOTATION = 400;
const TYPE_COMMENT = /^[ \t\f,]*#[ \t]*type:[ \t]*(?!ignore\b)([^#(\s][^#\n]*)/;

export function lowerAnnotation(b: Builder, node: Node | undefined): ExprId {
  if (!node) return NONE;
  const firstNew = b.facts.expressions.length;
  const expr = b.timed("annotation", () => lower(b, node));
  // With a call inside, as in `Annotated[T, Depends("x")]`, a string may be only a string.
  const added = b.facts.expressions.slice(firstNew);
  if (added.some((part) => part.is === "call")) return expr;
  added.forEach((part, offset) => {
    if (part.is !== "text") return;
    const options = [new TypeText(b, part.text, node.start).union()];
    b.facts.expressions[firstNew + offset] = { is: "either", options };
  });
  return expr;
}

/** The type in a comment that ends the line at `offset`, or NONE. */
export function typeCommentAt(b: Builder, offset: number): ExprId {
  const type = TYPE_COMMENT.exec(b.source.slice(offset, offset + MAX_ANNOTATION))?.[1];
  return type ? new TypeText(b, type, offset).union() : NONE;
}

/** Reads `# type: (A, B) -> C` from between a function's colon and its body. */
export function signatureComment(
  b: Builder,
  from: number,
  to: number,
): { parameters: ExprId[]; returns: ExprId } | null {
  const match = /#\s*type:\s*\((.*)\)\s*->([^#\n]*)/.exec(b.source.slice(from, Math.min(to, from + MAX_ANNOTATION)));
  if (!match) return null;
  const [, parameters = "", returns = ""] = match;
  return {
    parameters: parameters.trim() === "..." ? [] : new TypeText(b, parameters, from).list(),
    returns: new TypeText(b, returns, from).union(),
  };
}

/** The small grammar of types: dotted names, subscripts and `|`. Anything else is opaque. */
class TypeText {
  private readonly tokens: string[];
  private next = 0;

  constructor(
    private readonly b: Builder,
    text: string,
    private readonly at: number,
  ) {
    this.tokens = text.match(/[\p{L}_][\p{L}\p{N}_]*|\.\.\.|[^\s'"*]/gu) ?? [];
  }

  list(): ExprId[] {
    const items: ExprId[] = [];
    while (this.next < this.tokens.length && this.tokens[this.next] !== "]") {
      items.push(this.union());
      if (!this.take(",")) break;
    }
    return items;
  }

  union(): ExprId {
    const first = this.primary();
    const options = [first];
    while (this.take("|")) options.push(this.primary());
    return options.length === 1 ? first : this.b.add({ is: "either", options });
  }

  private primary(): ExprId {
    const { b } = this;
    if (this.take("[")) return this.bracketed();
    const word = this.tokens[this.next++] ?? "";
    if (word === "None" || word === "...") return b.add({ is: "constant", text: word });
    if (!/^[\p{L}_]/u.test(word)) return b.opaque;
    let expr = b.timed("annotation", () => b.name(word, this.at));
    while (this.take(".")) {
      const name = this.tokens[this.next++] ?? "";
      expr = b.add({ is: "attribute", of: expr, name, at: this.at, statement: b.statement });
    }
    return this.take("[") ? b.add({ is: "item", of: expr, index: this.bracketed(), statement: b.statement }) : expr;
  }

  private bracketed(): ExprId {
    const items = this.list();
    this.take("]");
    return items.length === 1 && items[0] !== undefined
      ? items[0]
      : this.b.add({ is: "sequence", type: "tuple", items, open: false });
  }

  private take(token: string): boolean {
    if (this.tokens[this.next] !== token) return false;
    this.next++;
    return true;
  }
}
