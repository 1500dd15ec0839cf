import { randomUUID } from "node:crypto";
import { type FileHandle, open, unlink } from "node:fs/promises";
import type { IncomingMessage } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { FRAME_BYTES, type Frames } from "@iii-ts/channels";
import { ignore, MIB } from "@iii-ts/core/protocol";
import { RETRY_SOON, Refusal, tooLarge } from "./failures.ts";

/** A larger body waits in a temporary file. */
export const MEMORY_BYTES = 256 * 1024;
const LEAST_DISK_BYTES = 2048 * MIB;

export interface BodyLimit {
  bytes: number;
  /** The setting that gave it. */
  name: string;
}

interface Disk {
  freeBytes: number;
}

function aborted(): Refusal {
  return new Refusal(400, "BODY_INCOMPLETE", "The connection ended before the body did.");
}

/** A request's whole body. */
export class Body {
  size: number;
  readonly #disk: Disk;
  #memory: Buffer[];
  #file: FileHandle | undefined;
  #diskBytes = 0;
  #users = 1;

  constructor(disk: Disk, bytes?: Buffer) {
    this.#disk = disk;
    this.#memory = bytes ? [bytes] : [];
    this.size = bytes?.length ?? 0;
  }

  async append(chunk: Buffer): Promise<void> {
    this.#memory.push(chunk);
    this.size += chunk.length;
    if (this.size <= MEMORY_BYTES) return;
    const bytes = Buffer.concat(this.#memory.splice(0));
    if (bytes.length > this.#disk.freeBytes)
      throw new Refusal(503, "OVERLOADED", "The engine is holding too many uploads. Send it again.", RETRY_SOON);
    this.#disk.freeBytes -= bytes.length;
    this.#diskBytes += bytes.length;
    if (!this.#file) {
      // With no name, it is gone even if the engine is killed.
      const path = join(tmpdir(), `iii-body-${randomUUID()}`);
      this.#file = await open(path, "ax+", 0o600);
      await unlink(path);
    }
    await this.#file.appendFile(bytes);
  }

  bytes(from = 0, to: number = this.size): Buffer | Promise<Buffer> {
    if (this.#file) return this.#file.read(Buffer.alloc(to - from), 0, to - from, from).then(({ buffer }) => buffer);
    if (this.#memory.length !== 1) this.#memory = [Buffer.concat(this.#memory)];
    const whole = this.#memory[0] as Buffer;
    return to - from === whole.length ? whole : whole.subarray(from, to);
  }

  /** They can be read to their end, also after `release`. */
  frames(): Frames {
    let sent = 0;
    let isOver = false;
    const end = (): void => {
      if (!isOver) this.release();
      isOver = true;
    };
    this.#users++;
    return new ReadableStream({
      pull: async (reader) => {
        const from = sent;
        sent = Math.min(from + FRAME_BYTES, this.size);
        try {
          if (sent > from) return reader.enqueue(await this.bytes(from, sent));
          reader.close();
        } catch (error) {
          reader.error(error);
        }
        end();
      },
      cancel: end,
    });
  }

  release(): void {
    if (--this.#users > 0) return;
    this.#disk.freeBytes += this.#diskBytes;
    this.#file?.close().catch(ignore);
  }
}

/** Receives each body whole before a function hears of it, so that none ever acts on a part of one. */
export class Bodies {
  readonly #disk: Disk;

  constructor(largestBytes: number) {
    this.#disk = { freeBytes: Math.max(LEAST_DISK_BYTES, 2 * largestBytes) };
  }

  /** After a refusal, the rest of the body is read and dropped, so that the client gets to read the reply. */
  receive(request: IncomingMessage, limit: BodyLimit): Body | Promise<Body> {
    const { "content-length": length = 0, "transfer-encoding": chunked } = request.headers;
    const size = Number(length);
    if (size > limit.bytes) throw tooLarge(`${limit.name}, which is ${limit.bytes}`);
    if (size === 0 && !chunked) return new Body(this.#disk);
    if (request.destroyed) throw aborted();
    return chunked || size > MEMORY_BYTES ? this.#receiveInParts(request, limit) : this.#receiveSmall(request, size);
  }

  #receiveSmall(request: IncomingMessage, size: number): Promise<Body> {
    return new Promise((resolve, reject) => {
      const chunks: Buffer[] = [];
      let missing = size;
      request.on("error", () => reject(aborted()));
      request.on("data", (chunk: Buffer) => {
        missing -= chunk.length;
        if (chunks.push(chunk) && missing === 0)
          resolve(new Body(this.#disk, chunks.length === 1 ? chunk : Buffer.concat(chunks)));
      });
    });
  }

  async #receiveInParts(request: IncomingMessage, limit: BodyLimit): Promise<Body> {
    const body = new Body(this.#disk);
    try {
      for await (const chunk of request.iterator({ destroyOnReturn: false })) {
        if (body.size + chunk.length > limit.bytes) throw tooLarge(`${limit.name}, which is ${limit.bytes}`);
        await body.append(chunk);
      }
      return body;
    } catch (error) {
      body.release();
      request.resume();
      throw error === request.errored ? aborted() : error;
    }
  }
}
