/** Ranks units for a task by their text and names. */

import type { Catalogue, Mention, Passage } from "../../contract/catalogue.js";
import { getOrCreate, groupBy, sum } from "../../contract/collections.js";
import { bestFirst } from "../../contract/order.js";
import { type Query, quotedIn } from "./query.js";
import type { Entry, SearchIndex } from "./search-index.js";
import { type Signals, scoreOf } from "./signals.js";
import { indexOf, rarityIn, scoresIn } from "./text-index.js";

/** Only this many are read again for quotations. */
const SHORTLIST = 300;
/** Only this many files are searched again by themselves. */
const MOST_LOCAL_FILES = 5;
/** Only this many matches lend weight to what they call. */
const MOST_CALLERS = 10;
/** Past this, a longer body is no likelier to be the one that has to change. */
const MOST_COUNTED_STATEMENTS = 200;

export interface Match {
  unit: string;
  score: number;
  signals: Signals;
}

interface Candidate {
  entry: Entry;
  signals: Signals;
}

export class Search {
  private readonly namesakes: Map<string, Entry[]>;
  private readonly rarities = new Map<string, number>();

  constructor(
    readonly index: SearchIndex,
    private readonly catalogue: Catalogue,
  ) {
    this.namesakes = groupBy(index.entries, ({ name }) => name);
  }

  rarity(term: string): number {
    return getOrCreate(this.rarities, term, () => rarityIn(this.index.bodies, term));
  }

  /** Best first. A unit that shares nothing with the task is left out. */
  rank(query: Query, mentions: readonly Mention[]): Match[] {
    const { entries, bodies, names, outers, paths, files, families } = this.index;
    const body = scaled(scoresIn(bodies, query.terms));
    const title = scaled(scoresIn(bodies, query.titleTerms));
    const family = scaled(scoresIn(bodies, query.terms, families));
    const file = scaled(scoresIn(bodies, query.terms, files));
    const name = scaled(scoresIn(names, query.terms));
    const outer = scaled(scoresIn(outers, query.terms));
    const path = scaled(scoresIn(paths, query.terms, files));
    const namedFiles = new Set(mentions.map((mention) => mention.path));
    // A stack trace ends where it failed.
    const frames = mentions.flatMap(({ unit }) => unit ?? []);
    const depths = new Map(frames.map((unit, at) => [unit, 1 / Math.sqrt(frames.length - at)]));
    const named = (word: string, among: ReadonlySet<string>): number =>
      among.has(word) ? 1 / Math.sqrt(this.namesakes.get(word)?.length ?? 1) : 0;

    const found: Candidate[] = [];
    entries.forEach((entry, at) => {
      if (entry.statements === 0) return;
      const signals: Signals = {
        body: body[at] ?? 0,
        title: title[at] ?? 0,
        family: family[at] ?? 0,
        file: file[at] ?? 0,
        name: name[at] ?? 0,
        outer: outer[at] ?? 0,
        path: path[at] ?? 0,
        named: named(entry.name, query.words),
        namedInTitle: named(entry.name, query.titleWords),
        outerNamed: named(entry.outer, query.words),
        qualified: Number(
          query.pairs.size > 0 && query.pairs.has(`${entry.outer || entry.module.at(-1)}.${entry.name}`),
        ),
        fileNamed: Number(
          namedFiles.has(entry.path) || (query.pairs.size > 0 && query.pairs.has(entry.module.join("."))),
        ),
        frame: depths.get(entry.unit) ?? 0,
        called: 0,
        quoted: 0,
        local: 0,
        size: Math.log10(1 + Math.min(entry.statements, MOST_COUNTED_STATEMENTS)),
        declaration: Number(isDeclaration(entry)),
      };
      const { outerNamed, fileNamed, frame } = signals;
      const isRelated =
        signals.body + signals.outer + signals.path + signals.named + outerNamed + fileNamed + frame > 0;
      if (isRelated) found.push({ entry, signals });
    });
    return this.reranked(bestFirst(found, ({ signals }) => scoreOf(signals)).slice(0, SHORTLIST), query);
  }

  /** Adds the signals that cost too much to take of every unit. */
  private reranked(shortlist: readonly Candidate[], query: Query): Match[] {
    const texts = shortlist.map(({ entry }) => this.catalogue.textOf(entry));
    const quoted = scaled(quotations(texts, query));
    const candidates = bestFirst(
      shortlist.map(({ entry, signals }, at) => ({ entry, signals: { ...signals, quoted: quoted[at] ?? 0 } })),
      ({ signals }) => scoreOf(signals),
    );
    const paths = [...new Set(candidates.map(({ entry }) => entry.path))].slice(0, MOST_LOCAL_FILES);
    const local = new Map(paths.flatMap((path) => this.scoresWithin(path, query)));
    const called = new Map<string, number>();
    for (const [rank, { entry }] of candidates.slice(0, MOST_CALLERS).entries())
      for (const { unit } of this.catalogue.callees(entry.unit))
        if (unit !== entry.unit && !called.has(unit)) called.set(unit, 1 / Math.sqrt(rank + 1));
    const matches = candidates.map(({ entry, signals: others }): Match => {
      const signals = { ...others, local: local.get(entry) ?? 0, called: called.get(entry.unit) ?? 0 };
      return { unit: entry.unit, signals, score: scoreOf(signals) };
    });
    return bestFirst(matches, ({ score }) => score);
  }

  /** Against the file's best function. */
  private scoresWithin(path: string, { terms }: Query): [Entry, number][] {
    const entries = this.index.entries.filter((entry) => entry.path === path);
    const scores = scoresIn(indexOf(entries.map((entry) => this.catalogue.textOf(entry))), terms);
    const best = entries.reduce(
      (most, entry, at) => (isDeclaration(entry) ? most : Math.max(most, scores[at] ?? 0)),
      1,
    );
    return entries.map((entry, at) => [entry, Math.min(1, (scores[at] ?? 0) / best)]);
  }
}

function isDeclaration({ kind }: Passage): boolean {
  return kind === "class" || kind === "module";
}

/** How much of the task each text holds word for word. A phrase that many hold says little of any. */
function quotations(texts: readonly string[], query: Query): Float64Array {
  const shared = texts.map((text) => [...new Set(quotedIn(text, query))]);
  const holders = groupBy(shared.flat(), String);
  return Float64Array.from(shared, (own) => Math.log1p(sum(own, (phrase) => 1 / (holders.get(phrase)?.length ?? 1))));
}

/** Against the best score, so that the length of a task does not shift the balance between signals. */
function scaled(scores: Float64Array): Float64Array {
  const best = scores.reduce((most, score) => Math.max(most, score), 1);
  return scores.map((score) => score / best);
}
