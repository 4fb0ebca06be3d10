/** A line of JSON with each distinct string, then whole numbers at seven bits a byte. */

const LINE_FEED = 10;

export class Writer {
  private readonly strings = new Map<string, number>();
  private bytes = new Uint8Array(4096);
  private length = 0;

  int(value: number): this {
    if (this.length + 5 > this.bytes.length) {
      const larger = new Uint8Array(this.bytes.length * 2);
      larger.set(this.bytes);
      this.bytes = larger;
    }
    // The sign goes into the lowest bit, so that small negative numbers stay short.
    let rest = (value << 1) ^ (value >> 31);
    for (; rest >>> 7 !== 0; rest >>>= 7) this.bytes[this.length++] = (rest & 127) | 128;
    this.bytes[this.length++] = rest;
    return this;
  }

  flag(value: boolean | undefined): this {
    return this.int(value ? 1 : 0);
  }

  text(value: string): this {
    let index = this.strings.get(value);
    if (index === undefined) {
      index = this.strings.size;
      this.strings.set(value, index);
    }
    return this.int(index);
  }

  textOrNull(value: string | null): this {
    return value === null ? this.int(-1) : this.text(value);
  }

  ints(values: readonly number[]): this {
    this.int(values.length);
    for (let index = 0; index < values.length; index++) this.int(values[index] as number);
    return this;
  }

  list<T>(items: readonly T[], write: (out: Writer, item: T) => void): this {
    this.int(items.length);
    for (let index = 0; index < items.length; index++) write(this, items[index] as T);
    return this;
  }

  finish(): Uint8Array {
    return Buffer.concat([
      Buffer.from(`${JSON.stringify([...this.strings.keys()])}\n`),
      this.bytes.subarray(0, this.length),
    ]);
  }
}

/** No fact changes once it has been read, so the commonest lists are shared. */
const EMPTY: never[] = [];
const SINGLETONS = Array.from({ length: 2048 }, (_, value) => [value]);

function singleton(value: number): number[] {
  return SINGLETONS[value] ?? [value];
}

export class Reader {
  private readonly strings: string[];
  private readonly bytes: Buffer;
  private at: number;

  constructor({ buffer, byteOffset, length }: Uint8Array) {
    this.bytes = Buffer.from(buffer, byteOffset, length);
    this.at = this.bytes.indexOf(LINE_FEED) + 1;
    this.strings = JSON.parse(this.bytes.toString("utf8", 0, this.at));
  }

  int(): number {
    let byte = this.bytes[this.at++] as number;
    let value = byte & 127;
    for (let shift = 7; byte > 127; shift += 7) {
      byte = this.bytes[this.at++] as number;
      value |= (byte & 127) << shift;
    }
    return (value >>> 1) ^ -(value & 1);
  }

  flag(): boolean {
    return this.bytes[this.at++] !== 0;
  }

  text<T extends string = string>(): T {
    return this.strings[this.int()] as T;
  }

  textOrNull(): string | null {
    const index = this.int();
    return index < 0 ? null : (this.strings[index] as string);
  }

  ints(): number[] {
    const length = this.int();
    if (length === 0) return EMPTY;
    if (length === 1) return singleton(this.int());
    const values = new Array<number>(length);
    for (let index = 0; index < length; index++) values[index] = this.int();
    return values;
  }

  list<T>(read: (from: Reader, index: number) => T): T[] {
    const length = this.int();
    if (length === 0) return EMPTY;
    const items = new Array<T>(length);
    for (let index = 0; index < length; index++) items[index] = read(this, index);
    return items;
  }
}
