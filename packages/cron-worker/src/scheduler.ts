import { type Trigger, type TriggerEnd, z } from "@iii-ts/core";
import { type Engine, optional, type RecordStore, retractRecord } from "@iii-ts/core/worker";
import { Bindings, DEFAULT_POLICY, type JobPolicy, jobsOf, parseDurableTrigger, subscriptionFor } from "@iii-ts/jobs";
import { progressIn, progressKey } from "./progress.ts";
import { Schedule } from "./schedule.ts";
import { Succession } from "./succession.ts";
import { Ticker } from "./ticker.ts";

/** A schedule's jobs, and so its dead letters, go by this and its function's id. */
const TOPIC_PREFIX = "cron:";

/** As in iii, the runs of one schedule do not overlap. */
const CRON_POLICY: JobPolicy = { ...DEFAULT_POLICY, type: "fifo" };

const cronKeys = z.object({ expression: z.string(), timezone: optional(z.string()) });

/** Holds a durable binding for each cron trigger, and ticks while the trigger's worker is connected. */
export class Scheduler {
  readonly #engine: Engine;
  readonly #records: RecordStore;
  readonly #bindings: Bindings;
  readonly #held = new Map<Trigger, { subscription: string; ticker: Ticker }>();
  readonly #stopWatchingClock: (() => void) | undefined;

  constructor(engine: Engine, records: RecordStore, offlineRetentionMs: number) {
    const backend = { name: records.adapterName, adapter: records.outbox };
    const owns = (topic: string): boolean => topic.startsWith(TOPIC_PREFIX);
    this.#engine = engine;
    this.#records = records;
    this.#bindings = new Bindings({
      engine,
      backend,
      offlineRetentionMs,
      owns,
      retract: (inbox) => retractRecord(records, inbox, progressKey(inbox)),
    });
    this.#bindings.serve();
    this.#stopWatchingClock = engine.clock.onJump?.(() => {
      for (const { ticker } of this.#held.values()) void ticker.run();
    });
    jobsOf(engine).add({
      backend,
      bindings: this.#bindings,
      bindingKind: "cron",
      async filterOf(inbox) {
        const key = progressKey(inbox);
        const { value: progress } = await records.submit({ keys: [key], apply: (draft) => progressIn(draft, key) });
        return progress && { expression: progress.expression, timezone: progress.timezone };
      },
    });
  }

  async register(trigger: Trigger): Promise<void> {
    const engine = this.#engine;
    const { own, conditionId, policy } = parseDurableTrigger(engine, trigger, cronKeys, CRON_POLICY);
    const { id: triggerId, function_id: functionId, metadata } = trigger;
    const timezone = own.timezone || "UTC";
    const schedule = new Schedule(own.expression, timezone, engine.clock.now());
    if (schedule.differsFromIii) {
      const fields = { function_id: functionId, expression: schedule.expression };
      engine.log.warn(
        fields,
        "Weekday 1 is Monday here, as in crontab, but Sunday in iii; names such as MON mean the same in both",
      );
    }
    const inbox = subscriptionFor(TOPIC_PREFIX + functionId, functionId, [schedule.expression, timezone, conditionId]);
    const site = { records: this.#records, inbox, schedule };
    const succession = new Succession({
      ...site,
      clock: engine.clock,
      isHeldBeside: (subscription) => this.#holdersOf(subscription).some(([{ owner }]) => owner === trigger.owner),
      isTickingHere: () => this.#holdersOf(inbox.subscription).some(([, { ticker }]) => ticker.isTicking),
    });
    const ticker = new Ticker({ ...site, engine, succession, triggerId, isSerial: policy.type === "fifo" });
    this.#held.set(trigger, { subscription: inbox.subscription, ticker });
    await this.#bindings.hold(trigger, {
      inbox,
      policy,
      target: { functionId, conditionId, metadata },
      announce: () => succession.takeUp(),
    });
    await ticker.start();
  }

  unregister(trigger: Trigger, end: TriggerEnd): void {
    this.#held.get(trigger)?.ticker.stop();
    this.#held.delete(trigger);
    this.#bindings.release(trigger, end);
  }

  drain(deadline: Promise<void>): Promise<void> {
    this.#stopWatchingClock?.();
    for (const { ticker } of this.#held.values()) ticker.stop();
    return this.#bindings.drain(deadline);
  }

  #holdersOf(subscription: string): [Trigger, { ticker: Ticker }][] {
    return [...this.#held].filter(([, held]) => held.subscription === subscription);
  }
}
