/** BM25 over numbered texts. An index is plain data, so that it can be stored. */

import { append, sum } from "../contract/collections.js";
import { termsOf, wordsIn } from "./words.js";

const SATURATION = 1.2;
const LENGTH_PENALTY = 0.75;

/** The weight of each term that is asked for. */
export type Terms = ReadonlyMap<string, number>;

export interface TextIndex {
  /** The place of each term in `starts`. */
  places: Map<string, number>;
  /** Where each term's part of `occurrences` begins, and then where the last one ends. */
  starts: Int32Array;
  /** The text of each occurrence. */
  occurrences: Int32Array;
  /** The length of each text, in words. */
  lengths: Int32Array;
}

export function indexOf(texts: readonly string[]): TextIndex {
  // Splitting and stemming are the cost, so they are done once for each distinct word.
  const byWord = new Map<string, number[]>();
  const lengths = Int32Array.from(texts, (text, index) => {
    const words = wordsIn(text);
    for (const word of words) append(byWord, word, index);
    return words.length;
  });
  const byTerm = new Map<string, number[][]>();
  for (const [word, list] of byWord) for (const term of termsOf(word)) append(byTerm, term, list);

  const occurrences = new Int32Array(sum(byTerm.values(), (lists) => sum(lists, ({ length }) => length)));
  const index = { places: new Map<string, number>(), starts: new Int32Array(byTerm.size + 1), occurrences, lengths };
  let end = 0;
  for (const [term, lists] of byTerm) {
    for (const list of lists) {
      occurrences.set(list, end);
      end += list.length;
    }
    index.places.set(term, index.places.size);
    index.starts[index.places.size] = end;
  }
  return index;
}

/** Inverse document frequency; 0 for a term that no text has. */
export function rarityIn(index: TextIndex, term: string): number {
  const holders = new Set(occurrencesOf(term, index)).size;
  return holders === 0 ? 0 : rarityAmong(holders, index.lengths.length);
}

/** The texts of a group are read as one, and share its score. */
export interface Grouping {
  /** The group of each text, numbered from 0. */
  groups: Int32Array;
  /** The length of each group, in words. */
  lengths: Int32Array;
}

export function groupingOf({ lengths: own }: TextIndex, groups: Int32Array): Grouping {
  const lengths = new Int32Array(groups.reduce((most, group) => Math.max(most, group + 1), 0));
  groups.forEach((group, at) => {
    lengths[group] = (lengths[group] ?? 0) + (own[at] ?? 0);
  });
  return { groups, lengths };
}

/** A score for each text. */
export function scoresIn(index: TextIndex, terms: Terms): Float64Array {
  return scoresBy(index, terms, index.lengths, null, 0);
}

export function groupScoresIn(index: TextIndex, terms: Terms, { groups, lengths }: Grouping): Float64Array {
  const shared = scoresBy(index, terms, lengths, groups, 0);
  const scores = new Float64Array(groups.length);
  for (let at = 0; at < groups.length; at++) scores[at] = shared[groups[at] as number] as number;
  return scores;
}

/** The scores of `count` texts from `first` on, as if there were no others. */
export function localScoresIn(index: TextIndex, terms: Terms, first: number, count: number): Float64Array {
  return scoresBy(index, terms, index.lengths.subarray(first, first + count), null, first);
}

function scoresBy(
  index: TextIndex,
  terms: Terms,
  lengths: Int32Array,
  groups: Int32Array | null,
  first: number,
): Float64Array {
  let total = 0;
  for (let at = 0; at < lengths.length; at++) total += lengths[at] as number;
  const average = total / lengths.length;
  const scores = new Float64Array(lengths.length);
  const counts = new Int32Array(lengths.length);
  for (const [term, weight] of terms) {
    const holders = tally(occurrencesOf(term, index), groups, first, counts);
    const termWeight = weight * rarityAmong(holders.length, lengths.length);
    for (const holder of holders) {
      const times = counts[holder] as number;
      const damping = SATURATION * (1 - LENGTH_PENALTY + (LENGTH_PENALTY * (lengths[holder] as number)) / average);
      scores[holder] = (scores[holder] as number) + (termWeight * times) / (times + damping);
      counts[holder] = 0;
    }
  }
  return scores;
}

/** Adds to `counts`, and gives the places in it that were raised. */
function tally(occurrences: Int32Array, groups: Int32Array | null, first: number, counts: Int32Array): number[] {
  const holders: number[] = [];
  for (let at = 0; at < occurrences.length; at++) {
    const text = occurrences[at] as number;
    const holder = groups ? (groups[text] as number) : text - first;
    if (holder < 0 || holder >= counts.length) continue;
    if (counts[holder] === 0) holders.push(holder);
    counts[holder] = (counts[holder] as number) + 1;
  }
  return holders;
}

function occurrencesOf(term: string, { places, starts, occurrences }: TextIndex): Int32Array {
  const place = places.get(term);
  return place === undefined ? new Int32Array() : occurrences.subarray(starts[place], starts[place + 1]);
}

function rarityAmong(holders: number, all: number): number {
  return Math.log(1 + (all - holders + 0.5) / (holders + 0.5));
}
