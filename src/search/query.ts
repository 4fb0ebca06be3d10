/** What a task's text asks for. */
import type { Terms } from "./text-index.js";
import { termsIn, wordsIn } from "./words.js";

const TITLE_WEIGHT = 2;
/** A first line that is longer is a paragraph. */
const LONGEST_TITLE = 240;
const PHRASE_WORDS = 4;
const FEW_PHRASES = 40;
/** A path's folders and extension would match imports and comments anywhere, so only the file's own name is kept. */
const FILE_PATH = /(?<![\w./\\-])[\w./\\-]{0,400}[/\\]([\w-]{1,80})\.[a-z]{1,4}(?![\w/(])/g;
const DOTTED_NAME = /(?<![\p{L}\p{N}_])[\p{L}\p{N}_]+(?:\.[\p{L}_][\p{L}\p{N}_]*)+/gu;

export interface Query {
  terms: Terms;
  titleTerms: Terms;
  /** The task's words as written. */
  words: ReadonlySet<string>;
  titleWords: ReadonlySet<string>;
  /** Each two neighbours in a dotted name, such as `Store.load`. */
  pairs: ReadonlySet<string>;
  phrases: ReadonlySet<string>;
  /** The words of each phrase, where to look for them is quicker than to split a text. */
  fewPhrases: string[][] | null;
}

export function readQuery(task: string): Query {
  const text = task.replace(FILE_PATH, "$1");
  const title = (text.trimStart().split("\n", 1)[0] ?? "").slice(0, LONGEST_TITLE);
  const titleTerms = new Map(termsIn(title).map((term) => [term, 1]));
  const counts = new Map<string, number>();
  for (const term of termsIn(text)) counts.set(term, (counts.get(term) ?? 0) + 1);
  const weigh = ([term, times]: [string, number]): [string, number] => [
    term,
    1 + Math.log(times) + (titleTerms.has(term) ? TITLE_WEIGHT : 0),
  ];
  const phrases = new Set(runsOf(wordsIn(text), PHRASE_WORDS, " "));
  return {
    terms: new Map([...counts].map(weigh)),
    titleTerms,
    words: new Set(wordsIn(text)),
    titleWords: new Set(wordsIn(title)),
    pairs: new Set((text.match(DOTTED_NAME) ?? []).flatMap((name) => runsOf(name.split("."), 2, "."))),
    phrases,
    fewPhrases: phrases.size <= FEW_PHRASES ? Array.from(phrases, (phrase) => phrase.split(" ")) : null,
  };
}

/** The runs of words that a text shares with the task, long enough to suggest a quotation. */
export function quotedIn(text: string, query: Query): string[] {
  if (query.fewPhrases?.every((words) => words.some((word) => !text.includes(word)))) return [];
  const words = wordsIn(text);
  const quoted: string[] = [];
  let run = 0;
  words.forEach((word, at) => {
    run = query.words.has(word) ? run + 1 : 0;
    const phrase = run >= PHRASE_WORDS && words.slice(at + 1 - PHRASE_WORDS, at + 1).join(" ");
    if (phrase && query.phrases.has(phrase)) quoted.push(phrase);
  });
  return quoted;
}

function runsOf(words: readonly string[], length: number, joint: string): string[] {
  return words.slice(length - 1).map((_, at) => words.slice(at, at + length).join(joint));
}
