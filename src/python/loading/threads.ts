/** Extracts on this thread, and on others once there is enough text to repay starting them. */
import { availableParallelism } from "node:os";
import { Worker } from "node:worker_threads";
import { sum } from "../../contract/collections.js";
import { bestFirst } from "../../contract/order.js";
import { row } from "../facts/model.js";
import { type Batch, extractEncoded, type Result, workOn } from "./batch.js";

const MAX_THREADS = 4;
/** A thread takes about as long to start and warm up as this much text takes to extract. */
const TEXT_PER_THREAD = 600_000;
/** Parsing takes some sixty times a text's size in memory, so larger texts take turns. */
const LARGEST_SHARED = 1_000_000;

export class Threads {
  private readonly workers: Worker[] = [];
  private textSoFar = 0;
  private hasFailed = false;
  private onResult: (result: Result) => void = () => {};
  private wake: () => void = () => {};

  /** The encoded facts of each text, in order. `onText` is called now and then, and may throw to stop the work. */
  async extract(texts: readonly string[], onText: () => void): Promise<Uint8Array[]> {
    const results = new Array<Uint8Array>(texts.length);
    // Longest first, so that the threads finish together.
    const shared = bestFirst(
      texts.map((text, place) => ({ text, place })).filter(({ text }) => text.length <= LARGEST_SHARED),
      ({ text }) => text.length,
    );
    const batch: Batch = { texts: shared.map(({ text }) => text), next: new Int32Array(new SharedArrayBuffer(4)) };
    let awaited = shared.length;
    this.onResult = ({ index, encoded }) => {
      results[row(shared, index).place] = encoded;
      if (--awaited === 0) this.wake();
    };
    this.startWorkers(sum(batch.texts, ({ length }) => length));
    for (const worker of this.workers) worker.postMessage(batch);
    await workOn(batch, (result) => {
      this.onResult(result);
      onText();
    });
    if (awaited > 0 && !this.hasFailed)
      await new Promise<void>((resolve) => {
        this.wake = resolve;
      });
    for (const [place, text] of texts.entries()) {
      results[place] ??= await extractEncoded(text);
      onText();
    }
    return results;
  }

  close(): void {
    for (const worker of this.workers.splice(0)) void worker.removeAllListeners("message").terminate();
  }

  private startWorkers(moreText: number): void {
    this.textSoFar += moreText;
    const worthStarting = Math.min(availableParallelism(), MAX_THREADS, Math.floor(this.textSoFar / TEXT_PER_THREAD));
    const wanted = Math.min(Number(process.env.KPACK_THREADS) || worthStarting, MAX_THREADS);
    try {
      while (!this.hasFailed && this.workers.length < wanted - 1) {
        const worker = new Worker(new URL("./worker.js", import.meta.url));
        this.workers.push(worker.on("message", (result) => this.onResult(result)).on("error", () => this.fail()));
      }
    } catch {
      this.fail();
    }
  }

  /** This thread then does what is left, and meets the error itself if it lies in a text. */
  private fail(): void {
    this.hasFailed = true;
    this.close();
    this.wake();
  }
}
