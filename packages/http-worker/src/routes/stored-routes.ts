import type { Engine, Key } from "@iii-ts/core";
import { ignore, parseJson, stringifyJson } from "@iii-ts/core/protocol";
import { digest, logFailure, repeat } from "@iii-ts/core/worker";
import { type DurableStore, STORE_SERVICE } from "@iii-ts/store";
import { type Route, storesRequests } from "./route.ts";
import type { KnownRoute, RouteTable } from "./route-table.ts";

const PREFIX = "route/";
const SYNC_MS = 5000;
const RENEWAL_MS = 60_000;
/** How long a route that stores nothing answers 503, and not 404, after its last worker has gone. */
const ABSENCE_MS = 5 * 60_000;
/** How long a function may be back without its route, before that counts as removed from the code. */
const LEFT_OUT_MS = 30_000;

interface RouteRecord {
  route: Route;
  renewedAt: number;
  /** Whether the worker that held the route also had its function. */
  cameWithFunction: boolean;
}

export function hasStore(engine: Engine): boolean {
  return engine.services.find(STORE_SERVICE)?.store() !== undefined;
}

/** Keeps a record of each route, which lasts through a restart and while its workers are away. Without a store, it keeps none. */
export class StoredRoutes {
  readonly #engine: Engine;
  readonly #store: DurableStore;
  readonly #table: RouteTable;
  readonly #retentionMs: number;
  /** The keys of the routes to remove, unless a worker holds them. */
  readonly #ended = new Set<string>();
  #records = new Map<string, RouteRecord>();
  #leftOutSince = new Map<string, number>();
  #syncing: Promise<void> = Promise.resolve();
  #next: Promise<void> | undefined;
  #stop: (() => void) | undefined;

  constructor(engine: Engine, store: DurableStore, table: RouteTable, retentionMs: number) {
    this.#engine = engine;
    this.#store = store;
    this.#table = table;
    this.#retentionMs = retentionMs;
    table.changesElsewhere.add(() => void this.sync());
  }

  /** Rejects if the store cannot be read, since a stored route must never be answered with 404. */
  async start(): Promise<void> {
    await this.#load();
    this.#table.expectWorkers();
    this.#stop = repeat(SYNC_MS, () => this.sync(), ignore, this.#engine.clock);
  }

  stop(): void {
    this.#stop?.();
  }

  /** Brings the table and the records up to date with each other. Never rejects: the next one mends a failure. */
  sync(): Promise<void> {
    this.#next ??= this.#syncing.then(() => {
      this.#next = undefined;
      this.#syncing = this.#syncNow().catch(
        logFailure(this.#engine.log, "Storing the HTTP routes failed, and will be tried again"),
      );
      return this.#syncing;
    });
    return this.#next;
  }

  /** Unlike `end`, it rejects if the record could not be removed. */
  async retire(key: string): Promise<void> {
    await this.#remove(key);
    await this.sync();
  }

  /** For a route that its worker has unregistered. */
  end({ key }: Route): Promise<void> {
    this.#ended.add(key);
    this.#show();
    return this.sync();
  }

  async #syncNow(): Promise<void> {
    if (this.#engine.lifecycle.phase === "stopped") return;
    // A worker may leave before the store has answered, and its routes are stored all the same.
    const own = [...this.#table.known.values()].filter(({ trigger }) => trigger).map((known) => this.#recordOf(known));
    await this.#table.look();
    if (!hasStore(this.#engine)) return this.#ended.clear();
    await this.#load();
    this.#endLeftOut();
    await Promise.all(own.filter((record) => this.#isDue(record)).map((record) => this.#put(record)));
    await Promise.all([...this.#ended].map((key) => this.#remove(key)));
    this.#show();
  }

  async #load(): Promise<void> {
    if (!hasStore(this.#engine)) return;
    const records = new Map<string, RouteRecord>();
    for await (const { value } of this.#store.list(PREFIX)) {
      const record = parseJson(value) as RouteRecord;
      records.set(record.route.key, record);
    }
    this.#records = records;
    this.#show();
  }

  #show(): void {
    const routes = [...this.#records.values()].map(({ route }) => route);
    this.#table.setStored(routes.filter(({ key }) => !this.#ended.has(key)));
  }

  #recordOf({ route, trigger }: KnownRoute): RouteRecord {
    const { functions, clock } = this.#engine;
    const cameWithFunction = functions.find(route.function_id)?.replicas.some((peer) => peer === trigger?.owner);
    return { route, renewedAt: clock.now(), cameWithFunction: cameWithFunction ?? false };
  }

  #isDue(record: RouteRecord): boolean {
    const { key, registeredAt } = record.route;
    const inForce = this.#table.known.get(key);
    if (inForce?.isHeld && inForce.route.registeredAt > registeredAt) return false;
    const stored = this.#records.get(key);
    if (!stored || Math.abs(record.renewedAt - stored.renewedAt) >= RENEWAL_MS) return true;
    return stringifyJson({ ...record, renewedAt: stored.renewedAt }) !== stringifyJson(stored);
  }

  /** Finds the routes that a deploy has dropped: their function has a worker again, and nobody holds them. */
  #endLeftOut(): void {
    const now = this.#engine.clock.now();
    const leftOut = [...this.#records.values()].filter(
      ({ route, cameWithFunction }) =>
        cameWithFunction && !this.#isHeld(route.key) && this.#table.hasWorker(route.function_id),
    );
    this.#leftOutSince = new Map(leftOut.map(({ route: { key } }) => [key, this.#leftOutSince.get(key) ?? now]));
    for (const [key, since] of this.#leftOutSince) if (now - since >= LEFT_OUT_MS) this.#ended.add(key);
  }

  async #put(record: RouteRecord): Promise<void> {
    const { route } = record;
    const key = this.#keyOf(route.key);
    const lifetimeMs = RENEWAL_MS + (storesRequests(route) ? this.#retentionMs : ABSENCE_MS);
    const text = stringifyJson(record);
    await this.#store.submit({ keys: [key], apply: (draft) => void draft.put(key, text, draft.now + lifetimeMs) });
    this.#records.set(route.key, record);
  }

  async #remove(routeKey: string): Promise<void> {
    const key = this.#keyOf(routeKey);
    if (!this.#isHeld(routeKey)) {
      await this.#store.submit({ keys: [key], apply: (draft) => draft.delete(key) });
      this.#records.delete(routeKey);
    }
    this.#ended.delete(routeKey);
  }

  #isHeld(routeKey: string): boolean {
    return this.#table.known.get(routeKey)?.isHeld ?? false;
  }

  #keyOf(routeKey: string): Key {
    return this.#store.keyOf(PREFIX + digest(routeKey));
  }
}
