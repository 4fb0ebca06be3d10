/** What a README says a project is: its opening heading, and its first paragraph of prose. */
import { Lexer, type Token } from "marked";

export interface Readme {
  title: string | undefined;
  summary: string | undefined;
}

/** A project introduces itself near the top, and a lexer's time grows faster than its input. */
const MOST_READ = 8000;
const LEAST_WORDS = 5;
const MOST_TITLE_WORDS = 8;
/** Headings that name a part of any README, and not the project. */
const SECTION =
  /^(readme|about|overview|introduction|intro|description|features|contents|table of contents|what is .*)$/i;

/** reStructuredText underlines its title as Markdown may, and writes its paragraphs alike. */
export function readReadme(text: string): Readme {
  const blocks = Lexer.lex(withoutDirectives(text.slice(0, MOST_READ))).flatMap(blocksOf);
  const first = blocks.findIndex(({ isHeading, ownWords }) => isHeading || ownWords >= LEAST_WORDS);
  const later = blocks.findIndex(({ isHeading, text }, at) => isHeading && at > first && !SECTION.test(text));
  const opening = later < 0 ? blocks : blocks.slice(0, later);
  const heading = blocks[first]?.isHeading ? blocks[first].text.replace(/^welcome to (.*?)!?$/i, "$1") : undefined;
  return {
    title: heading && !SECTION.test(heading) && wordsIn(heading) <= MOST_TITLE_WORDS ? heading : undefined,
    summary: opening.find(
      ({ isHeading, text, ownWords }) => !isHeading && ownWords >= LEAST_WORDS && !/^\[!|\|/.test(text),
    )?.text,
  };
}

interface Block {
  isHeading: boolean;
  text: string;
  /** Outside links, of which a row of badges or a menu has next to none. */
  ownWords: number;
}

function blocksOf(token: Token): Block[] {
  if (token.type === "blockquote") return (token.tokens ?? []).flatMap(blocksOf);
  if (token.type === "html")
    return [...token.raw.matchAll(/<(h1|p|em|strong)\b[^>]*>([^<>]+)<\/\1>/g)].flatMap(([, tag, inside = ""]) =>
      block(tag === "h1", Lexer.lexInline(inside)),
    );
  return token.type === "heading" || token.type === "paragraph"
    ? block(token.type === "heading", token.tokens ?? [])
    : [];
}

function block(isHeading: boolean, tokens: readonly Token[]): Block[] {
  const text = plain(tokens).replace(/\s+/g, " ").trim();
  return text ? [{ isHeading, text, ownWords: wordsIn(plain(tokens.filter(({ type }) => type !== "link"))) }] : [];
}

function plain(tokens: readonly Token[]): string {
  const textOf = (token: Token): string => {
    if (token.type === "image" || token.type === "html") return "";
    return "tokens" in token && token.tokens ? plain(token.tokens) : "text" in token ? token.text : " ";
  };
  return tokens.map(textOf).join("");
}

function wordsIn(text: string): number {
  return text.match(/\p{L}{2,}/gu)?.length ?? 0;
}

/** Front matter, and reStructuredText's directives, substitutions, overlines and link targets. */
function withoutDirectives(text: string): string {
  return text
    .replace(/\r\n?/g, "\n")
    .replace(/^---\n[\s\S]*?\n---\n/, "")
    .replace(/^\.\. .*(\n([ \t].*)?)*/gm, "\n")
    .replace(/^([=#*~])\1{2,}\n *(.+)\n\1{3,}$/gm, "# $2")
    .replace(/`([^`<\n]+?)(?:\s<[^>\n]*>)?`__?/g, "$1")
    .replace(/\|[\w -]+\|_?/g, "");
}
