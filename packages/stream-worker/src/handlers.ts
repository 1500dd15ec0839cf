import { type Engine, EngineError, type Key, type Trigger, type TriggerEnd } from "@iii-ts/core";
import { keepTrying, settlesWithin } from "@iii-ts/core/protocol";
import { Listeners, logFailure, type Peer, peerElsewhere, repeat } from "@iii-ts/core/worker";
import { deploymentOf, type Reported } from "@iii-ts/deployment";
import { declareRecords, type KeptStore, STORE_SERVICE, STREAM_HANDLERS, STREAM_STORE, scopeOf } from "@iii-ts/store";
import { WORKER_NAME } from "./config.ts";
import type { Operation } from "./requests.ts";

const OVERRIDE_ID = /^stream::(get|set|update|delete|list|list_groups)\(.*\)$/s;
const DECLARED = { worker: WORKER_NAME, records: "stream-handlers", prefersTarget: true };
const POLL_MS = 1000;
const ANSWER_MS = 10_000;

/** `role` is a trigger type, or `override`. A list of these is stored, so the shape is part of the data format. */
type Handler = [role: string, functionId: string];

const isSame = (a: Handler, b: Handler): boolean => a[0] === b[0] && a[1] === b[1];

/** Calls an application's function for a client that is waiting. */
export async function ask(engine: Engine, functionId: string, payload: object): Promise<unknown> {
  const answer = engine.call(functionId, payload);
  if (await settlesWithin(answer, ANSWER_MS)) return answer;
  throw new EngineError("TIMEOUT", `${functionId} did not answer within ${ANSWER_MS} ms.`);
}

export function howToForget(functionId: string): string {
  return `Start the worker of ${functionId}. If the function has been removed for good, call stream::forget with its function_id.`;
}

/**
 * The join handlers, leave handlers and overrides of all engines. They are stored, and outlast their workers:
 * otherwise a deploy or a restart would let everyone join, and would send writes to the wrong storage.
 */
export class Handlers {
  /** Fires when there may be a new one. */
  readonly changes = new Listeners();
  readonly #engine: Engine;
  readonly #triggers = new Set<Trigger>();
  readonly #reports: () => Promise<Reported<Handler[]>[]>;
  /** This engine's, each with its workers. */
  #overrides = new Map<string, Peer[]>();
  #stored: { text: string; handlers: Handler[] } = { text: "[]", handlers: [] };
  #stopPolling: (() => void) | undefined;

  constructor(engine: Engine) {
    declareRecords(engine, DECLARED);
    this.#engine = engine;
    this.#reports = deploymentOf(engine).share("stream-handlers", () => this.#own());
    engine.functions.changes.add(() => this.#reviewOverrides());
  }

  async serve(): Promise<void> {
    await this.refresh();
    const onFailure = logFailure(this.#engine.log, "Reading the streams' handlers failed, and will be tried again");
    if (this.#place.isShared) this.#stopPolling = repeat(POLL_MS, () => this.refresh(), onFailure);
  }

  stop(): void {
    this.#stopPolling?.();
  }

  /** As of the latest `refresh`, with what this engine has gained since. */
  of(type: "stream:join" | "stream:leave"): string[] {
    const all = [...this.#stored.handlers, ...this.#own()];
    return [...new Set(all.filter(([role]) => role === type).map(([, functionId]) => functionId))];
  }

  overrideOf(operation: Operation, stream: string): string | undefined {
    const id = `stream::${operation}(${stream})`;
    const isKnown = this.isOnline(id) || this.#stored.handlers.some(([, functionId]) => functionId === id);
    return isKnown ? id : undefined;
  }

  isOnline(functionId: string): boolean {
    return Boolean(this.#engine.functions.find(functionId) ?? peerElsewhere(this.#engine, functionId));
  }

  /** It is never refused for its config, because that would leave the streams unguarded. */
  register(trigger: Trigger): Promise<void> {
    const { trigger_type, function_id, config } = trigger;
    const keys = Object.keys(config ?? {}).filter((key) => Object(config)[key] !== null);
    if (keys.length > 0) {
      const message = "A trigger's config has keys with no effect, so its function is called for every stream";
      this.#engine.log.warn({ trigger_type, function_id, keys }, message);
    }
    this.#triggers.add(trigger);
    this.changes.emit();
    return this.#persist(() => this.refresh());
  }

  unregister(trigger: Trigger, end: TriggerEnd): void {
    this.#triggers.delete(trigger);
    if (end === "unregistered") this.#retire([trigger.trigger_type, trigger.function_id]);
  }

  /** Tells whether the function was known. */
  async forget(functionId: string): Promise<boolean> {
    const isIt = ([, id]: Handler): boolean => id === functionId;
    const reported = (await this.#reports()).flatMap(({ report }) => report ?? []);
    if ([...this.#own(), ...reported].some(isIt)) {
      throw new EngineError("STILL_REGISTERED", `A connected worker has registered ${functionId}. Stop it first.`);
    }
    return this.refresh(isIt);
  }

  /** Reads the stored list, and adds this engine's handlers to it. Tells whether it dropped any. */
  async refresh(isDropped: (handler: Handler) => boolean = () => false): Promise<boolean> {
    const own = this.#own();
    const { store, key } = this.#place;
    const { value } = await store.submit({
      keys: [key],
      apply(draft) {
        const stored = draft.get(key)?.value ?? "[]";
        const before: Handler[] = JSON.parse(stored);
        const handlers = before.filter((handler) => !isDropped(handler));
        for (const handler of own) if (!handlers.some((other) => isSame(other, handler))) handlers.push(handler);
        const text = JSON.stringify(handlers);
        if (text !== stored && handlers.length > 0) draft.put(key, text);
        else if (text !== stored) draft.delete(key);
        return { text, handlers, hasDropped: before.some(isDropped) };
      },
    });
    const isNews = value.text !== this.#stored.text;
    this.#stored = value;
    if (isNews) this.changes.emit();
    return value.hasDropped;
  }

  /** With the streams, unless a restart would lose the list there. Then it is with the other workers' records. */
  get #place(): { store: Pick<KeptStore, "submit">; key: Key; isShared: boolean } {
    const { services } = this.#engine;
    const shard = services.get(STREAM_STORE).shardOf(STREAM_HANDLERS.scope);
    const keeper = shard.endsWithEngine && services.get(STORE_SERVICE).store();
    if (!keeper) return { store: shard, key: STREAM_HANDLERS, isShared: shard.isShared };
    const key = { ...STREAM_HANDLERS, scope: scopeOf(DECLARED) };
    return { store: keeper, key, isShared: keeper.outbox.guarantees?.shared ?? false };
  }

  #own(): Handler[] {
    return [
      ...Array.from(this.#triggers, ({ trigger_type, function_id }): Handler => [trigger_type, function_id]),
      ...Array.from(this.#overrides.keys(), (id): Handler => ["override", id]),
    ];
  }

  #reviewOverrides(): void {
    const before = this.#overrides;
    const registered = this.#engine.functions.all().filter(({ id }) => OVERRIDE_ID.test(id));
    this.#overrides = new Map(registered.map(({ id, replicas }) => [id, [...replicas]]));
    if (registered.some(({ id }) => !before.has(id))) void this.#persist(() => this.refresh());
    for (const [id, workers] of before) {
      const isUnregistered = !this.#overrides.has(id) && workers.some(({ status }) => status === "live");
      if (isUnregistered) this.#retire(["override", id]);
    }
  }

  /** Drops a handler that its worker has unregistered, unless some other worker may still have it. */
  #retire(handler: Handler): void {
    const isIt = (other: Handler): boolean => isSame(other, handler);
    void this.#persist(async () => {
      const reports = await this.#reports();
      if (reports.every(({ report, isCurrent }) => isCurrent && !report?.some(isIt))) await this.refresh(isIt);
    });
  }

  #persist(work: () => Promise<unknown>): Promise<void> {
    const { lifecycle, log } = this.#engine;
    const onFailure = logFailure(log, "Storing the streams' handlers failed, and will be tried again");
    return keepTrying(work, () => lifecycle.phase !== "stopped", onFailure);
  }
}
