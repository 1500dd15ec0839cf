import { type Engine, SERIAL_GROUP } from "@iii-ts/core";
import { ignore, keepTrying, messageOf } from "@iii-ts/core/protocol";
import type { Draft } from "@iii-ts/store";
import { covers, reachedBy, reopenedAt, withSpan } from "./covered-time.ts";
import { CLOCK_SKEW_MS, type Progress, progressIn, progressKey, putProgress } from "./progress.ts";
import type { Succession, SuccessionOptions } from "./succession.ts";

/** Timers stand still while a machine sleeps, so a long wait looks at the clock again now and then. */
const LONGEST_WAIT_MS = 60 * 60_000;
/** How long an interval stands still, at most, so as not to repeat its ticks after the clock was set back. */
const LONGEST_PAUSE_MS = 60 * 60_000;

function rfc3339(time: number): string {
  return new Date(time).toISOString().replace(".000", "").replace("Z", "+00:00");
}

interface TickerOptions extends Pick<SuccessionOptions, "store" | "inbox" | "schedule"> {
  engine: Engine;
  succession: Succession;
  triggerId: string;
  isSerial: boolean;
}

/** Turns ticks into jobs. Any number may run for one schedule: a tick's job commits with the progress that claims it. */
export class Ticker {
  readonly #options: TickerOptions;
  #phase: "new" | "ticking" | "stopped" = "new";
  #cancelTimer: () => void = ignore;
  #wasBehind = false;

  constructor(options: TickerOptions) {
    this.#options = options;
  }

  get isTicking(): boolean {
    return this.#phase === "ticking";
  }

  /** Makes a job of the latest tick that has none, and then of each tick as it comes. */
  start(): Promise<void> {
    if (this.#phase === "new") this.#phase = "ticking";
    return this.run();
  }

  /** Checks for a tick now, and replaces the pending timer. */
  async run(): Promise<void> {
    const { engine, store, inbox, schedule, succession } = this.#options;
    const isWanted = (): boolean => this.isTicking && !engine.lifecycle.isShuttingDown;
    let now = engine.clock.now();
    await keepTrying(
      async () => {
        now = engine.clock.now();
        const { value: progress } = await store.submit({
          keys: [progressKey(inbox)],
          apply: (draft) => this.#claim(draft, now),
        });
        if (!progress) return;
        this.#noteClock(progress, now);
        await succession.review(progress);
      },
      isWanted,
      (error) => engine.log.warn({ topic: inbox.topic, error: messageOf(error) }, "A cron tick waits for the backend"),
    );
    const next = schedule.after(now);
    this.#cancelTimer();
    if (next === undefined || !isWanted()) return;
    // If the clock went back meanwhile, the wait is no longer than it would have been.
    const waitMs = Math.min(next - Math.max(now, engine.clock.now()), LONGEST_WAIT_MS);
    this.#cancelTimer = engine.clock.after(waitMs, () => void this.run());
  }

  stop(): void {
    this.#phase = "stopped";
    this.#cancelTimer();
  }

  /** Gives the progress as it was found. */
  #claim(draft: Draft, now: number): Progress | undefined {
    const { store, inbox, schedule, triggerId, isSerial } = this.#options;
    const key = progressKey(inbox);
    const progress = progressIn(draft, key);
    if (!progress) return undefined;
    let spans = schedule.isInterval ? reopenedAt(progress.spans, now, LONGEST_PAUSE_MS) : progress.spans;
    const tick = schedule.latestBy(now) ?? -Infinity;
    const reached = reachedBy(spans, tick);
    if (reached === undefined) {
      // A tick from before the schedule's start was not missed. With the clock set back that far, it starts anew.
      if (reachedBy(spans, now) === undefined) spans = withSpan(spans, [now, now]);
    } else if (!covers(spans, tick)) {
      spans = withSpan(spans, [schedule.after(reached) === tick ? reached : tick, tick]);
      const event = { trigger: "cron", job_id: triggerId, scheduled_time: rfc3339(tick), actual_time: rfc3339(now) };
      draft.enqueue(store.ownJob(inbox, event, { group: isSerial ? SERIAL_GROUP : undefined }));
    }
    if (String(spans) !== String(progress.spans)) putProgress(draft, key, { ...progress, spans }, now);
    return progress;
  }

  #noteClock({ spans }: Progress, now: number): void {
    const { engine, inbox } = this.#options;
    const reached = spans.at(-1)?.[1] ?? now;
    const isBehind = reached > now + CLOCK_SKEW_MS;
    if (isBehind && !this.#wasBehind) {
      engine.log.warn(
        { topic: inbox.topic, now: rfc3339(now), reached: rfc3339(reached) },
        "The clock is behind a schedule's last tick, so it jumped or differs from another engine's. The schedule goes on, and skips the ticks that have run",
      );
    }
    this.#wasBehind = isBehind;
  }
}
