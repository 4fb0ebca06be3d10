import { createHash } from "node:crypto";
import { mkdirSync, readFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { digestOf } from "../contract/digest.js";
import { writeAtomically } from "./atomic-write.js";
import { findRepository } from "./git.js";
import { orNull, userFolder } from "./system.js";

const LINE_FEED = 10;

/**
 * Bytes by key, kept between runs only to save time, so no failure here is ever reported.
 * The file is a checksum line, a line with each entry's key and length, then the entries.
 */
export class ByteCache {
  private readonly used = new Map<string, Uint8Array>();
  private hasNewValues = false;

  private constructor(
    private readonly file: string | null,
    private readonly version: string,
    private stored: ReadonlyMap<string, Uint8Array>,
  ) {}

  static open(root: string, kind: string, version: string): ByteCache {
    const file = orNull(() => cacheFile(root, kind));
    const stored = file === null ? null : orNull(() => readEntries(file, version));
    return new ByteCache(file, version, stored ?? new Map());
  }

  get(key: string): Uint8Array | undefined {
    const value = this.used.get(key) ?? this.stored.get(key);
    if (value !== undefined) this.used.set(key, value);
    return value;
  }

  set(key: string, value: Uint8Array): void {
    this.used.set(key, value);
    this.hasNewValues = true;
  }

  getJson<T>(key: string): T | undefined {
    const value = this.get(key);
    return value && JSON.parse(new TextDecoder().decode(value));
  }

  setJson(key: string, value: unknown): void {
    this.set(key, Buffer.from(JSON.stringify(value)));
  }

  /** Keeps only the entries used since opening, so the file does not grow with the project's history. */
  save(): void {
    if (this.file === null || (!this.hasNewValues && this.used.size === this.stored.size)) return;
    try {
      const index = JSON.stringify(Array.from(this.used, ([key, { length }]) => [key, length]));
      const body = [Buffer.from(`${index}\n`), ...this.used.values()];
      mkdirSync(dirname(this.file), { recursive: true, mode: 0o700 });
      // Parsed files hold literals as the source does, unmasked.
      writeAtomically(this.file, Buffer.concat([Buffer.from(`${checksum(this.version, body)}\n`), ...body]), {
        mode: 0o600,
        flush: false,
      });
      this.stored = new Map(this.used);
      this.hasNewValues = false;
    } catch {
      // A read-only or full disk only makes the next run slower.
    }
  }
}

function readEntries(file: string, version: string): Map<string, Uint8Array> {
  const entries = new Map<string, Uint8Array>();
  const [written, body] = firstLineAndRest(readFileSync(file));
  if (written !== checksum(version, [body])) return entries;
  const [index, values] = firstLineAndRest(body);
  let at = 0;
  for (const [key, length] of JSON.parse(index) as [string, number][]) {
    entries.set(key, values.subarray(at, at + length));
    at += length;
  }
  return entries;
}

function firstLineAndRest(bytes: Buffer): [string, Buffer] {
  const end = bytes.indexOf(LINE_FEED);
  return [bytes.toString("utf8", 0, end), bytes.subarray(end + 1)];
}

/** The checksum covers the version, so one comparison turns away both a damaged cache and another version's. */
function checksum(version: string, body: readonly Uint8Array[]): string {
  return body.reduce((hash, part) => hash.update(part), createHash("sha256").update(`${version}\n`)).digest("hex");
}

/** A cache is never in the work tree, where a commit could plant one. */
function cacheFile(root: string, kind: string): string {
  const repository = findRepository(root);
  const name = digestOf(repository?.prefix ?? resolve(root)).slice(-16);
  return join(repository?.gitDirectory ?? userFolder("cache"), "kpack", `${kind}-${name}`);
}
