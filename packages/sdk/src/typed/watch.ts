import { randomUUID } from "node:crypto";
import { codeOf, type Deferred, deferred } from "@iii-ts/protocol";
import type { CallMetadata } from "../handlers/context.ts";
import type { StateEvent } from "../state.ts";
import { type Base, pause } from "./base.ts";
import { checkStored, type Entry, type ScopeRef, scanEntries, type Watch, type WatchOptions } from "./scope-types.ts";

/**
 * Joins a broadcast trigger to a snapshot. The trigger is in place before the scan starts, so no change falls between
 * them, and an event counts only if it follows from the version in hand, so none applies twice.
 * A broadcast's backlog ends with its connection, so each new connection takes a new snapshot and reports what differs.
 */
export class Watcher<Value> {
  readonly #base: Base;
  readonly #scope: ScopeRef<Value, unknown>;
  readonly #options: WatchOptions<Value>;
  readonly #values = new Map<string, Value>();
  readonly #versions = new Map<string, string>();
  #cleanUps: (() => void)[] = [];
  /** Replaced for each connection. Resolves once that connection's snapshot is in place, or the connection has ended. */
  #caughtUp: Deferred<void> = deferred();
  #isStarted = false;

  constructor(base: Base, scope: ScopeRef<Value, unknown>, options: WatchOptions<Value>) {
    this.#base = base;
    this.#scope = scope;
    this.#options = options;
  }

  async start(): Promise<Watch<Value>> {
    const { client } = this.#base;
    const id = `watch::${randomUUID()}`;
    const { key, key_prefix } = this.#options;
    const config = { scope: this.#scope.name, key, key_prefix, delivery: "broadcast" };
    const added = client.registerFunction({ id, metadata: { internal: true } }, (event, metadata) =>
      this.#accept(event, metadata),
    );
    const trigger = client.registerTrigger({ type: "state", function_id: id, config });
    this.#cleanUps = [client.on("disconnected", () => this.#restart()), trigger.unregister, added.unregister];
    try {
      while (!(await this.#catchUp(this.#caughtUp)));
    } catch (error) {
      this.#stop();
      throw error;
    }
    return { values: this.#values, stop: () => this.#stop() };
  }

  #stop(): void {
    for (const cleanUp of this.#cleanUps) cleanUp();
    this.#endConnection();
  }

  #endConnection(): void {
    this.#caughtUp.resolve();
    this.#caughtUp = deferred();
  }

  async #restart(): Promise<void> {
    this.#endConnection();
    const connection = this.#caughtUp;
    const isWanted = (): boolean =>
      connection === this.#caughtUp && this.#base.client.getConnectionState() !== "disconnected";
    for (let failures = 1; this.#isStarted && isWanted(); failures++) {
      if (await this.#catchUp(connection).catch(() => false)) return;
      await pause(failures + 4, 1000);
    }
  }

  /** False if the connection ended meanwhile. */
  async #catchUp(connection: Deferred<void>): Promise<boolean> {
    const snapshot = new Map<string, Entry<Value | undefined>>();
    try {
      for await (const entry of this.#entries()) {
        if (connection !== this.#caughtUp) return false;
        snapshot.set(entry.key, { ...entry, value: await this.#read(entry.key, entry.value) });
      }
    } catch (error) {
      if (connection === this.#caughtUp && codeOf(error) !== "CONNECTION_LOST") throw error;
      return false;
    }
    if (connection !== this.#caughtUp) return false;
    for (const key of this.#versions.keys()) if (!snapshot.has(key)) this.#apply(key, undefined, null);
    for (const { key, value, version } of snapshot.values())
      if (this.#versions.get(key) !== version) this.#apply(key, value, version);
    if (!this.#isStarted) void this.#base.guard(() => this.#options.onSnapshot?.(new Map(this.#values)));
    this.#isStarted = true;
    connection.resolve();
    return true;
  }

  async *#entries(): AsyncGenerator<Entry<unknown>> {
    const { key, key_prefix } = this.#options;
    const scope = this.#scope.name;
    if (key === undefined) return yield* scanEntries(this.#base, scope, key_prefix);
    const entry = await this.#base.call("state::get_entry", { scope, key });
    if (entry.version !== null) yield { ...entry, key };
  }

  async #accept({ key, new_value }: StateEvent<unknown>, metadata: CallMetadata): Promise<void> {
    const connection = this.#caughtUp;
    const { version = null, previous_version = null } = metadata ?? {};
    const value = version === null ? undefined : await this.#read(key, new_value);
    await connection.promise;
    if (connection === this.#caughtUp && (this.#versions.get(key) ?? null) === previous_version)
      this.#apply(key, value, version);
  }

  /** A value that fails the schema goes to `onError`, and counts as missing until it is replaced. */
  async #read(key: string, stored: unknown): Promise<Value | undefined> {
    let value: Value | undefined;
    await this.#base.guard(async () => {
      value = await checkStored(this.#scope, key, stored);
    });
    return value;
  }

  #apply(key: string, value: Value | undefined, version: string | null): void {
    const previous = this.#values.get(key);
    if (version === null) this.#versions.delete(key);
    else this.#versions.set(key, version);
    if (value === undefined) this.#values.delete(key);
    else this.#values.set(key, value);
    const isVisible = value !== undefined || previous !== undefined;
    if (this.#isStarted && isVisible) void this.#base.guard(() => this.#options.onChange?.({ key, value, previous }));
  }
}
