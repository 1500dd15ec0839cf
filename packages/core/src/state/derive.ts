import { randomUUID } from "node:crypto";
import { LIMITS, type UpdateResult } from "@iii-ts/protocol";
import { KeyedTurns } from "../timing/keyed-turns.ts";
import { Outstanding } from "../timing/outstanding.ts";
import { markFinished } from "../wrapping/members.ts";
import type { Key, StateAdapter, Transactional } from "./adapter.ts";
import { keyId } from "./key-id.ts";
import { scanAll } from "./scan.ts";
import { applyWrite, type KeyDraft, type Write } from "./write.ts";

export type TransactionalBackend = Pick<
  StateAdapter,
  "guarantees" | "listGroups" | "destroy" | "snapshot" | "messages"
> & {
  transactional: Transactional;
};

/** Runs `work` on one key, again if another engine wrote that key meanwhile. */
async function transact<T>(store: Transactional, { scope, key }: Key, work: (draft: KeyDraft) => T): Promise<T> {
  for (;;) {
    const { now, entries } = await store.read([{ scope, key }], LIMITS.messageBytes);
    const [stored] = entries;
    let entry = stored;
    const result = work({
      now,
      get: () => ((entry?.expiresAt ?? Infinity) > now ? entry : undefined),
      put: (_, value, expiresAt) => (entry = { value, version: randomUUID(), expiresAt }),
      delete: () => (entry = undefined),
    });
    if (entry === stored) return result;
    const checks = [{ scope, key, version: stored?.version ?? null }];
    const [isApplied] = await store.commit([{ checks, writes: [{ scope, key, entry }], jobs: [] }]);
    if (isApplied) return result;
  }
}

/** Completes a state adapter from its transactional part. */
export function deriveStateAdapter(backend: TransactionalBackend): StateAdapter & { transactional: Transactional } {
  const { transactional, guarantees, snapshot, messages } = backend;
  const turns = new KeyedTurns();
  const unfinished = new Outstanding();
  const onKey = <T>(key: Key, work: (draft: KeyDraft) => T): Promise<T> => {
    const result = turns.take(keyId(key), () => transact(transactional, key, work));
    unfinished.add(result);
    return result;
  };
  const apply = (write: Write): Promise<UpdateResult> => onKey(write, (draft) => applyWrite(draft, write));
  const change = async (write: Write): ReturnType<StateAdapter["set"]> => {
    const { before, after } = await apply(write);
    return { before, after };
  };
  const adapter: ReturnType<typeof deriveStateAdapter> = {
    guarantees,
    transactional,
    snapshot,
    messages,
    get: (scope, key) => onKey({ scope, key }, (draft) => draft.get({ scope, key })?.value),
    set: (scope, key, value) => change({ type: "set", scope, key, value }),
    delete: (scope, key) => change({ type: "delete", scope, key }),
    update: (scope, key, ops, options) => apply({ type: "update", scope, key, ops, options }),
    async *list(scope, prefix) {
      for await (const { key, value } of scanAll(transactional, scope, prefix)) yield { key, value };
    },
    listGroups: () => backend.listGroups(),
    async destroy() {
      await unfinished.settled();
      await backend.destroy();
    },
  };
  markFinished([...Object.values(adapter), transactional.read, transactional.scan, transactional.commit]);
  return adapter;
}
