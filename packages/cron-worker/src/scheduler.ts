import { type Engine, type Trigger, type TriggerEnd, type Worker, z } from "@iii-ts/core";
import { optional } from "@iii-ts/core/worker";
import { DEFAULT_POLICY, type JobPolicy, parseDurableTrigger } from "@iii-ts/jobs";
import { DurableStore, retractRecord } from "@iii-ts/store";
import { DECLARED, progressIn, progressKey } from "./progress.ts";
import { Schedule } from "./schedule.ts";
import { Succession } from "./succession.ts";
import { Ticker } from "./ticker.ts";

/** As in iii, the runs of one schedule do not overlap. */
const CRON_POLICY: JobPolicy = { ...DEFAULT_POLICY, type: "fifo" };

const cronKeys = z.object({ expression: z.string(), timezone: optional(z.string()) });

/** Holds a durable binding for each cron trigger, and ticks while the trigger's worker is connected. */
export class Scheduler implements Worker {
  readonly #engine: Engine;
  readonly #store: DurableStore;
  readonly #held = new Map<Trigger, { subscription: string; ticker: Ticker }>();
  #stopWatchingClock: (() => void) | undefined;

  constructor(engine: Engine, offlineRetentionMs: number) {
    this.#engine = engine;
    this.#store = new DurableStore(engine, {
      ...DECLARED,
      offlineRetentionMs,
      retract: (inbox) => retractRecord(this.#store, inbox, progressKey(inbox)),
      filterOf: async (inbox) => {
        const key = progressKey(inbox);
        const { value: progress } = await this.#store.submit({ keys: [key], apply: (draft) => progressIn(draft, key) });
        return progress && { expression: progress.expression, timezone: progress.timezone };
      },
    });
  }

  check(): void {
    this.#store.check();
  }

  serve(): void {
    this.#store.serve();
    this.#stopWatchingClock = this.#engine.clock.onJump?.(() => {
      for (const { ticker } of this.#held.values()) void ticker.run();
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
    const inbox = this.#store.inboxOf(functionId, [schedule.expression, timezone, conditionId]);
    const common = { store: this.#store, inbox, schedule };
    const succession = new Succession({
      ...common,
      clock: engine.clock,
      isHeldBeside: (subscription) => this.#holdersOf(subscription).some(([{ owner }]) => owner === trigger.owner),
      isTickingHere: () => this.#holdersOf(inbox.subscription).some(([, { ticker }]) => ticker.isTicking),
    });
    const ticker = new Ticker({ ...common, engine, succession, triggerId, isSerial: policy.type === "fifo" });
    this.#held.set(trigger, { subscription: inbox.subscription, ticker });
    await this.#store.bindings.hold(trigger, {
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
    this.#store.bindings.release(trigger, end);
  }

  drain(deadline: Promise<void>): Promise<void> {
    this.#stopWatchingClock?.();
    for (const { ticker } of this.#held.values()) ticker.stop();
    return this.#store.drain(deadline);
  }

  #holdersOf(subscription: string): [Trigger, { ticker: Ticker }][] {
    return [...this.#held].filter(([, held]) => held.subscription === subscription);
  }
}
