import type { RateLimit } from "./jobs.ts";
import type { Round } from "./round.ts";
import type { Admission } from "./rows.ts";
import { type Steps, wait } from "./steps.ts";

/** A sliding window over an inbox's deliveries. It is stored, so a restart does not allow a second burst. */
export class RateWindow {
  readonly #round: Round;
  readonly #limit: RateLimit;
  readonly #oldestAt: number;
  /** Those of this moment, and those that a clock set back has left in the future, which count from now. */
  readonly #latest: Admission[];

  private constructor(round: Round, limit: RateLimit, oldestAt: number, latest: Admission[]) {
    this.#round = round;
    this.#limit = limit;
    this.#oldestAt = oldestAt;
    this.#latest = latest;
  }

  /** Forgets a chunk of the deliveries that no longer count. */
  static *read(round: Round, limit: RateLimit): Steps<RateWindow> {
    const { now, table, client } = round;
    const read = (after: number, upTo: number, most: number): Steps<Admission[]> =>
      wait(table.admissions({ after, upTo, limit: most }));
    const expired = yield* read(-Infinity, now - limit.perMs, client.chunkJobs);
    for (const [at, jobs] of expired) {
      round.admissions.push([at, undefined]);
      round.inbox.admitted -= jobs;
    }
    const [oldest] = yield* read(expired.at(-1)?.[0] ?? -Infinity, now, 1);
    const latest = (yield* read(now - 1, Infinity, Number.MAX_SAFE_INTEGER)).filter(([at]) => at >= now);
    return new RateWindow(round, limit, oldest?.[0] ?? now, latest);
  }

  /** How many deliveries may start now. */
  get room(): number {
    return Math.max(this.#limit.max - this.#round.inbox.admitted, 0);
  }

  /** Records deliveries that start now. If the window is then full, it gives when it next has room. */
  admit(count: number): number | undefined {
    const { now, inbox, admissions } = this.#round;
    const future = this.#latest.filter(([at]) => at > now);
    for (const [at] of future) admissions.push([at, undefined]);
    if (count + future.length > 0) admissions.push([now, this.#latest.reduce((sum, [, jobs]) => sum + jobs, count)]);
    inbox.admitted += count;
    return this.room > 0 ? undefined : this.#oldestAt + this.#limit.perMs;
  }
}
