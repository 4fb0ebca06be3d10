/** BM25 over numbered texts. An index is plain data, so that it can be stored. */

import { append, sum } from "../../contract/collections.js";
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
  /** Of each text, in words. */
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

/** From 0, for a term that no text has. */
export function rarityIn(index: TextIndex, term: string): number {
  const holders = new Set(occurrencesOf(term, index)).size;
  return holders === 0 ? 0 : rarityAmong(holders, index.lengths.length);
}

/** A score for each text. With `groups`, numbered from 0, the texts of a group are read as one, and share its score. */
export function scoresIn(index: TextIndex, terms: Terms, groups?: Int32Array): Float64Array {
  const lengths = groups ? totalsBy(groups, index.lengths) : index.lengths;
  const average = lengths.reduce((total, length) => total + length, 0) / lengths.length;
  const scores = new Float64Array(lengths.length);
  const counts = new Int32Array(lengths.length);
  for (const [term, weight] of terms) {
    const holders: number[] = [];
    for (const text of occurrencesOf(term, index)) {
      const group = groups?.[text] ?? text;
      if (counts[group] === 0) holders.push(group);
      counts[group] = (counts[group] ?? 0) + 1;
    }
    const worth = weight * rarityAmong(holders.length, lengths.length);
    for (const group of holders) {
      const times = counts[group] ?? 0;
      const damping = SATURATION * (1 - LENGTH_PENALTY + (LENGTH_PENALTY * (lengths[group] ?? 0)) / average);
      scores[group] = (scores[group] ?? 0) + (worth * times) / (times + damping);
      counts[group] = 0;
    }
  }
  return groups ? new Float64Array(groups).map((group) => scores[group] ?? 0) : scores;
}

function occurrencesOf(term: string, { places, starts, occurrences }: TextIndex): Int32Array {
  const place = places.get(term);
  return place === undefined ? new Int32Array() : occurrences.subarray(starts[place], starts[place + 1]);
}

function totalsBy(groups: Int32Array, amounts: Int32Array): Int32Array {
  const totals = new Int32Array(groups.reduce((most, group) => Math.max(most, group + 1), 0));
  groups.forEach((group, at) => {
    totals[group] = (totals[group] ?? 0) + (amounts[at] ?? 0);
  });
  return totals;
}

function rarityAmong(holders: number, all: number): number {
  return Math.log(1 + (all - holders + 0.5) / (holders + 0.5));
}
