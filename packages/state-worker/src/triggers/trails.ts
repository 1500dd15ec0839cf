import type { JsonText, Key, NewJob } from "@iii-ts/core";
import type { Store } from "../stores/store.ts";
import { TransactionalStore } from "../stores/transactional-store.ts";

/** Small records about the jobs of an outbox, which last as well as those jobs do. */
export interface Trails {
  get(key: Key): Promise<JsonText | undefined>;
  /** Without `text`, deletes the record. `job` joins the outbox in the same step. */
  put(key: Key, text: JsonText | undefined, job?: NewJob): Promise<void>;
}

function storedTrails(store: TransactionalStore, lifetimeMs: number): Trails {
  return {
    get: (key) => store.get(key),
    async put(key, text, job) {
      await store.submit({
        keys: [key],
        apply(draft) {
          if (text === undefined) draft.delete(key);
          else draft.put(key, text, draft.now + lifetimeMs);
          if (job) draft.enqueue(job);
        },
      });
    },
  };
}

function trailsInMemory({ outbox }: Store): Trails {
  const texts = new Map<string, JsonText>();
  return {
    get: async ({ key }) => texts.get(key),
    async put({ key }, text, job) {
      if (job) await outbox.enqueue([job]);
      if (text === undefined) texts.delete(key);
      else texts.set(key, text);
    },
  };
}

export function trailsIn(store: Store, lifetimeMs: number): Trails {
  return store instanceof TransactionalStore ? storedTrails(store, lifetimeMs) : trailsInMemory(store);
}
