import {
  type Engine,
  type Entry,
  type FullQueueAdapter,
  type JsonText,
  type Key,
  type NewJob,
  openMemoryQueue,
  type StateAdapter,
  type Subscription,
  type UpdateResult,
} from "@iii-ts/core";
import { type Backend, type CommitTimer, isUpdateStored, KeyedTurns, keyId, type Write } from "@iii-ts/core/worker";
import type { Applied } from "@iii-ts/store";
import type { Origin } from "../pipeline/submission.ts";
import type { Rule } from "../rules/rule.ts";
import { Rules } from "../rules/rules.ts";
import { EventBudget } from "./event-budget.ts";
import type { Store } from "./store.ts";

function entryOf(value: JsonText | undefined): Entry | undefined {
  return value === undefined ? undefined : { value, version: "" };
}

/** Serves an adapter that has only the required methods. Its triggers see this engine's writes, and wait in memory. */
export class PlainStore implements Store {
  readonly outbox: FullQueueAdapter;
  readonly rules: Rules;
  readonly #adapter: StateAdapter;
  readonly #commits: CommitTimer;
  readonly #budget: EventBudget;
  readonly #trails = new Map<string, JsonText>();
  readonly #turns = new KeyedTurns();

  constructor(engine: Engine, { name, adapter }: Backend<"state">) {
    this.#adapter = adapter;
    this.#commits = engine.meters.commitTimer("state", name);
    this.outbox = openMemoryQueue(engine);
    this.rules = new Rules(engine.clock);
    this.#budget = new EventBudget(this.outbox);
  }

  get(key: Key): Promise<JsonText | undefined> {
    return this.#turns.take(keyId(key), () => this.#adapter.get(key.scope, key.key));
  }

  write(write: Write, { headers }: Origin): Promise<Applied<UpdateResult>> {
    const { scope, key } = write;
    const { rules } = this;
    return this.#turns.take(keyId(write), async () => {
      if (rules.matching(scope, key).length > 0) await this.#budget.requireRoom();
      const value = await this.#commits.time(() => this.#apply(write));
      const isChanged =
        write.type === "update" ? isUpdateStored(value, write.options) : (value.before ?? value.after) !== undefined;
      const change = { scope, key, before: entryOf(value.before), after: entryOf(value.after), isExpiry: false };
      const jobs = isChanged ? rules.jobsFor(change, headers) : [];
      if (jobs.length > 0) await this.#budget.enqueue(jobs);
      return { value, jobs };
    });
  }

  list(scope: string, prefix: string): AsyncIterable<{ key: string; value: JsonText }> {
    return this.#adapter.list(scope, prefix);
  }

  scopes(): Promise<string[]> {
    return this.#adapter.listGroups();
  }

  async announce(rule: Rule): Promise<void> {
    this.rules.set(rule.inbox.subscription, { ...rule, hasVersions: false });
  }

  async retract(inbox: Subscription, retired?: Rule): Promise<void> {
    if ((await this.outbox.inspect.stats(inbox))?.collecting) return;
    this.rules.set((retired?.inbox ?? inbox).subscription, retired);
  }

  async ruleOf(inbox: Subscription): Promise<Rule | undefined> {
    return this.rules.get(inbox.subscription);
  }

  async getTrail({ key }: Key): Promise<JsonText | undefined> {
    return this.#trails.get(key);
  }

  async putTrail({ key }: Key, text: JsonText | undefined, _lifetimeMs: number, job?: NewJob): Promise<void> {
    if (job) await this.outbox.enqueue([job]);
    if (text === undefined) this.#trails.delete(key);
    else this.#trails.set(key, text);
  }

  close(): Promise<void> {
    return this.outbox.destroy();
  }

  async #apply(write: Write): Promise<UpdateResult> {
    const { scope, key } = write;
    if (write.type === "update") return this.#adapter.update(scope, key, write.ops, write.options);
    const change = write.type === "set" ? this.#adapter.set(scope, key, write.value) : this.#adapter.delete(scope, key);
    return { ...(await change), errors: [] };
  }
}
