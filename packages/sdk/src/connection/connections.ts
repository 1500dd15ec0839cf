import { type Deferred, deferred } from "@iii-ts/protocol";
import type { InvocationError } from "../errors.ts";
import type { IIIReconnectionConfig } from "../options.ts";
import { Connection } from "./connection.ts";
import { Dialer } from "./dialer.ts";
import type { Dial, Link, LinkEvents } from "./link.ts";
import { Outages } from "./outages.ts";

export type IIIConnectionState = "disconnected" | "connecting" | "connected" | "reconnecting" | "failed";

export interface ConnectionsObserver {
  /** `replaced` is the connection to a draining engine that it takes over from. */
  opened(connection: Connection, replaced: Connection | undefined): void;
  received(connection: Connection, frame: string): void;
  lost(connection: Connection, cause: string): void;
  /** Every engine has been tried in vain. */
  missed(): void;
  report(error: InvocationError): void;
  /** Whether no handler is running, and no call awaits its reply. */
  isIdle(): boolean;
}

const CONGESTED_BYTES = 4 * 1024 * 1024;

/**
 * Keeps a connection to one of the engines, until `close`. When that engine drains, the next connection is opened
 * beside it, and the old one lasts until its engine closes it.
 */
export class Connections {
  state: IIIConnectionState = "connecting";
  /** The newest, while it is open. */
  current: Connection | undefined;
  /** Those that it has replaced, while they are open. */
  readonly #former = new Set<Connection>();
  readonly #outages: Outages;
  readonly #dialer: Dialer;
  readonly #observer: ConnectionsObserver;
  #flushed: Deferred<void> | undefined;

  constructor(dials: readonly Dial[], backoff: IIIReconnectionConfig, observer: ConnectionsObserver) {
    this.#observer = observer;
    this.#outages = new Outages(dials.length, backoff, (error) => this.current ?? observer.report(error));
    this.#dialer = new Dialer(dials, this.#outages, {
      opened: (link, ended) => this.#opened(link, ended),
      missed: () => observer.missed(),
    });
  }

  all(): Connection[] {
    return this.current ? [...this.#former, this.current] : [...this.#former];
  }

  /** Where calls go now, if anywhere. Only `isUrgent` ones go to a draining engine for which no handler is running. */
  forCalls(isUrgent: boolean): Connection | undefined {
    const { current } = this;
    if (this.#former.size > 0 && [...this.#former].some(({ stage }) => stage !== "fenced")) return undefined;
    if (current?.stage === "serving") return current;
    return current?.stage === "draining" && (isUrgent || current.runs > 0) ? current : undefined;
  }

  /** While much is unsent, here or in `waitingBytes`: resolves once some of that may have left. */
  congestion(waitingBytes: number): Promise<void> | undefined {
    if ((this.current?.unsentBytes ?? 0) + waitingBytes < CONGESTED_BYTES) return undefined;
    this.#flushed ??= deferred();
    return this.#flushed.promise;
  }

  endCongestion(): void {
    this.#flushed?.resolve();
    this.#flushed = undefined;
  }

  /** Tries now, unless there is a connection. */
  connect(): void {
    if (!this.current && this.state !== "disconnected") this.#dialer.dial();
  }

  /** Its engine is shutting down, so another is sought at once. */
  moveOn(connection: Connection): void {
    if (connection.stage !== "serving") return;
    connection.drain();
    this.#outages.lost();
    this.#dialer.dial();
  }

  /** Leaves no timer and no socket. */
  async close(isCrash: boolean): Promise<void> {
    const open = this.all();
    this.state = "disconnected";
    this.current = undefined;
    this.#former.clear();
    this.endCongestion();
    await Promise.all([this.#dialer.stop(), ...open.map((connection) => connection.close(isCrash))]);
  }

  #opened(link: Link, ended: Promise<void>): Omit<LinkEvents, "opened"> {
    const observer = this.#observer;
    const replaced = this.current;
    const connection = new Connection(link, ended, () => observer.isIdle());
    if (replaced) {
      replaced.isReplaced = true;
      replaced.fence();
      this.#former.add(replaced);
    }
    this.current = connection;
    this.state = "connected";
    this.#outages.opened();
    observer.opened(connection, replaced);
    return {
      received: (frame) => connection.isOpen && observer.received(connection, frame),
      flushed: () => this.endCongestion(),
      closed: ({ cause }) => this.#closed(connection, cause),
    };
  }

  #closed(connection: Connection, cause: string): void {
    connection.ended();
    this.endCongestion();
    if (this.state === "disconnected") return;
    if (!this.#former.delete(connection)) {
      this.current = undefined;
      this.state = "reconnecting";
      this.#outages.lost();
      this.#dialer.dialLater();
    }
    this.#observer.lost(connection, cause);
  }
}
