/** Decides where to search for a task, and keeps the indexes between tasks. */

import type { Catalogue, Mention } from "../contract/catalogue.js";
import { ownName } from "../contract/ids.js";
import { type Query, readQuery } from "./query.js";
import { type Match, Ranker } from "./ranker.js";
import { indexFiles, type SearchIndex } from "./search-index.js";

const TEST_NAME = /^test_\w{3}/;
const MOST_NAMED_TESTS = 3;

export interface SearchResult {
  query: Query;
  /** Best first. */
  matches: Match[];
  mentions: Mention[];
  /** Tests and examples that the task names. They show a problem, and are seldom its cause. */
  namedTests: string[];
  /** How much a term tells of where the task belongs. */
  weightOf(term: string): number;
}

export class TaskSearch {
  private product: Ranker | undefined;

  /** `stored` is the `productIndex` of an earlier search over the same source. */
  constructor(
    private readonly catalogue: Catalogue,
    private readonly stored?: () => SearchIndex,
  ) {}

  get productIndex(): SearchIndex {
    return this.productRanker().index;
  }

  /** With `files`, only those files are searched. Tests and examples are searched when the product has no match. */
  find(text: string, files: readonly string[] = []): SearchResult {
    const { areas } = this.catalogue;
    const mentions = this.catalogue.mentions(text);
    // To cite a line is to name the function that holds it.
    const cited = new Set(mentions.flatMap(({ unit }) => (unit ? [ownName(unit)] : [])));
    const unsaid = [...cited].filter((name) => !name.startsWith("<") && !text.includes(name));
    const query = readQuery([text, ...unsaid].join("\n"));
    const hinted = [...files.map((path) => ({ path, unit: null, line: null })), ...mentions];
    const searched = files.length > 0 ? files : [...areas.keys()];
    const isProduct = (path: string): boolean => areas.get(path) === "product";
    let ranker = files.length === 0 ? this.productRanker() : this.rankerOf(files.filter(isProduct));
    let matches = ranker.rank(query, hinted);
    if (matches.length === 0) {
      ranker = this.rankerOf(searched.filter((path) => !isProduct(path)));
      matches = ranker.rank(query, hinted);
    }
    const frames = mentions.flatMap(({ path, unit }) => (unit && !isProduct(path) ? [unit] : []));
    return {
      query,
      matches,
      mentions,
      namedTests: [...new Set([...frames, ...this.testsNamed(query)])].slice(0, MOST_NAMED_TESTS),
      weightOf: (term) => (query.terms.has(term) ? (query.terms.get(term) ?? 0) * ranker.rarity(term) : 0),
    };
  }

  private testsNamed({ words }: Query): string[] {
    const names = new Set([...words].filter((word) => TEST_NAME.test(word)));
    if (names.size === 0) return [];
    return [...this.catalogue.areas]
      .flatMap(([path, area]) => (area === "test" ? this.catalogue.passages(path) : []))
      .map(({ unit }) => unit)
      .filter((unit) => names.has(ownName(unit)));
  }

  private productRanker(): Ranker {
    const { catalogue } = this;
    const paths = (): string[] => [...catalogue.areas].flatMap(([path, area]) => (area === "product" ? [path] : []));
    this.product ??= this.stored ? new Ranker(this.stored(), catalogue) : this.rankerOf(paths());
    return this.product;
  }

  private rankerOf(paths: readonly string[]): Ranker {
    return new Ranker(indexFiles(paths, this.catalogue), this.catalogue);
  }
}
