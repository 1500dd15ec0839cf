import { setImmediate as nextTurn } from "node:timers/promises";
import { addsData, deriveStateAdapter } from "@iii-ts/core";
import type { ShardPlace } from "@iii-ts/core/adapter";
import { LOG_BYTES } from "../database/disk-space.ts";
import { type Format, type Host, openDatabase } from "../database/open.ts";
import { createQueue } from "../jobs/adapter.ts";
import { JOBS_SCHEMA } from "../jobs/schema.ts";
import { ENTRIES_SCHEMA, Entries } from "./entries.ts";

export const STATE_FORMAT: Format = {
  kind: "state",
  applicationId: Buffer.from("iiiS").readInt32BE(),
  // Writes to keys are scattered, and each costs a whole page.
  pageBytes: 2048,
  schema: ENTRIES_SCHEMA + JOBS_SCHEMA,
  // Jobs are refused first, so that the handlers that work a backlog off can still store their results.
  reserveShare: 0.5,
  // The write pipeline has gathered its calls already.
  gatherTurns: 0,
  // Even a small file's pages are written again and again.
  leastLogBytes: LOG_BYTES,
};

const SCOPES_PER_TURN = 1000;

export function openStateAdapter(
  host: Host,
  filePath: string | undefined,
  shard?: ShardPlace,
): Promise<ReturnType<typeof deriveStateAdapter>> {
  return openDatabase(host, filePath, { ...STATE_FORMAT, shard }, async (database) => {
    const { clock } = host;
    const entries = new Entries(database);
    const { adapter: outbox, add } = await createQueue(database, host);

    return deriveStateAdapter({
      guarantees: database.guarantees,
      transactional: {
        outbox,
        read: (keys, maxBytes) => database.read(() => ({ now: clock.now(), entries: entries.read(keys, maxBytes) })),
        scan: (scope, request) => database.read(() => ({ now: clock.now(), ...entries.scan(scope, request) })),
        expiring: (limit) => database.read(() => ({ now: clock.now(), entries: entries.expiring(limit) })),
        commit: (batch) =>
          database.write(() => {
            database.onRollback(() => entries.forget());
            const held = entries.apply(batch);
            const calls = batch.filter(({ jobs }, index) => held[index] && jobs.length > 0).map(({ jobs }) => jobs);
            if (calls.length > 0) add(calls);
            return held;
          }, batch.some(addsData)),
      },
      async listGroups() {
        const scopes: string[] = [];
        for (;;) {
          const page = await database.read(() => entries.scopesAfter(scopes.at(-1), SCOPES_PER_TURN));
          scopes.push(...page);
          if (page.length < SCOPES_PER_TURN) return scopes;
          await nextTurn();
        }
      },
      snapshot: () => database.snapshots.take(),
      destroy: () => outbox.destroy(),
    });
  });
}
