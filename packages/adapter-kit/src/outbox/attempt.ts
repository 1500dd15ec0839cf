import { setTimeout as sleep } from "node:timers/promises";
import { type Commit, type Inbox, inboxKey, type Key, type Version } from "@iii-ts/core";
import { digest, type InboxRow, type KeyedTurns, keyId, type Tables } from "@iii-ts/core/adapter";
import { deferred } from "@iii-ts/core/protocol";
import { KeyTable } from "./key-table.ts";
import { at, type KeyStore, type KeyWrite, put, readAll, scanKeys } from "./keys.ts";

/** How long other engines wait for a transaction that has asked for a turn, in case its engine dies. */
const TURN_MS = 1000;

export interface Transaction {
  store: KeyStore;
  /** Within one engine, transactions on an inbox wait for each other. Only those of other engines can conflict. */
  locks: KeyedTurns;
  engineId: string;
  /** The inboxes for which it has asked for a turn. */
  turns: Set<string>;
  /** Throws once it has waited too long. */
  checkDeadline(): void;
}

/** One optimistic try at a transaction: it reads, gathers writes, and commits if nothing that it read has changed. */
export class Attempt implements Tables {
  readonly tables: Map<string, KeyTable> = new Map();
  readonly #transaction: Transaction;
  readonly #checks = new Map<string, Commit["checks"][number]>();
  readonly #writes = new Map<string, KeyWrite>();
  readonly #ended = deferred<void>();

  constructor(transaction: Transaction) {
    this.#transaction = transaction;
  }

  async list(topic?: string): Promise<Inbox[]> {
    const all: Inbox[] = [];
    for await (const { value } of scanKeys(this.#transaction.store, "inbox/"))
      all.push((JSON.parse(value) as InboxRow).address);
    return all.filter((inbox) => topic === undefined || ("topic" in inbox && inbox.topic === topic));
  }

  async open(address: Inbox): Promise<KeyTable> {
    const { store, locks, engineId, checkDeadline } = this.#transaction;
    const name = digest(inboxKey(address));
    await new Promise<void>((locked) => {
      void locks.take(name, () => {
        locked();
        return this.#ended.promise;
      });
    });
    for (;;) {
      checkDeadline();
      const { now, entries } = await store.read([at(`inbox/${name}`), at(`turn/${name}`)], Infinity);
      const [inbox, turn] = entries;
      const [owner, until = 0] = turn ? JSON.parse(turn.value) : [];
      if (owner === engineId || until <= now) {
        const table = new KeyTable(store, name, now, inbox);
        this.#checks.set(name, { ...at(`inbox/${name}`), version: inbox?.version ?? null });
        this.tables.set(name, table);
        return table;
      }
      await sleep(5);
    }
  }

  /** Takes on the writes of each commit whose checks hold, as the store would, and tells which those are. */
  async include(batch: readonly Commit[]): Promise<boolean[]> {
    const keys: Key[] = batch.flatMap(({ checks }) => checks.map(({ scope, key }) => ({ scope, key })));
    const entries = await readAll(this.#transaction.store, keys);
    const stored = new Map(keys.map((key, index) => [keyId(key), entries[index]?.version ?? null]));
    const versionOf = (id: string): Version | null | undefined =>
      this.#writes.has(id) ? (this.#writes.get(id)?.entry?.version ?? null) : stored.get(id);
    return batch.map(({ checks, writes }) => {
      if (checks.some((check) => versionOf(keyId(check)) !== check.version)) return false;
      for (const check of checks) if (!this.#writes.has(keyId(check))) this.#checks.set(keyId(check), check);
      for (const write of writes) this.#writes.set(keyId(write), write);
      return true;
    });
  }

  /** Whether all that it has read is unchanged. If not, the reads may have been torn by another engine's commit. */
  async isCurrent(): Promise<boolean> {
    const checks = [...this.#checks.values()];
    const entries = await readAll(this.#transaction.store, checks);
    return checks.every(({ version }, index) => version === (entries[index]?.version ?? null));
  }

  /** Tells whether its checks held. */
  async commit(): Promise<boolean> {
    const { store, turns } = this.#transaction;
    const writes = [...this.#writes.values(), ...[...turns].map((name) => put(`turn/${name}`))].concat(
      [...this.tables.values()].flatMap((table) => [...table.writes.values()]),
    );
    if (writes.length === 0) return this.isCurrent();
    return (await store.commit([{ checks: [...this.#checks.values()], writes, jobs: [] }]))[0] === true;
  }

  /** Without this, an engine that is always busy with an inbox would make another's attempts fail for ever. */
  async askForTurn(): Promise<void> {
    const { store, turns, engineId } = this.#transaction;
    const writes = [...this.tables].map(([name, { now }]) =>
      put(`turn/${name}`, JSON.stringify([engineId, now + TURN_MS])),
    );
    for (const name of this.tables.keys()) turns.add(name);
    await store.commit([{ checks: [], writes, jobs: [] }]);
  }

  end(): void {
    this.#ended.resolve();
  }
}
