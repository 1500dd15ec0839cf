import type { Clock } from "@iii-ts/core";
import type { Connection, Reply } from "../connection/connection.ts";
import type { Layout } from "../layout.ts";
import { SCRIPTS } from "../scripts.ts";
import { type Operation, toLuaJson } from "./operation.ts";

export interface SenderHost {
  connection: Connection;
  clock: Clock;
  leaseMs: number;
  layout: Layout;
  /** Never repeats within one adapter, so a sender that is made anew needs no memory of earlier numbers. */
  nextNumber(): number;
}

/** Where a sender's batches go. */
export interface Route {
  /** Names the sender's receipt. */
  sender: string;
  keys: string[];
}

interface Upload {
  pieces: number;
  /** Of each text, in bytes. */
  lengths: number[];
}

/** What batch/request.lua reads. */
interface Request {
  sender: string;
  /** The same on every try. */
  batch: number;
  /** Higher on every try, so a delayed copy of an earlier one is turned away. */
  attempt: number;
  /** On the server's clock. */
  deadline: number;
  now: number;
  leaseMs: number;
  channel: string;
  isFull: boolean;
  /** Redis was away within the last lease, so other engines may not be back yet. */
  isAfterOutage: boolean;
  /** About how long the reply may be. */
  replyBytes: number;
  upload?: Upload;
  operations: [name: string, args: unknown, textOffset: number, needsMemory: boolean][];
}

/** Without a bound, a link that always breaks part-way would keep a batch alive for ever. */
const MOST_UPLOADS = 3;

/** One batch, through all its tries. */
export class BatchRequest {
  /** An upload moves it on with every piece. */
  deadline: number;
  /** Whether the last try got as far as the script that runs the operations. */
  wasSent = false;
  readonly #host: SenderHost;
  readonly #route: Route;
  readonly #batch: number;
  readonly #operations: Request["operations"] = [];
  readonly #texts: string[] = [];
  #bytes = 0;
  #uploads = 0;

  constructor(host: SenderHost, route: Route, operations: readonly Operation[], deadline: number) {
    this.#host = host;
    this.#route = route;
    this.#batch = host.nextNumber();
    this.deadline = deadline;
    for (const operation of operations) {
      const textOffset = this.#texts.length + 1;
      this.#operations.push([operation.name, operation.arguments, textOffset, operation.needsMemory ?? false]);
      for (const text of operation.texts ?? []) {
        this.#texts.push(text);
        this.#bytes += text.length;
      }
    }
  }

  /** One try. */
  async send(isFull: boolean): Promise<Reply> {
    const { pace, timeoutMs } = this.#host.connection;
    const paceBefore = pace.bytes;
    try {
      return await this.#send(isFull);
    } catch (error) {
      // A try that only showed the batch to be too large for the link does not count against its deadline.
      const wasTooLarge = pace.bytes < paceBefore && this.#isLarge && this.#uploads < MOST_UPLOADS;
      if (wasTooLarge) this.deadline = performance.now() + timeoutMs;
      throw error;
    }
  }

  get #isLarge(): boolean {
    return this.#bytes > 2 * this.#host.connection.pace.bytes;
  }

  async #send(isFull: boolean): Promise<Reply> {
    const { connection, clock, leaseMs, layout, nextNumber } = this.#host;
    const { sender, keys } = this.#route;
    const attempt = nextNumber();
    this.wasSent = false;
    const upload = this.#isLarge ? await this.#upload(attempt) : undefined;
    const request: Request = {
      sender,
      batch: this.#batch,
      attempt,
      deadline: connection.toServerTime(this.deadline),
      now: Math.floor(clock.now()),
      leaseMs,
      channel: layout.channel,
      isFull,
      isAfterOutage: performance.now() - connection.lastFailedAt < leaseMs,
      replyBytes: connection.pace.bytes,
      upload,
      operations: this.#operations,
    };
    const args = [toLuaJson(request)].concat(upload ? [] : this.#texts);
    this.wasSent = true;
    return connection.run(isFull ? SCRIPTS.batchWhenFull : SCRIPTS.batch, keys, args, this.deadline);
  }

  /**
   * Sends the texts ahead, in pieces. One long command would show no progress, could not know what deadline to
   * carry, and would shut other calls out of the connection.
   */
  async #upload(attempt: number): Promise<Upload> {
    const { connection } = this.#host;
    const { sender, keys } = this.#route;
    const texts = this.#texts.map((text) => Buffer.from(text));
    let pieces = 0;
    for (let rest = Buffer.concat(texts); rest.length > 0; ) {
      const piece = rest.subarray(0, connection.pace.bytes);
      const args = [sender, String(attempt), String(++pieces), piece];
      await connection.run(SCRIPTS.upload, keys.slice(0, 1), args, this.deadline);
      if (pieces === 1) this.#uploads++;
      if (this.#uploads <= MOST_UPLOADS) this.deadline = performance.now() + connection.timeoutMs;
      else if (performance.now() > this.deadline) throw new Error("The deadline passed.");
      rest = rest.subarray(piece.length);
    }
    return { pieces, lengths: texts.map(({ length }) => length) };
  }
}
