import { MOST_ATTEMPTS, RATE_LIMIT } from "../history/entries.ts";

/** The short ones let a fault of a few seconds outlast them. The defaults are left out of the config. */
export const TIMINGS = {
  short: {
    leaseMs: 2000,
    heartbeatMs: 3000,
    store: { lease_ms: 2000, call_timeout_ms: 2000 },
    amqpQuery: "?heartbeat=3",
  },
  default: { leaseMs: 15_000, heartbeatMs: 8000, store: {}, amqpQuery: "" },
};

export const RETRIES = { max_retries: MOST_ATTEMPTS, backoff_ms: 20 };

/** An engine that restarts during a server's outage waits for it. */
const connect_timeout_ms = 300_000;

const adapter = (name, config) => ({ name, config: { ...config, connect_timeout_ms } });
const replicated = ({ settings }, { store }) => adapter("redis", { ...settings, ...store });

const ADAPTERS = {
  file: ({ folder }) => ({ name: "file", config: { file_path: folder } }),
  redis: ({ port }, { store }) => adapter("redis", { redis_url: `redis://127.0.0.1:${port}`, ...store }),
  sentinel: replicated,
  cluster: replicated,
  postgres: ({ port }, { store }) =>
    adapter("postgres", { postgres_url: `postgres://app@127.0.0.1:${port}/app`, ...store }),
  rabbitmq: ({ port }, { amqpQuery }) =>
    adapter("rabbitmq", { amqp_url: `amqp://guest:guest@127.0.0.1:${port}${amqpQuery}` }),
};

const fifoBy = (field) => ({ type: "fifo", message_group_field: field });

/** A task's `alias` makes the same groups as its `group`, under other names. So no version changes what is promised. */
function queuesOf(version, { queue, kinds }) {
  const isRegrouped = version % 2 === 1 && queue !== "rabbitmq";
  const field = isRegrouped ? "alias" : "group";
  const ofKinds = {
    fifo: fifoBy(field),
    job: { ...(isRegrouped && fifoBy("id")), concurrency: [10, 3, 30][version % 3], backoff_ms: 20 + 10 * version },
    redriven: {},
    limited: { per_key: { field, concurrency: 1 } },
    paced: { per_key: { field: "group", rate_limit: RATE_LIMIT }, history: "10s" },
  };
  const queues = {
    ...Object.fromEntries(Object.entries(ofKinds).filter(([kind]) => kinds.includes(kind))),
    transfer: fifoBy("group"),
    default: {},
    "held-*": {},
  };
  return Object.fromEntries(Object.entries(queues).map(([name, settings]) => [name, { ...RETRIES, ...settings }]));
}

/** The config of an engine that reaches each server at `addresses[name]`. Each `version` has other queue settings. */
export function configOf({ backend, timing, addresses, httpPort }, version) {
  const adapterOf = (name) => ADAPTERS[name](addresses[name], timing);
  const further = {
    tick: { name: "iii-cron" },
    request: { name: "iii-http", config: { port: httpPort } },
    workflow: { name: "iii-workflow" },
  };
  return {
    workers: [
      { name: "iii-state", config: { adapter: adapterOf(backend.state) } },
      { name: "iii-queue", config: { adapter: adapterOf(backend.queue), queue_configs: queuesOf(version, backend) } },
      ...backend.kinds.flatMap((kind) => further[kind] ?? []),
    ],
  };
}
