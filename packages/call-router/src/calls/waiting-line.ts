import { type Deferred, deferred, MIB } from "@iii-ts/core/protocol";
import type { Peer } from "@iii-ts/core/worker";
import type { OutgoingCall, Place } from "./outgoing-call.ts";

const CONGESTED_LENGTH = 4 * MIB;
/** What holding a call costs beside its record. */
const CALL_OVERHEAD = 512;
/** Notices the waits that end by the clock. */
const REVIEW_MS = 100;

export interface Waiting {
  call: OutgoingCall;
  /** When it first had to wait. */
  since?: number;
  /** An engine that had the function stopped answering before it was sent this call. */
  wasUnreachable?: boolean;
  /** When the other engines were asked for their latest functions. */
  sync?: { number: number; at: number };
}

/** The calls that cannot leave yet, in the order in which they were made. */
export class WaitingLine implements Place {
  readonly #tryToSend: (waiting: Waiting) => boolean;
  #line: Waiting[] = [];
  /** The functions for which each caller has calls ahead of the one that is being tried. */
  #ahead = new Map<Peer, Set<string>>();
  #length = 0;
  #hasRoom: Deferred<void> | undefined;
  #isReviewPlanned = false;
  #timer: NodeJS.Timeout | undefined;

  /** `tryToSend` tells whether the call has left or ended. */
  constructor(tryToSend: (waiting: Waiting) => boolean) {
    this.#tryToSend = tryToSend;
  }

  functionsAheadOf({ invocation }: OutgoingCall): ReadonlySet<string> | undefined {
    return this.#ahead.get(invocation.context.caller);
  }

  /** Sends the call, or keeps it at the back. */
  offer(waiting: Waiting): void {
    if (waiting.call.hasEnded || this.#tryToSend(waiting)) return;
    this.#keep(waiting);
    this.#timer ??= setTimeout(() => this.review(), REVIEW_MS);
  }

  /** For a call that has come back. The review puts it in its place. */
  putBack(waiting: Waiting): void {
    this.#keep(waiting);
    this.reviewSoon();
  }

  /** Before any new call can arrive from a socket. */
  reviewSoon(): void {
    if (this.#isReviewPlanned || this.#line.length === 0) return;
    this.#isReviewPlanned = true;
    queueMicrotask(() => this.review());
  }

  review(): void {
    const line = this.#line.sort((left, right) => left.call.number - right.call.number);
    clearTimeout(this.#timer);
    [this.#line, this.#ahead, this.#length, this.#timer, this.#isReviewPlanned] = [[], new Map(), 0, undefined, false];
    for (const waiting of line) this.offer(waiting);
    if (this.#length > CONGESTED_LENGTH) return;
    this.#hasRoom?.resolve();
    this.#hasRoom = undefined;
  }

  congestion(): Promise<void> | undefined {
    if (this.#length <= CONGESTED_LENGTH) return undefined;
    this.#hasRoom ??= deferred();
    return this.#hasRoom.promise;
  }

  cancel(): void {
    this.reviewSoon();
  }

  #keep(waiting: Waiting): void {
    const { call } = waiting;
    const { functionId, context } = call.invocation;
    call.place = this;
    waiting.since ??= performance.now();
    this.#line.push(waiting);
    this.#length += call.record.length + CALL_OVERHEAD;
    this.#ahead.set(context.caller, (this.#ahead.get(context.caller) ?? new Set<string>()).add(functionId));
  }
}
