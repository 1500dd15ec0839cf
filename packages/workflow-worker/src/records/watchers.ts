import type { CallContext, Engine } from "@iii-ts/core";
import { ChurnMap, deferred, ignore, turnedAway } from "@iii-ts/core/protocol";
import type { Head } from "./head.ts";

const FIRST_POLL_MS = 25;
const SLOWEST_POLL_MS = 500;

type Listener = (head: Head | undefined) => void;

export interface Watch {
  /** The key of the run's head. */
  key: string;
  read(): Promise<Head | undefined>;
  isOver(head: Head): boolean;
  /** Whether other engines may change the run, which only polling shows. */
  isShared: boolean;
  timeoutMs: number;
  caller: CallContext["caller"];
}

/** The calls that wait for a run to change. */
export class Watchers {
  readonly #engine: Engine;
  readonly #listeners = new ChurnMap<string, Set<Listener>>();

  constructor(engine: Engine) {
    this.#engine = engine;
  }

  notify(key: string, head: Head): void {
    const listeners = this.#listeners.get(key);
    if (listeners) for (const listener of listeners) listener(head);
  }

  /** Gives the head once `isOver` holds, nothing if the run is gone, and `timeout` when the time is up. */
  async until({ key, read, isOver, isShared, timeoutMs, caller }: Watch): Promise<Head | undefined | "timeout"> {
    const { clock, lifecycle } = this.#engine;
    const { promise, resolve, reject } = deferred<Head | undefined | "timeout">();
    const listener: Listener = (head) => (!head || isOver(head)) && resolve(head);
    const listeners = this.#listeners.get(key) ?? new Set();
    this.#listeners.set(key, listeners.add(listener));
    const stops = [
      caller.onGone(() => resolve("timeout")),
      lifecycle.drained.add(() =>
        reject(turnedAway("SHUTTING_DOWN", "The engine is shutting down. Wait again after reconnecting.")),
      ),
    ];
    let poll: NodeJS.Timeout | undefined;
    const pollAfter = (ms: number): void => {
      poll = setTimeout(() => {
        pollAfter(Math.min(ms * 1.5, SLOWEST_POLL_MS));
        read().then(listener, ignore);
      }, ms).unref();
    };
    try {
      promise.catch(ignore);
      listener(await read());
      if (isShared) pollAfter(FIRST_POLL_MS);
      stops.push(clock.after(timeoutMs, () => resolve("timeout")));
      return await promise;
    } finally {
      clearTimeout(poll);
      for (const stop of stops) stop();
      if (listeners.delete(listener) && listeners.size === 0) this.#listeners.take(key);
    }
  }
}
