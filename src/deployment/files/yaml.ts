import { createRequire } from "node:module";
import type { Document, Tags } from "yaml";
import { MOST_NESTING, TOO_DEEP, Unreadable } from "./deployment-files.js";

const MOST_ALIASES = 1000;
const MOST_VALUES = 200_000;
const TOO_MANY_ALIASES = "its YAML aliases expand too far";
const RESET = Symbol("reset");
/** With this tag, a compose file takes back what an earlier one has set. */
const RESET_TAGS: Tags = [
  { tag: "!reset", resolve: () => RESET },
  { tag: "!reset", collection: "seq", resolve: () => RESET },
  { tag: "!reset", collection: "map", resolve: () => RESET },
];

/** A value of a YAML document, with aliases and merges resolved, and the line at which it is written or brought in. */
export class YamlValue {
  constructor(
    private readonly value: unknown,
    private readonly keys: readonly (string | number)[],
    private readonly lineOf: (keys: readonly (string | number)[]) => number,
  ) {}

  get line(): number {
    return this.lineOf(this.keys);
  }

  get isGiven(): boolean {
    return this.value !== undefined && this.value !== null && !this.isReset;
  }

  get isReset(): boolean {
    return this.value === RESET;
  }

  get isList(): boolean {
    return Array.isArray(this.value);
  }

  get text(): string | undefined {
    return this.isGiven && typeof this.value !== "object" ? String(this.value) : undefined;
  }

  get items(): YamlValue[] {
    return Array.isArray(this.value) ? this.value.map((_, index) => this.at(index)) : [];
  }

  get entries(): [string, YamlValue][] {
    const isTable = this.isGiven && typeof this.value === "object" && !this.isList;
    return isTable ? Object.keys(this.value as object).map((key) => [key, this.at(key)]) : [];
  }

  at(...keys: (string | number)[]): YamlValue {
    const child = (value: unknown, key: string | number): unknown =>
      typeof value === "object" && value !== null && Object.hasOwn(value, key) ? Reflect.get(value, key) : undefined;
    return new YamlValue(keys.reduce(child, this.value), [...this.keys, ...keys], this.lineOf);
  }
}

/** Each document of a file. The library is loaded on first use. */
export function parseYaml(text: string): YamlValue[] {
  const yaml: typeof import("yaml") = createRequire(import.meta.url)("yaml");
  const lineCounter = new yaml.LineCounter();
  const options = { lineCounter, merge: true, uniqueKeys: false, prettyErrors: false, logLevel: "error" } as const;
  const lineIn = (document: Document, keys: readonly (string | number)[]): number => {
    const node = document.getIn(keys, true);
    if (!yaml.isNode(node) || !node.range) return keys.length > 0 ? lineIn(document, keys.slice(0, -1)) : 1;
    const isBlock = yaml.isScalar(node) && node.type?.startsWith("BLOCK");
    return lineCounter.linePos(node.range[0]).line + (isBlock ? 1 : 0);
  };
  try {
    return yaml.parseAllDocuments(text, { ...options, customTags: RESET_TAGS }).map((document) => {
      const [error] = document.errors;
      if (error?.code === "RESOURCE_EXHAUSTION") throw new Unreadable(TOO_DEEP);
      if (error) throw new Unreadable(`it is not valid YAML, at line ${lineCounter.linePos(error.pos[0]).line}`);
      const value: unknown = document.toJS({ maxAliasCount: MOST_ALIASES });
      checkSize(value, 0, { left: MOST_VALUES });
      return new YamlValue(value, [], (keys) => lineIn(document, keys));
    });
  } catch (error) {
    if (error instanceof Unreadable) throw error;
    if (error instanceof RangeError) throw new Unreadable(TOO_DEEP);
    throw new Unreadable(/alias count/.test(String(error)) ? TOO_MANY_ALIASES : "it is not valid YAML");
  }
}

function checkSize(value: unknown, depth: number, budget: { left: number }): void {
  if (depth > MOST_NESTING) throw new Unreadable(TOO_DEEP);
  if (budget.left-- === 0) throw new Unreadable(TOO_MANY_ALIASES);
  if (typeof value === "object" && value !== null)
    for (const inner of Object.values(value)) checkSize(inner, depth + 1, budget);
}
