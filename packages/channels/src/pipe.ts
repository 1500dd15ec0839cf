import type { ReadableStreamDefaultReader } from "node:stream/web";
import { type Deferred, deferred, ignore, MIB } from "@iii-ts/core/protocol";
import { type Ends, FRAME_BYTES, type Frame, type Frames } from "./frames.ts";

/** While all pipes together hold this much, each holds one frame. */
const MOST_BYTES_IN_ALL = 128 * MIB;

/** The buffer between a writer and a reader, either of which may come first. The writer is not read while it is full. */
export class Pipe implements Ends {
  readonly #mostFrames: number;
  readonly #all: { bytes: number };
  readonly #freed = deferred();
  readonly #frames: Frame[] = [];
  #bytes = 0;
  #writer: ReadableStreamDefaultReader<Frame> | undefined;
  #end: { failure?: unknown } | undefined;
  #isFreed = false;
  #change: Deferred<void> | undefined;

  constructor(mostFrames: number, all: { bytes: number }) {
    this.#mostFrames = mostFrames;
    this.#all = all;
  }

  /** Resolves once it holds nothing and takes nothing. */
  get freed(): Promise<void> {
    return this.#freed.promise;
  }

  write(frames: Frames): void {
    this.#writer = frames.getReader();
    void this.#fill(this.#writer).then(
      () => this.#finish({}),
      (failure: unknown) => this.#finish({ failure }),
    );
  }

  read(): Frames {
    return new ReadableStream<Frame>(
      {
        pull: async (reader) => {
          while (this.#frames.length === 0 && !this.#end) await this.#changed();
          const frame = this.#frames.shift();
          if (frame !== undefined) {
            this.#count(-frame.length);
            return reader.enqueue(frame);
          }
          this.free();
          if (this.#end?.failure) reader.error(this.#end.failure);
          else reader.close();
        },
        cancel: (reason) => this.free(reason),
      },
      { highWaterMark: 0 },
    );
  }

  /** Drops what it holds, and cuts off both ends. */
  free(failure?: unknown): void {
    this.#isFreed = true;
    this.#frames.length = 0;
    this.#count(-this.#bytes);
    this.#finish({ failure });
    this.#writer?.cancel().catch(ignore);
    this.#freed.resolve();
  }

  get #isFull(): boolean {
    const { length } = this.#frames;
    if (length > 0 && this.#all.bytes >= MOST_BYTES_IN_ALL) return true;
    return length >= this.#mostFrames || this.#bytes >= this.#mostFrames * FRAME_BYTES;
  }

  async #fill(writer: ReadableStreamDefaultReader<Frame>): Promise<void> {
    for (let next = await writer.read(); !next.done && !this.#isFreed; next = await writer.read()) {
      this.#frames.push(next.value);
      this.#count(next.value.length);
      while (this.#isFull) await this.#changed();
    }
  }

  #finish(end: { failure?: unknown }): void {
    this.#end ??= end;
    this.#count(0);
  }

  /** Also wakes the end that waits. */
  #count(bytes: number): void {
    this.#bytes += bytes;
    this.#all.bytes += bytes;
    this.#change?.resolve();
    this.#change = undefined;
  }

  #changed(): Promise<void> {
    this.#change ??= deferred();
    return this.#change.promise;
  }
}
