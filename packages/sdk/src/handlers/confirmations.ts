import { encodeFrame, MIB } from "@iii-ts/protocol";
import type { Connection } from "../connection/connection.ts";

const CONFIRM = encodeFrame({ type: "confirm" });
/** Results gather for this long, so that one question covers many. */
const GATHER_MS = 25;
/** Reached only while one of an engine's backends is down and another is busy. */
const MOST_BYTES = 64 * MIB;

export interface SentResult {
  id: string;
  jobId: string;
  ticket: string;
  reply: string;
}

/** Keeps the results that were sent on one connection, until its engine says that they are stored. */
export class Confirmations {
  readonly #connection: Connection;
  /** Set while a question is open. There is one at a time. */
  #asked: SentResult[] | undefined;
  #unasked: SentResult[] = [];
  #unaskedBytes = 0;
  #timer: NodeJS.Timeout | undefined;

  constructor(connection: Connection) {
    this.#connection = connection;
  }

  all(): SentResult[] {
    return [...(this.#asked ?? []), ...this.#unasked];
  }

  add(result: SentResult): void {
    if (this.#unaskedBytes > MOST_BYTES) return;
    this.#unasked.push(result);
    this.#unaskedBytes += result.reply.length + result.ticket.length;
    if (!this.#asked) this.#askSoon();
  }

  acceptAnswer(): void {
    this.#asked = undefined;
    if (this.#unasked.length > 0) this.#askSoon();
  }

  /** Leaves no timer. An open question then confirms nothing. */
  takeAll(): SentResult[] {
    const results = this.all();
    clearTimeout(this.#timer);
    this.#asked &&= [];
    this.#startAfresh();
    return results;
  }

  #askSoon(): void {
    this.#timer ??= setTimeout(() => {
      this.#asked = this.#unasked;
      this.#startAfresh();
      this.#connection.send(CONFIRM);
    }, GATHER_MS).unref();
  }

  #startAfresh(): void {
    this.#timer = undefined;
    this.#unasked = [];
    this.#unaskedBytes = 0;
  }
}
