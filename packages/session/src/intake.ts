import { type Deferred, deferred, LIMITS, MIB } from "@iii-ts/core/protocol";
import { LargeMessages } from "./large-messages.ts";
import type { RemotePeer } from "./remote-peer.ts";
import type { SharedTotal, Traffic } from "./traffic.ts";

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
  readonly largeMessages: LargeMessages;
  readonly #peer: RemotePeer;
  readonly #allCalls: SharedTotal;
  #heldCalls = 0;
  #heldBytes = 0;
  #first: Waiting | undefined;
  #last: Waiting | undefined;
  #backlogBytes = 0;
  #flow: "reading" | "paused" | "overflowing" = "reading";
  #stall: NodeJS.Timeout | undefined;
  #idle: Deferred<void> | undefined;
  #isAdvanceQueued = false;
  #isSocketPaused = false;

  constructor(peer: RemotePeer, { requests, calls }: Traffic) {
    this.largeMessages = new LargeMessages(requests, () => this.#steerSocket());
    this.#peer = peer;
    this.#allCalls = calls;
  }

  get hasBacklog(): boolean {
    return this.#first !== undefined || this.largeMessages.isWaiting;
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
    this.largeMessages.hold(waiting.bytes);
    if (this.#backlogBytes > BACKLOG_BYTES && this.#flow === "reading") this.#pause();
    this.#advanceSoon();
  }

  /** Counts `work` against the window until it settles. `keptBytes` is how much of its request it keeps in memory. */
  hold(bytes: number, work: Promise<unknown>, keptBytes = 0): void {
    this.#heldCalls++;
    this.#addHeld(bytes);
    this.largeMessages.hold(keptBytes);
    const release = (): void => {
      if (--this.#heldCalls === 0) this.#idle?.resolve();
      this.#addHeld(-bytes);
      this.largeMessages.release(keptBytes);
      this.#advanceSoon();
    };
    work.then(release, release);
  }

  /** Resolves once no work is held. It is asked after the connection's last call. */
  idle(): Promise<void> | undefined {
    if (this.#heldCalls === 0) return undefined;
    this.#idle ??= deferred();
    return this.#idle.promise;
  }

  #addHeld(bytes: number): void {
    this.#allCalls.move(this.#heldBytes, this.#heldBytes + bytes);
    this.#heldBytes += bytes;
  }

  #hasRoom(): boolean {
    if (this.#heldCalls >= WINDOW_CALLS || this.#heldBytes >= WINDOW_BYTES) return false;
    return !this.#allCalls.isOverPart(this.#heldBytes) && !this.#peer.congestion();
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
      this.largeMessages.release(bytes);
      this.#stall?.refresh();
      handle();
    }
    if (this.#flow !== "reading" && this.#backlogBytes <= BACKLOG_BYTES / 2) this.#resume("reading");
    if (this.#peer.congestion()) this.#advanceSoon();
  }

  #pause(): void {
    this.#flow = "paused";
    this.#steerSocket();
    this.#stall = setTimeout(() => this.#resume("overflowing"), LONGEST_STALL_MS).unref();
  }

  #resume(flow: "reading" | "overflowing"): void {
    clearTimeout(this.#stall);
    this.#stall = undefined;
    this.#flow = flow;
    this.#steerSocket();
  }

  #steerSocket(): void {
    const shouldPause = this.#flow === "paused" || this.largeMessages.isWaiting;
    if (shouldPause === this.#isSocketPaused) return;
    this.#isSocketPaused = shouldPause;
    if (shouldPause) this.#peer.transport.pause();
    else this.#peer.transport.resume();
  }
}
