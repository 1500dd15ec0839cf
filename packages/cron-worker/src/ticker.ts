import {
  type Draft,
  type Engine,
  ignore,
  type Key,
  keepTrying,
  messageOf,
  newJobId,
  RESERVED_SCOPE_PREFIX,
  type RecordStore,
  SERIAL_GROUP,
  type Subscription,
} from "@iii-ts/core";
import type { Schedule } from "./schedule.ts";

/** Timers stand still while a machine sleeps, so a long wait looks at the clock again now and then. */
const LONGEST_WAIT_MS = 60 * 60_000;

/** A schedule's record. It is stored as JSON, so its shape is part of the data format. */
interface Progress {
  expression: string;
  timezone: string;
  /** Ticks up to this time have become jobs. */
  until: number;
}

export function progressIn(draft: Draft, key: Key): Progress | undefined {
  const entry = draft.get(key);
  return entry && JSON.parse(entry.value);
}

export function progressKey({ subscription }: Subscription): Key {
  return { scope: `${RESERVED_SCOPE_PREFIX}schedules`, key: subscription };
}

function rfc3339(time: number): string {
  return new Date(time).toISOString().replace(".000", "").replace("Z", "+00:00");
}

export interface TickerOptions {
  engine: Engine;
  records: RecordStore;
  inbox: Subscription;
  schedule: Schedule;
  triggerId: string;
  isSerial: boolean;
}

/** Turns ticks into jobs. Any number may run for one schedule: a tick's job commits with the progress that claims it. */
export class Ticker {
  readonly #options: TickerOptions;
  #isStopped = false;
  #cancelTimer: () => void = ignore;

  constructor(options: TickerOptions) {
    this.#options = options;
  }

  /** Starts a new schedule from now, and leaves a known one where it was. */
  async announce(): Promise<void> {
    const { engine, records, inbox, schedule } = this.#options;
    const key = progressKey(inbox);
    const fresh: Progress = { expression: schedule.expression, timezone: schedule.timezone, until: engine.clock.now() };
    await records.submit({
      keys: [key],
      apply: (draft) => draft.put(key, JSON.stringify(progressIn(draft, key) ?? fresh)),
    });
  }

  /** Makes a job of the latest tick that has none, and then of each tick as it comes. */
  async run(): Promise<void> {
    const { engine, records, inbox, schedule } = this.#options;
    const isWanted = (): boolean => !this.#isStopped && !engine.lifecycle.isShuttingDown;
    let now = engine.clock.now();
    await keepTrying(
      () => {
        now = engine.clock.now();
        return records.submit({ keys: [progressKey(inbox)], apply: (draft) => this.#claim(draft, now) });
      },
      isWanted,
      (error) => engine.log.warn({ topic: inbox.topic, error: messageOf(error) }, "A cron tick waits for the backend"),
    );
    const next = schedule.after(now);
    if (next === undefined || !isWanted()) return;
    this.#cancelTimer = engine.clock.after(Math.min(next - engine.clock.now(), LONGEST_WAIT_MS), () => void this.run());
  }

  stop(): void {
    this.#isStopped = true;
    this.#cancelTimer();
  }

  #claim(draft: Draft, now: number): void {
    const { inbox, schedule, triggerId, isSerial } = this.#options;
    const key = progressKey(inbox);
    const progress = progressIn(draft, key);
    const tick = schedule.latestBy(now);
    if (!progress || tick === undefined || tick <= progress.until) return;
    draft.put(key, JSON.stringify({ ...progress, until: tick }));
    const body = JSON.stringify({
      trigger: "cron",
      job_id: triggerId,
      scheduled_time: rfc3339(tick),
      actual_time: rfc3339(now),
    });
    draft.enqueue({ to: inbox, id: newJobId(), body, enqueuedAt: now, group: isSerial ? SERIAL_GROUP : undefined });
  }
}
