import type {
  Engine,
  FullQueueAdapter,
  JsonText,
  Key,
  NewJob,
  ScanRequest,
  StateAdapter,
  Subscription,
  Transactional,
  UpdateResult,
} from "@iii-ts/core";
import { applyWrite, type Backend, scanAll, scanPage, type Write } from "@iii-ts/core/worker";
import { type Applied, type KeptStore, type RecordPage, retractRecord } from "@iii-ts/store";
import type { StateWorkerConfig } from "../config.ts";
import type { Origin, Submission } from "../pipeline/submission.ts";
import { WritePipeline } from "../pipeline/write-pipeline.ts";
import type { InheritedParcels } from "../relay/inherited.ts";
import { Relay } from "../relay/relay.ts";
import type { Rule } from "../rules/rule.ts";
import type { Rules } from "../rules/rules.ts";
import { Expiry, soonestExpiryIn } from "./expiry.ts";
import { EPOCH_KEY, logRuleChange } from "./rule-log.ts";
import type { Store } from "./store.ts";
import { StoredRules, storedRuleKey, storingRule } from "./stored-rules.ts";

/** Serves an adapter with a transactional part. Events and jobs commit with the writes that cause them. */
export class TransactionalStore implements Store, KeptStore {
  readonly adapterName: string;
  readonly backend: Transactional;
  readonly outbox: FullQueueAdapter;
  readonly relay: Relay;
  readonly getTrail: Store["getTrail"] = this.get;
  readonly #expiry: Expiry;
  readonly #adapter: StateAdapter;
  readonly #rules: StoredRules;
  readonly #pipeline: WritePipeline;

  constructor(engine: Engine, { name, adapter }: Backend<"state">, backend: Transactional, config: StateWorkerConfig) {
    this.adapterName = name;
    this.backend = backend;
    this.outbox = backend.outbox;
    this.relay = new Relay(engine, backend.outbox, config.idempotency_window);
    this.#adapter = adapter;
    this.#rules = new StoredRules(backend, engine.clock);
    const commits = engine.meters.commitTimer("state", name);
    const isShared = adapter.guarantees?.shared ?? false;
    let readAt = 0;
    this.#pipeline = new WritePipeline(
      {
        async read(keys, maxBytes) {
          const snapshot = await backend.read(keys, maxBytes);
          readAt = snapshot.now;
          return snapshot;
        },
        scan: (scope, request) => backend.scan(scope, request),
        commit: (batch) =>
          commits
            .time(() => backend.commit(this.relay.bundle(batch)))
            .finally(() => this.#expiry.expectIn(soonestExpiryIn(batch) - readAt)),
      },
      isShared,
      config.triggers_enabled ? this.#rules : undefined,
      engine.clock,
    );
    this.#expiry = new Expiry(backend, this.#pipeline, engine, isShared);
  }

  get rules(): Rules {
    return this.#rules.current;
  }

  async serve(inherited?: InheritedParcels): Promise<void> {
    this.#expiry.expectIn(0);
    await this.relay.serve(inherited);
  }

  submit<T>(mutation: Submission<T>): Promise<Applied<T>> {
    return this.#pipeline.submit(mutation);
  }

  async get(key: Key, origin?: Origin): Promise<JsonText | undefined> {
    return (await this.submit({ keys: [key], origin, apply: (draft) => draft.get(key)?.value })).value;
  }

  write(write: Write, origin: Origin): Promise<Applied<UpdateResult>> {
    return this.submit({ keys: [write], origin, apply: (draft) => applyWrite(draft, write) });
  }

  list(scope: string, prefix: string): AsyncIterable<{ key: string; value: JsonText }> {
    return scanAll(this.backend, scope, prefix);
  }

  scan(scope: string, request: ScanRequest): Promise<RecordPage> {
    return scanPage(this.backend, scope, request);
  }

  async scopes(): Promise<string[]> {
    const { now, entries } = await this.backend.expiring(1);
    const stored = await this.#adapter.listGroups();
    if (!entries.some(({ expiresAt }) => expiresAt <= now)) return stored;
    // The sweep is behind, so a scope may hold nothing but expired keys.
    const inUse: string[] = [];
    for (const scope of stored) if (!(await scanAll(this.backend, scope, "").next()).done) inUse.push(scope);
    return inUse;
  }

  async announce(rule: Rule): Promise<void> {
    await this.submit(storingRule(rule.inbox, JSON.stringify(rule)));
  }

  retract(inbox: Subscription, retired?: Rule): Promise<void> {
    const key = storedRuleKey(retired?.inbox ?? inbox);
    const text = retired && JSON.stringify(retired);
    return retractRecord(this, inbox, key, [EPOCH_KEY], (draft) => {
      if (text) draft.put(key, text);
      logRuleChange(draft, key.key, text);
    });
  }

  async ruleOf(inbox: Subscription): Promise<Rule | undefined> {
    const text = await this.get(storedRuleKey(inbox));
    return text === undefined ? undefined : JSON.parse(text);
  }

  async putTrail(key: Key, text: JsonText | undefined, lifetimeMs: number, job?: NewJob): Promise<void> {
    await this.submit({
      keys: [key],
      apply(draft) {
        if (text === undefined) draft.delete(key);
        else draft.put(key, text, draft.now + lifetimeMs);
        if (job) draft.enqueue(job);
      },
    });
  }

  async close(): Promise<void> {
    await Promise.all([this.#expiry.stop(), this.#pipeline.idle(), this.relay.close()]);
  }
}
