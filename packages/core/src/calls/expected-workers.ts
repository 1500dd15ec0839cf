import type { Peer } from "./peer.ts";

/** Twice our SDK's longest wait between attempts to connect. */
const WAIT_MS = 5000;
/** Built-in functions exist from the start or not at all. */
const BUILT_IN = /^(engine|state|iii)::/;

interface WaitingCall {
  /** Whether some worker, here or elsewhere, could take it now. */
  hasWorker(): boolean;
  start(): void;
  timer: NodeJS.Timeout;
}

/**
 * Holds calls to functions whose workers are probably on their way, as after a restart of this engine or another.
 * At all other times a call to a missing function fails at once. Reconnecting takes real time, so no `Clock` applies.
 */
export class ExpectedWorkers {
  readonly #startedAt = performance.now();
  /** Until when calls wait: by function, by caller, and for everyone. */
  readonly #functions = new Map<string, number>();
  readonly #callers = new WeakMap<Peer, number>();
  #everyone = 0;
  /** By function, in the order made. */
  readonly #waiting = new Map<string, Set<WaitingCall>>();

  get hasWaitingCalls(): boolean {
    return this.#waiting.size > 0;
  }

  /** The engine that had these functions is going, so their workers are looking for another. */
  expect(functionIds: Iterable<string>): void {
    const now = performance.now();
    for (const [id, until] of this.#functions) if (until < now) this.#functions.delete(id);
    for (const id of functionIds) this.#functions.set(id, now + WAIT_MS);
  }

  /** `caller` has reconnected, perhaps before the workers that it calls. On a new engine, that shows a restart. */
  callerReturned(caller: Peer): void {
    const now = performance.now();
    this.#callers.set(caller, now + WAIT_MS);
    if (now < this.#startedAt + WAIT_MS) this.#everyone = this.#startedAt + WAIT_MS;
  }

  /** How much longer a call to a function that has no worker should wait for one. */
  waitMs(functionId: string, caller: Peer): number {
    const until = Math.max(this.#functions.get(functionId) ?? 0, this.#callers.get(caller) ?? 0, this.#everyone);
    return BUILT_IN.test(functionId) ? 0 : Math.max(until - performance.now(), 0);
  }

  /** Tells whether the call waits. If so, `start` runs once it has a worker, or once that is no longer expected. */
  hold(functionId: string, caller: Peer, hasWorker: () => boolean, start: () => void): boolean {
    const waitMs = this.waitMs(functionId, caller);
    if (waitMs === 0) return false;
    const call: WaitingCall = { hasWorker, start, timer: setTimeout(() => this.#start(functionId, call), waitMs) };
    this.#waiting.set(functionId, (this.#waiting.get(functionId) ?? new Set()).add(call));
    return true;
  }

  /** Starts the calls that have a worker now. */
  review(): void {
    for (const [functionId, calls] of this.#waiting) {
      for (const call of calls) if (call.hasWorker()) this.#start(functionId, call);
    }
  }

  #start(functionId: string, call: WaitingCall): void {
    const calls = this.#waiting.get(functionId);
    calls?.delete(call);
    if (calls?.size === 0) this.#waiting.delete(functionId);
    clearTimeout(call.timer);
    call.start();
  }
}
