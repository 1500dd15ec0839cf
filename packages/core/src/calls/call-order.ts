import { settlesWithin } from "@iii-ts/protocol";
import type { NewJob } from "../queue/adapter.ts";
import { Outstanding } from "../timing/outstanding.ts";
import { Turnstile } from "../timing/turnstile.ts";
import { OrderedSends } from "./ordered-sends.ts";

/** What a call does, which decides what it waits for among the earlier calls of its connection. */
export type CallKind =
  /** Waits for nothing here: whoever serves a key keeps the calls on it in order. */
  | "key-read"
  /**
   * Waits for trigger registrations, whichever backend keeps them: another engine may publish because of it.
   * With jobs, it also waits for the sends to their FIFO groups and topics.
   */
  | "state-write"
  /** Waits for state writes. */
  | "scope-read"
  /** Enqueues or publishes. Waits for state writes, and starts after the sends before it. */
  | "job-send"
  /** Waits for sends and commands. */
  | "queue-read"
  /** Changes a queue. Waits for sends and commands, and later ones wait for it. */
  | "queue-command";

/** Counted from the registration, so that a broker's outage holds a worker's writes up once and briefly. */
const REGISTRATION_WAIT_MS = 5000;
const NO_JOBS: readonly NewJob[] = [];

/** Gives one connection's calls the effects of the order sent, awaited or not, while the rest overlap. */
export class CallOrder {
  readonly #writes = new Outstanding();
  readonly #queueCalls = new Outstanding();
  readonly #queueCommands = new Outstanding();
  readonly #queueLine = new Turnstile();
  readonly #registrations = new Outstanding();
  readonly #orderedSends = new OrderedSends();
  readonly #entrance = new Turnstile();

  /** Makes later writes wait for a trigger to take effect. */
  expect(registration: Promise<void>): void {
    this.#registrations.add(settlesWithin(registration, REGISTRATION_WAIT_MS));
  }

  run<T>(kind: CallKind, start: () => Promise<T>, jobs: readonly NewJob[] = NO_JOBS): Promise<T> {
    const ahead =
      kind === "state-write" ? both(this.#registrations.settled(), this.#orderedSends.aheadOf(jobs)) : undefined;
    const work = this.#entrance.pass(ahead, () => this.#runInTurn(kind, start));
    if (kind === "job-send") this.#orderedSends.add(jobs, work);
    return work;
  }

  #runInTurn<T>(kind: CallKind, start: () => Promise<T>): Promise<T> {
    switch (kind) {
      case "key-read":
        return start();
      case "state-write":
        return track(start(), this.#writes);
      case "scope-read":
        return this.#writes.settled()?.then(start) ?? start();
      case "job-send":
        return track(this.#joinQueueLine(this.#queueCommands, start), this.#queueCalls);
      case "queue-read":
        return this.#writesAnd(this.#queueCalls)?.then(start) ?? start();
      case "queue-command":
        return track(track(this.#joinQueueLine(this.#queueCalls, start), this.#queueCalls), this.#queueCommands);
    }
  }

  #joinQueueLine<T>(earlier: Outstanding, start: () => Promise<T>): Promise<T> {
    return this.#queueLine.pass(this.#writesAnd(earlier), start);
  }

  #writesAnd(earlier: Outstanding): Promise<unknown> | undefined {
    return both(this.#writes.settled(), earlier.settled());
  }
}

function both(first: Promise<unknown> | undefined, second: Promise<unknown> | undefined): Promise<unknown> | undefined {
  return first && second ? Promise.all([first, second]) : (first ?? second);
}

function track<T>(work: Promise<T>, outstanding: Outstanding): Promise<T> {
  outstanding.add(work);
  return work;
}
