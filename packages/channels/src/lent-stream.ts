import type { ReadableStreamDefaultReader, ReadableStreamReadResult } from "node:stream/web";
import { setImmediate as nextTurn } from "node:timers/promises";
import type { Clock } from "@iii-ts/core";
import { ignore } from "@iii-ts/core/protocol";
import { broken, FRAME_BYTES, type Frame, type Frames } from "./frames.ts";

export const RENEWAL_MS = 10_000;
const LOAN_MS = 3 * RENEWAL_MS;
const BATCH_BYTES = 8 * FRAME_BYTES;
const BATCH_FRAMES = 1024;

export interface Batch {
  /** Data is in base64. */
  frames: (string | { text: string })[];
  isLast: boolean;
}

/** `null` is the answer for a loan that has ended. */
export function framesIn(batch: Batch | null): Frame[] {
  if (!batch) throw broken("The other engine no longer has the channel.");
  return batch.frames.map((frame) => (typeof frame === "string" ? Buffer.from(frame, "base64") : frame.text));
}

/** Frames that another engine pulls. If that engine stops renewing its loan, it is taken for dead, and they are cancelled. */
export class LentStream {
  readonly #reader: ReadableStreamDefaultReader<Frame>;
  readonly #clock: Clock;
  readonly #onEnd: () => void;
  /** A read that the last batch did not wait for. */
  #next: Promise<ReadableStreamReadResult<Frame>> | undefined;
  #cancelExpiry: () => void = ignore;
  #isCancelled = false;

  constructor(frames: Frames, clock: Clock, onEnd: () => void) {
    this.#reader = frames.getReader();
    this.#clock = clock;
    this.#onEnd = onEnd;
    this.renew();
  }

  /** Waits for one frame, and adds those that are ready. */
  async pull(): Promise<Batch | null> {
    const batch: Batch = { frames: [], isLast: false };
    for (let bytes = 0; bytes < BATCH_BYTES && batch.frames.length < BATCH_FRAMES && !batch.isLast; ) {
      this.#next ??= this.#reader.read();
      const next = await (batch.frames.length === 0 ? this.#next : Promise.race([this.#next, nextTurn()]));
      if (!next) break;
      this.#next = undefined;
      if (next.done) batch.isLast = true;
      else batch.frames.push(typeof next.value === "string" ? { text: next.value } : next.value.toString("base64"));
      bytes += next.value?.length ?? 0;
    }
    // To its own reader, a cancelled stream looks like one that has ended.
    return this.#isCancelled ? null : batch;
  }

  renew(): void {
    this.#cancelExpiry();
    this.#cancelExpiry = this.#clock.after(LOAN_MS, () => this.cancel());
  }

  cancel(): void {
    this.#isCancelled = true;
    this.#cancelExpiry();
    this.#reader.cancel().catch(ignore);
    this.#onEnd();
  }
}
