import { maskLiteral } from "../../contract/masking.js";
import { firstSentence } from "../../contract/text.js";

const MAX_SUMMARY = 100;

/** The first sentence of a docstring, as it is written in the source with its quotes. */
export function docstringSummary(docstring: string): string | undefined {
  const [, , inside] = /^[rRuU]?("""|'''|"|')([\s\S]*)/.exec(docstring.slice(0, 1000)) ?? [];
  const paragraph = inside
    ?.replace(/("""|'''|["'])$/, "")
    .trim()
    .split(/\n\s*\n|\n\s*(?:[:@>]|Args:|Returns:)/)[0];
  // Markup, such as a directive or a rule of dashes, is no sentence.
  return /^[\p{L}`]/u.test(paragraph ?? "") ? firstSentence(maskLiteral(paragraph ?? ""), MAX_SUMMARY) : undefined;
}
