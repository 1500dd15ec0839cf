import {
  type Clock,
  type Commit,
  deriveStateAdapter,
  type Entry,
  type Logger,
  type NewJob,
  openMemoryQueue,
  type StateAdapter,
  type Transactional,
} from "@iii-ts/core";
import { EntryTable } from "./entry-table.ts";

/** A complete state adapter that lasts as long as the process. */
export function openMemoryState(host: { clock: Clock; log: Logger }): StateAdapter & { transactional: Transactional } {
  const { clock } = host;
  const table = new EntryTable();
  const outbox = openMemoryQueue(host);

  function applyWrites({ checks, writes }: Commit): boolean {
    if (!checks.every((check) => (table.get(check)?.version ?? null) === check.version)) return false;
    for (const write of writes) table.write(write, write.entry);
    return true;
  }

  return deriveStateAdapter({
    guarantees: outbox.guarantees,
    listGroups: async () => table.scopes(),
    destroy: () => outbox.destroy(),
    transactional: {
      outbox,
      async read(keys, maxBytes) {
        const entries: (Entry | undefined)[] = [];
        let bytes = 0;
        for (const key of keys) {
          const entry = table.get(key);
          entries.push(entry);
          bytes += entry?.value.length ?? 0;
          if (bytes >= maxBytes) break;
        }
        return { now: clock.now(), entries };
      },
      scan: async (scope, request) => ({ now: clock.now(), ...table.scan(scope, request) }),
      expiring: async (limit) => ({ now: clock.now(), entries: table.expiring(limit) }),
      async commit(batch) {
        const held = batch.map(applyWrites);
        // Nothing is awaited between the writes and their jobs, so nobody sees one without the other.
        await outbox.enqueue(batch.flatMap(({ jobs }, index): readonly NewJob[] => (held[index] ? jobs : [])));
        return held;
      },
    },
  });
}
