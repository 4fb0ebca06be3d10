/** Ranks units for a task by their text and names. */

import type { Knowledge } from "../analysis/knowledge.js";
import { getOrCreate, groupBy, sum } from "../contract/collections.js";
import { pathOf } from "../contract/ids.js";
import { bestFirst } from "../contract/order.js";
import type { Mention } from "../model/project.js";
import { type Passage, textOf } from "./passages.js";
import { type Query, quotedIn } from "./query.js";
import type { IndexedUnit, SearchIndex } from "./search-index.js";
import { type Columns, type Signals, scoreOf, scoresOf, signalsAt } from "./signals.js";
import { groupScoresIn, localScoresIn, rarityIn, scoresIn } from "./text-index.js";

/** Only this many units are read again for quotations. */
const SHORTLIST = 300;
/** Only this many files are searched again by themselves. */
const MOST_LOCAL_FILES = 5;
/** Only this many matches lend weight to what they call. */
const MOST_CALLERS = 10;
/** Past this many statements, a longer body is no likelier to be the one that has to change. */
const MOST_COUNTED_STATEMENTS = 200;

/** A unit with none of these signals shares nothing with the task. */
const RELATING = ["body", "outer", "path", "named", "outerNamed", "fileNamed", "frame"] as const;

export interface Match {
  unit: string;
  score: number;
  signals: Signals;
}

/** The places in the index of the entries that have a name or a path. */
type Places = ReadonlyMap<string, number[]>;

interface Candidate {
  entry: IndexedUnit;
  signals: Signals;
}

export class Ranker {
  private readonly byName: Places;
  private readonly byOuter: Places;
  private readonly byPath: Places;
  /** The signals that no task changes. */
  private readonly constant: Pick<Columns, "size" | "declaration">;

  private readonly rarities = new Map<string, number>();

  constructor(
    readonly index: SearchIndex,
    private readonly knowledge: Knowledge,
  ) {
    const { entries } = index;
    const placesBy = (key: "name" | "outer" | "path"): Places =>
      groupBy(entries.keys(), (at) => (entries[at] as IndexedUnit)[key]);
    this.byName = placesBy("name");
    this.byOuter = placesBy("outer");
    this.byPath = placesBy("path");
    this.constant = {
      size: new Float64Array(
        entries.map(({ statements }) => Math.log10(1 + Math.min(statements, MOST_COUNTED_STATEMENTS))),
      ),
      declaration: new Float64Array(entries.map((entry) => Number(isDeclaration(entry)))),
    };
  }

  rarity(term: string): number {
    return getOrCreate(this.rarities, term, () => rarityIn(this.index.bodies, term));
  }

  /** The matches, best first. A unit that shares nothing with the task is left out. */
  rank(query: Query, mentions: readonly Mention[]): Match[] {
    const { entries } = this.index;
    const columns = this.columnsFor(query, mentions);
    const scores = scoresOf(columns);
    const related = RELATING.map((name) => columns[name]);
    const best = highest(
      scores,
      SHORTLIST,
      (at) => entries[at]?.statements !== 0 && related.some((column) => column[at] !== 0),
    );
    return this.reranked(
      best.map((at) => ({ entry: entries[at] as IndexedUnit, signals: signalsAt(columns, at) })),
      query,
    );
  }

  private columnsFor(query: Query, mentions: readonly Mention[]): Columns {
    const { entries, bodies, names, outers, paths, files, families, pathsByFile } = this.index;
    const none = new Float64Array(entries.length);
    /** The measure is taken only of the entries under these keys, and is 0 for the rest. */
    const column = (
      places: Places,
      keys: Iterable<string>,
      measure: (entry: IndexedUnit) => number | boolean = () => 1,
    ): Float64Array => {
      const values = new Float64Array(entries.length);
      for (const key of keys)
        for (const at of places.get(key) ?? []) values[at] = Number(measure(entries[at] as IndexedUnit));
      return values;
    };
    const isNamed = ([first = 0]: number[]): boolean =>
      query.pairs.has((entries[first] as IndexedUnit).module.join("."));
    const namedFiles = [
      ...mentions.map(({ path }) => path),
      ...(query.pairs.size > 0 ? [...this.byPath].flatMap(([path, own]) => (isNamed(own) ? [path] : [])) : []),
    ];
    // A stack trace ends where it failed.
    const frames = mentions.flatMap(({ unit }) => unit ?? []);
    const depths = new Map(frames.map((unit, at) => [unit, 1 / Math.sqrt(frames.length - at)]));
    const share = (name: string): number => 1 / Math.sqrt(this.byName.get(name)?.length ?? 1);
    const members = [...query.pairs].map((pair) => pair.slice(pair.lastIndexOf(".") + 1));
    return {
      body: scaled(scoresIn(bodies, query.terms)),
      title: scaled(scoresIn(bodies, query.titleTerms)),
      family: scaled(groupScoresIn(bodies, query.terms, families)),
      file: scaled(groupScoresIn(bodies, query.terms, files)),
      name: scaled(scoresIn(names, query.terms)),
      outer: scaled(scoresIn(outers, query.terms)),
      path: scaled(groupScoresIn(paths, query.terms, pathsByFile)),
      named: column(this.byName, query.words, ({ name }) => share(name)),
      namedInTitle: column(this.byName, query.titleWords, ({ name }) => share(name)),
      outerNamed: column(this.byOuter, query.words, ({ outer }) => share(outer)),
      qualified: column(this.byName, members, ({ name, outer, module }) =>
        query.pairs.has(`${outer || module.at(-1)}.${name}`),
      ),
      fileNamed: column(this.byPath, namedFiles),
      frame: column(this.byPath, new Set(frames.map(pathOf)), ({ unit }) => depths.get(unit) ?? 0),
      called: none,
      quoted: none,
      local: none,
      ...this.constant,
    };
  }

  /** Adds the signals that cost too much to take of every unit. */
  private reranked(shortlist: readonly Candidate[], query: Query): Match[] {
    const texts = shortlist.map(({ entry }) => textOf(entry, this.knowledge.project));
    const quoted = scaled(quotations(texts, query));
    const candidates = bestFirst(
      shortlist.map(({ entry, signals }, at) => ({ entry, signals: { ...signals, quoted: quoted[at] ?? 0 } })),
      ({ signals }) => scoreOf(signals),
    );
    const paths = [...new Set(candidates.map(({ entry }) => entry.path))].slice(0, MOST_LOCAL_FILES);
    const local = new Map(paths.flatMap((path) => this.scoresWithin(path, query)));
    const called = new Map<string, number>();
    for (const [rank, { entry }] of candidates.slice(0, MOST_CALLERS).entries())
      for (const { unit } of this.knowledge.callees(entry.unit))
        if (unit !== entry.unit && !called.has(unit)) called.set(unit, 1 / Math.sqrt(rank + 1));
    const matches = candidates.map(({ entry, signals: others }): Match => {
      const signals = { ...others, local: local.get(entry) ?? 0, called: called.get(entry.unit) ?? 0 };
      return { unit: entry.unit, signals, score: scoreOf(signals) };
    });
    return bestFirst(matches, ({ score }) => score);
  }

  /** The scores of a file's units, where its best function has 1. */
  private scoresWithin(path: string, { terms }: Query): [IndexedUnit, number][] {
    const places = this.byPath.get(path) ?? [];
    const entries = places.map((at) => this.index.entries[at] as IndexedUnit);
    const scores = localScoresIn(this.index.bodies, terms, places[0] ?? 0, places.length);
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

/** Divides by the best score in place, so that the length of a task does not shift the balance between signals. */
function scaled(scores: Float64Array): Float64Array {
  let best = 1;
  for (let at = 0; at < scores.length; at++) if ((scores[at] as number) > best) best = scores[at] as number;
  for (let at = 0; at < scores.length; at++) scores[at] = (scores[at] as number) / best;
  return scores;
}

/** The places of the highest scores among those that pass, best first. Ties keep their order. */
function highest(scores: Float64Array, most: number, passes: (at: number) => boolean): number[] {
  const ascending = scores.toSorted();
  // Sorting plain numbers is quick, and tells above which score to look. Usually the first try finds enough.
  for (let tried = 2 * most; ; tried *= 4) {
    const least = ascending[ascending.length - tried] ?? -Infinity;
    const found: number[] = [];
    for (let at = 0; at < scores.length; at++) if ((scores[at] as number) >= least && passes(at)) found.push(at);
    if (found.length >= most || least === -Infinity)
      return found.sort((a, b) => (scores[b] as number) - (scores[a] as number)).slice(0, most);
  }
}
