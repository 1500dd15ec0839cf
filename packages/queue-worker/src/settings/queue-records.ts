import type { Engine, JsonText, Records } from "@iii-ts/core";
import { KeyedTurns } from "@iii-ts/core/worker";
import type { Holding } from "@iii-ts/maintenance";
import { STORE_SERVICE, scopeOf } from "@iii-ts/store";

export const RECORDS_IN_STATE = "queues";
const STATE_SCOPE = scopeOf({ records: RECORDS_IN_STATE });

/** For a queue adapter that has no records of its own. Without a state store either, nothing is kept. */
export function recordsInState(engine: Engine): Records {
  const store = () => engine.services.find(STORE_SERVICE)?.store();
  return {
    async list(prefix) {
      const records = new Map<string, JsonText>();
      for await (const { key, value } of store()?.list(STATE_SCOPE, prefix) ?? []) records.set(key, value);
      return records;
    },
    async put(name, value) {
      const key = { scope: STATE_SCOPE, key: name };
      await store()?.submit({
        keys: [key],
        apply: (draft) => (value === undefined ? draft.delete(key) : draft.put(key, value)),
      });
    },
  };
}

/** Starts the name of each kind of record. */
type RecordKind = "settings/" | "subscribers/" | "in-use/";

const PREFIX = "queue-worker/";

/** The name or pattern of the queues that a record is about, if it is about any. */
export function holdingOfRecord(key: string): Holding | undefined {
  const start = [`${PREFIX}settings/`, `${PREFIX}in-use/`].find((each) => key.startsWith(each));
  return start === undefined ? undefined : { queue: key.slice(start.length) };
}

/** This engine's copy of the worker's records: what it last read, with its own later changes. */
export class QueueRecords {
  readonly #store: Records;
  readonly #turns = new KeyedTurns();
  #copy = new Map<string, JsonText>();
  readonly #deleting = new Set<string>();
  /** The names that changed during the read that is under way. */
  #overtaken: Set<string> | undefined;

  constructor(store: Records) {
    this.#store = store;
  }

  /** A record counts as gone from the start of its deletion, and as there only once it is stored. */
  get(kind: RecordKind, name: string): JsonText | undefined {
    const key = PREFIX + kind + name;
    return this.#deleting.has(key) ? undefined : this.#copy.get(key);
  }

  all(kind: RecordKind): [name: string, value: JsonText][] {
    const start = PREFIX + kind;
    return [...this.#copy]
      .filter(([key]) => key.startsWith(start) && !this.#deleting.has(key))
      .map(([key, value]) => [key.slice(start.length), value]);
  }

  /** Writes nothing if the record has this value. Puts of one name take effect in order. */
  put(kind: RecordKind, name: string, value: JsonText | undefined): Promise<void> {
    const key = PREFIX + kind + name;
    if (value === undefined) this.#deleting.add(key);
    return this.#turns.take(key, async () => {
      if (this.#copy.get(key) === value && !this.#deleting.has(key)) return;
      await this.#store.put(key, value);
      this.#overtaken?.add(key);
      this.#deleting.delete(key);
      setOrDelete(this.#copy, key, value);
    });
  }

  /** Call it once at a time. */
  async refresh(): Promise<void> {
    this.#overtaken = new Set();
    const read = await this.#store.list(PREFIX);
    for (const key of this.#overtaken) setOrDelete(read, key, this.#copy.get(key));
    this.#overtaken = undefined;
    this.#copy = read;
  }
}

function setOrDelete(records: Map<string, JsonText>, key: string, value: JsonText | undefined): void {
  if (value === undefined) records.delete(key);
  else records.set(key, value);
}
