/** Turns paths into source files, through the cache, for as long as the project stays within its limits. */

import type { SkippedFile } from "../../contract/diagnostic.js";
import { digestOf } from "../../contract/digest.js";
import type { ByteCache } from "../../workspace/cache.js";
import type { Tree } from "../../workspace/tree.js";
import { readEncoded } from "../facts/codec.js";
import { type Numbering, SourceFile } from "../link/source-file.js";
import { decodeSource } from "../text/decode.js";
import type { Threads } from "./threads.js";

export interface ProjectLimits {
  characters: number;
  /** The number of statements and expressions, which the analysis holds in memory. */
  rows: number;
}

export const PROJECT_LIMITS: ProjectLimits = { characters: 64_000_000, rows: 2_500_000 };

/** A batch is enough to keep the threads busy, and little to waste when a limit is passed. */
const BATCH_CHARACTERS = 2_000_000;

interface Text {
  path: string;
  text: string;
  digest: string;
}

export class SourceReader {
  readonly files: SourceFile[] = [];
  readonly skipped: SkippedFile[] = [];
  readonly digests = new Map<string, string>();
  private readonly left: ProjectLimits;
  private readonly numbering: Numbering = { next: 0 };
  private threads: Threads | undefined;

  constructor(
    private readonly tree: Tree,
    private readonly cache: ByteCache | undefined,
    limits: ProjectLimits,
    private readonly onProgress: (done: number) => void,
  ) {
    this.left = { ...limits };
  }

  get isFull(): boolean {
    return this.left.characters < 0 || this.left.rows < 0;
  }

  /** Takes one batch from `paths`. A batch depends on the texts alone, never on the cache or the threads. */
  async readBatch(paths: Iterator<string>): Promise<SourceFile[]> {
    const texts = this.take(paths);
    const encoded = await this.extract(texts);
    const before = this.files.length;
    for (const { path, text, digest } of texts) {
      const extracted = readEncoded(encoded.get(digest) as Uint8Array);
      this.left.characters -= text.length;
      if ("rows" in extracted) this.left.rows -= extracted.rows;
      if (this.isFull) break;
      if ("reason" in extracted) this.skipped.push({ path, reason: extracted.reason });
      else {
        this.files.push(new SourceFile(path, text, extracted, this.numbering));
        this.digests.set(path, digest);
      }
      this.onProgress(this.done);
    }
    return this.files.slice(before);
  }

  close(): void {
    this.threads?.close();
  }

  get done(): number {
    return this.files.length + this.skipped.length;
  }

  private take(paths: Iterator<string>): Text[] {
    const texts: Text[] = [];
    for (let size = 0; size < BATCH_CHARACTERS; ) {
      const { done, value: path } = paths.next();
      if (done) break;
      const raw = this.tree.bytes(path);
      const decoded = "reason" in raw ? raw : decodeSource(raw.bytes);
      if ("reason" in decoded) this.skipped.push({ path, reason: decoded.reason });
      else {
        texts.push({ path, text: decoded.text, digest: digestOf(decoded.text) });
        size += decoded.text.length;
      }
    }
    return texts;
  }

  /** The encoded facts of the texts, by digest. */
  private async extract(texts: readonly Text[]): Promise<Map<string, Uint8Array>> {
    const encoded = new Map<string, Uint8Array>();
    const missing = new Map<string, string>();
    for (const { text, digest } of texts) {
      const known = this.cache?.get(digest);
      if (known) encoded.set(digest, known);
      else missing.set(digest, text);
    }
    if (missing.size === 0) return encoded;
    // A run that finds every file in the cache needs no parser and no thread.
    this.threads ??= new (await import("./threads.js")).Threads();
    const results = await this.threads.extract([...missing.values()], () => this.onProgress(this.done));
    for (const [index, digest] of [...missing.keys()].entries()) {
      encoded.set(digest, results[index] as Uint8Array);
      this.cache?.set(digest, results[index] as Uint8Array);
    }
    return encoded;
  }
}
