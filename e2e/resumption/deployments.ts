import { afterAll, beforeAll } from "vitest";
import { hasPostgres, startPostgres } from "../../test-support/postgres.ts";
import { hasRedis, startRedis } from "../../test-support/redis.ts";
import { connect } from "../support/clients.ts";
import { engineForTest } from "../support/processes.ts";
import { atOnce, gate, uniqueName } from "../support/steps.ts";

export const STORES = {
  file: { isAvailable: true, settings: () => ({}) },
  redis: {
    isAvailable: hasRedis,
    start: startRedis,
    settings: ({ url }, name) => ({ redis_url: url, key_prefix: name }),
  },
  postgres: {
    isAvailable: hasPostgres,
    start: startPostgres,
    settings: ({ url }, name) => ({ postgres_url: url, schema: name }),
  },
};

const QUEUES = {
  ordered: { type: "fifo", message_group_field: "group", max_retries: 1 },
  single: { concurrency: 1, backoff_ms: 1 },
  brief: { timeout_ms: 2000, max_retries: 1 },
};

/** Starts a store's server for the current suite. Gives the function that starts the engines of a test. */
export function useStore(name) {
  const { start, settings } = STORES[name];
  let server;
  beforeAll(async () => {
    server = await start?.();
  });
  afterAll(() => server?.stop());
  return (count, { shutdown_timeout_ms = 100, shards, ...more } = {}) => {
    const adapter = { name, config: { ...settings(server, uniqueName()), ...more } };
    const workers = [
      { name: "iii-state", config: { adapter, shards } },
      { name: "iii-queue", config: { adapter, queue_configs: QUEUES } },
      { name: "iii-cron" },
    ];
    return atOnce(count, () => engineForTest({ config: { shutdown_timeout_ms, workers } }));
  };
}

/** A worker whose handlers each run until the test ends them. */
export function patientWorker(engines, options) {
  const client = connect({ url: engines.map(({ url }) => url).join(",") }, options);
  const runs = [];
  const handler = (payload, metadata, { signal }) => {
    const { open, opened } = gate();
    runs.push({ payload, ...metadata, signal, end: open });
    return opened;
  };
  client.iii.registerFunction("work", handler);
  return {
    ...client,
    runs,
    handler,
    jobOf: (queue, message_id) => client.call("iii::queue::get_job", { queue, message_id }),
    cancel: (queue, message_id) => client.call("iii::queue::cancel_job", { queue, message_id }),
    /** Resolves once the worker has noticed that `end` took its engine away. */
    async lose(end) {
      const { open, opened } = gate();
      const stopListening = client.iii.on("disconnected", open);
      await Promise.all([end(), opened]);
      stopListening();
    },
  };
}
