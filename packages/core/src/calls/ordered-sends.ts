import { ChurnMap } from "@iii-ts/protocol";
import type { NewJob } from "../queue/adapter.ts";

/** Names a FIFO group or a topic. Other jobs keep no strict order. */
function lineOf({ to, group }: NewJob): string | undefined {
  if (!("queue" in to)) return to.topic;
  return group === undefined ? undefined : `${to.queue}\0${group}`;
}

/** A connection's unfinished enqueues and publishes, as far as a transaction's jobs could overtake them. */
export class OrderedSends {
  /** A send starts after those before it, so the latest of a line stands for them all. */
  readonly #latest = new ChurnMap<string, Promise<unknown>>();

  add(jobs: readonly NewJob[], send: Promise<unknown>): void {
    for (const job of jobs) {
      const line = lineOf(job);
      if (line === undefined) continue;
      this.#latest.set(line, send);
      const forget = (): void => {
        if (this.#latest.get(line) === send) this.#latest.take(line);
      };
      send.then(forget, forget);
    }
  }

  /** Resolves once the sends in these jobs' lines have settled; `undefined` if there are none. */
  aheadOf(jobs: readonly NewJob[]): Promise<unknown> | undefined {
    if (jobs.length === 0) return undefined;
    const sends = jobs.flatMap((job) => this.#latest.get(lineOf(job) ?? "") ?? []);
    return sends.length > 0 ? Promise.allSettled(sends) : undefined;
  }
}
