import type { RateLimit } from "./jobs.ts";
import type { Round } from "./round.ts";
import type { Admission } from "./rows.ts";
import { type Steps, wait } from "./steps.ts";

/** A sliding window over an inbox's deliveries. It is stored, so a restart does not allow a second burst. */
interface RateWindow {
  /** How many deliveries may start now. */
  room: number;
  /** Records deliveries that start now. If the window is then full, it gives when it next has room. */
  admit(count: number): number | undefined;
}

/** Also forgets a chunk of the deliveries that no longer count. */
export function* readRateWindow(round: Round, { max, perMs }: RateLimit): Steps<RateWindow> {
  const { now, table, client, inbox, admissions } = round;
  const read = (after: number, upTo: number, limit: number): Steps<Admission[]> =>
    wait(table.admissions({ after, upTo, limit }));
  const expired = yield* read(-Infinity, now - perMs, client.chunkJobs);
  for (const [at, jobs] of expired) {
    admissions.push([at, undefined]);
    inbox.admitted -= jobs;
  }
  const [oldest] = yield* read(expired.at(-1)?.[0] ?? -Infinity, now, 1);
  // Deliveries that a clock set back has left in the future count from now.
  const latest = (yield* read(now - 1, Infinity, Number.MAX_SAFE_INTEGER)).filter(([at]) => at >= now);
  const future = latest.filter(([at]) => at > now);
  return {
    room: Math.max(max - inbox.admitted, 0),
    admit(count) {
      for (const [at] of future) admissions.push([at, undefined]);
      if (count + future.length > 0) admissions.push([now, latest.reduce((sum, [, jobs]) => sum + jobs, count)]);
      inbox.admitted += count;
      return inbox.admitted < max ? undefined : (oldest?.[0] ?? now) + perMs;
    },
  };
}
