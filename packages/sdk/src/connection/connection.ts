import { type Deferred, deferred, messageOf, settlesWithin } from "@iii-ts/protocol";
import { InvocationError } from "../errors.ts";
import type { IIIReconnectionConfig } from "../options.ts";
import { GapWatch } from "./gap-watch.ts";
import type { Dial, Link, LinkEnd } from "./link.ts";
import { Outages } from "./outages.ts";

export type IIIConnectionState = "disconnected" | "connecting" | "connected" | "reconnecting" | "failed";

export interface ConnectionObserver {
  opened(): void;
  received(frame: string): void;
  /** An open link ended. */
  lost(cause: string): void;
  /** An attempt ended without opening. */
  missed(): void;
  report(error: InvocationError): void;
  /** Whether no handler is running, and no call awaits its reply. */
  isIdle(): boolean;
}

const CLOSE_TIMEOUT_MS = 1000;
const CONGESTED_BYTES = 4 * 1024 * 1024;

/** Keeps one link to the engine open, until `close`. */
export class Connection {
  state: IIIConnectionState = "connecting";
  readonly #dial: Dial;
  readonly #outages: Outages;
  readonly #observer: ConnectionObserver;
  /** Open or opening. */
  #link: Link | undefined;
  #gaps: GapWatch | undefined;
  #outlastsBlocking = false;
  #linkEnded: Deferred<void> = deferred();
  #flushed: Deferred<void> | undefined;
  #retry: NodeJS.Timeout | undefined;

  constructor(dial: Dial, backoff: IIIReconnectionConfig, observer: ConnectionObserver) {
    this.#dial = dial;
    this.#outages = new Outages(backoff, (error) => observer.report(error));
    this.#observer = observer;
  }

  get isOpen(): boolean {
    return this.state === "connected";
  }

  get unsentBytes(): number {
    return this.#link?.unsentBytes ?? 0;
  }

  /** Whether the link is open, and known to have outlived any gap in which this process did not run. */
  get isReliable(): boolean {
    return this.isOpen && !this.#gaps?.isInDoubt();
  }

  /** Does nothing unless the link is open. */
  send(frame: string): void {
    if (this.#gaps?.isHolding) this.#gaps.hold(() => this.send(frame));
    else if (this.isOpen) this.#link?.send(frame);
  }

  /** Runs `step`, in order with what is sent, if the link is in doubt now and turns out to work. */
  onceReliable(step: () => void): void {
    this.#gaps?.hold(() => {
      step();
      this.#endCongestion();
    });
  }

  /** Makes the open link outlast a blocked event loop. That takes a thread, so it is not for mere callers. */
  outlastBlocking(): void {
    if (this.#outlastsBlocking) return;
    this.#outlastsBlocking = true;
    this.#link?.outlastBlocking?.((error) => {
      const message = `A handler that blocks the event loop for 24 s will lose its connection, since no thread can speak for it: ${messageOf(error)}`;
      this.#observer.report(new InvocationError({ code: "NO_LIFELINE", message }));
    });
  }

  /** While much is unsent, here or in `waitingBytes`: resolves once the link has caught up, opened or ended. */
  congestion(waitingBytes: number): Promise<void> | undefined {
    if (this.unsentBytes + waitingBytes < CONGESTED_BYTES) return undefined;
    this.#flushed ??= deferred();
    return this.#flushed.promise;
  }

  /** Tries now, unless a link is open or opening. */
  connect(): void {
    if (this.#link || this.state === "disconnected") return;
    clearTimeout(this.#retry);
    this.#linkEnded = deferred();
    this.#outages.dialed();
    this.#link = this.#dial({
      opened: () => this.#opened(),
      received: (frame) => {
        if (this.isOpen) this.#observer.received(frame);
      },
      flushed: () => this.#endCongestion(),
      closed: (end) => this.#closed(end),
    });
  }

  /** Leaves no timer and no socket. */
  async close(isCrash: boolean): Promise<void> {
    const { isOpen } = this;
    const link = this.#link;
    this.state = "disconnected";
    clearTimeout(this.#retry);
    this.#endCongestion();
    if (!link) return;
    if (isOpen) link.close(isCrash);
    if (!isOpen || !(await settlesWithin(this.#linkEnded.promise, CLOSE_TIMEOUT_MS))) link.terminate();
    await this.#linkEnded.promise;
  }

  #opened(): void {
    if (this.state === "disconnected") return;
    this.state = "connected";
    this.#outages.opened();
    this.#outlastsBlocking = false;
    if (this.#link?.probe) this.#gaps = new GapWatch(this.#link, () => this.#observer.isIdle());
    this.#endCongestion();
    this.#observer.opened();
  }

  #endCongestion(): void {
    this.#flushed?.resolve();
    this.#flushed = undefined;
  }

  #closed(end: LinkEnd): void {
    const wasOpen = this.isOpen;
    this.#link = undefined;
    this.#gaps?.stop();
    this.#gaps = undefined;
    this.#linkEnded.resolve();
    this.#endCongestion();
    if (this.state === "disconnected") return;
    if (wasOpen) {
      this.state = "reconnecting";
      this.#outages.lost();
    }
    this.#retry = setTimeout(() => this.connect(), this.#outages.nextDelayMs());
    if (wasOpen) {
      this.#observer.lost(end.cause);
    } else {
      this.#outages.missed(end);
      this.#observer.missed();
    }
  }
}
