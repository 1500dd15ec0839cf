import { LIMITS, MIB } from "../limits.ts";
import type { RemotePeer } from "./remote-peer.ts";

const WINDOW_CALLS = 1024;
const WINDOW_BYTES = LIMITS.messageBytes;
const BACKLOG_BYTES = 8 * MIB;
/** What holding a frame costs beside its text. */
const FRAME_OVERHEAD_BYTES = 256;
const LONGEST_STALL_MS = 2000;

interface Waiting {
  bytes: number;
  handle(): void;
  next?: Waiting;
}

/**
 * Backpressure for one connection. Frames are handled in order while the work that they started fits a window and
 * the worker reads its replies. The rest wait in a backlog, and a full backlog pauses the socket.
 * Results and pongs share that socket, so a pause that makes no progress ends, and the intake overflows instead.
 */
export class Intake {
  readonly #peer: RemotePeer;
  #heldCalls = 0;
  #heldBytes = 0;
  #first: Waiting | undefined;
  #last: Waiting | undefined;
  #backlogBytes = 0;
  #flow: "reading" | "paused" | "overflowing" = "reading";
  #stall: NodeJS.Timeout | undefined;
  #isAdvanceQueued = false;

  constructor(peer: RemotePeer) {
    this.#peer = peer;
  }

  get hasBacklog(): boolean {
    return this.#first !== undefined;
  }

  /** While true, calls have to be refused rather than offered. */
  get isOverflowing(): boolean {
    return this.#flow === "overflowing";
  }

  offer(frameBytes: number, handle: () => void): void {
    if (!this.#first && this.#hasRoom()) {
      handle();
      return;
    }
    const waiting = { bytes: frameBytes + FRAME_OVERHEAD_BYTES, handle };
    if (this.#last) this.#last.next = waiting;
    else this.#first = waiting;
    this.#last = waiting;
    this.#backlogBytes += waiting.bytes;
    if (this.#backlogBytes > BACKLOG_BYTES && this.#flow === "reading") this.#pause();
    this.#advanceSoon();
  }

  /** Counts `work` against the window until it settles. */
  hold(bytes: number, work: Promise<unknown>): void {
    this.#heldCalls++;
    this.#heldBytes += bytes;
    const release = (): void => {
      this.#heldCalls--;
      this.#heldBytes -= bytes;
      this.#advanceSoon();
    };
    work.then(release, release);
  }

  #hasRoom(): boolean {
    return this.#heldCalls < WINDOW_CALLS && this.#heldBytes < WINDOW_BYTES && !this.#peer.congestion();
  }

  /** Waits a turn, so that the replies of the work that just ended are counted as unsent. */
  #advanceSoon(): void {
    if (!this.#first || this.#isAdvanceQueued) return;
    this.#isAdvanceQueued = true;
    const advance = (): void => this.#advance();
    const congestion = this.#peer.congestion();
    if (congestion) void congestion.then(advance);
    else setImmediate(advance);
  }

  #advance(): void {
    this.#isAdvanceQueued = false;
    while (this.#first && this.#hasRoom()) {
      const { bytes, handle, next } = this.#first;
      this.#first = next;
      if (!next) this.#last = undefined;
      this.#backlogBytes -= bytes;
      this.#stall?.refresh();
      handle();
    }
    if (this.#flow !== "reading" && this.#backlogBytes <= BACKLOG_BYTES / 2) this.#resume("reading");
    if (this.#peer.congestion()) this.#advanceSoon();
  }

  #pause(): void {
    this.#flow = "paused";
    this.#peer.transport.pause();
    this.#stall = setTimeout(() => this.#resume("overflowing"), LONGEST_STALL_MS).unref();
  }

  #resume(flow: "reading" | "overflowing"): void {
    clearTimeout(this.#stall);
    this.#stall = undefined;
    if (this.#flow === "paused") this.#peer.transport.resume();
    this.#flow = flow;
  }
}
