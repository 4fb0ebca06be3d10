/** Decides where to search for a task, and keeps the indexes between tasks. */

import type { Knowledge } from "../analysis/knowledge.js";
import { ownName } from "../contract/ids.js";
import type { Mention } from "../model/project.js";
import type { Area, CodeFile } from "../model/units.js";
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
    private readonly knowledge: Knowledge,
    private readonly stored?: () => SearchIndex,
  ) {}

  get productIndex(): SearchIndex {
    return this.productRanker().index;
  }

  /** With `files`, only those files are searched. Tests and examples are searched when the product has no match. */
  find(text: string, files: readonly string[] = []): SearchResult {
    const { project } = this.knowledge;
    const mentions = project.mentions(text);
    // To cite a line is to name the function that holds it.
    const cited = new Set(mentions.flatMap(({ unit }) => (unit ? [ownName(unit)] : [])));
    const unsaid = [...cited].filter((name) => !name.startsWith("<") && !text.includes(name));
    const query = readQuery([text, ...unsaid].join("\n"));
    const hinted = [...files.map((path) => ({ path, unit: null, line: null })), ...mentions];
    const searched = files.length > 0 ? files.flatMap((path) => project.file(path) ?? []) : project.files;
    const isProduct = (file: CodeFile | undefined): boolean => !!file && project.areaOf(file) === "product";
    let ranker = files.length === 0 ? this.productRanker() : this.rankerOf(searched.filter(isProduct));
    let matches = ranker.rank(query, hinted);
    if (matches.length === 0) {
      ranker = this.rankerOf(searched.filter((file) => !isProduct(file)));
      matches = ranker.rank(query, hinted);
    }
    const frames = mentions.flatMap(({ path, unit }) => (unit && !isProduct(project.file(path)) ? [unit] : []));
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
    const units = this.filesIn("test").flatMap(({ definitions }) => definitions);
    return units.filter(({ name }) => names.has(name)).map(({ id }) => id);
  }

  private filesIn(area: Area): CodeFile[] {
    const { project } = this.knowledge;
    return project.files.filter((file) => project.areaOf(file) === area);
  }

  private productRanker(): Ranker {
    this.product ??= this.stored ? new Ranker(this.stored(), this.knowledge) : this.rankerOf(this.filesIn("product"));
    return this.product;
  }

  private rankerOf(files: readonly CodeFile[]): Ranker {
    return new Ranker(indexFiles(files, this.knowledge.project), this.knowledge);
  }
}
