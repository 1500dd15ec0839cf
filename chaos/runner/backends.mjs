import { hasPostgres, startPostgres } from "../../test-support/postgres.ts";
import { hasRabbitMq, startRabbitMq } from "../../test-support/rabbitmq.ts";
import { hasRedis, startRedis } from "../../test-support/redis.ts";
import { MOST_ATTEMPTS } from "../history/entries.ts";

/** Far below the defaults, so that a fault of a few seconds outlasts them. */
export const LEASE_MS = 2000;
export const HEARTBEAT_MS = 3000;
/** An engine that restarts during a broker's outage waits for it. */
const connect_timeout_ms = 300_000;
const STORE_TIMING = { lease_ms: LEASE_MS, call_timeout_ms: LEASE_MS, connect_timeout_ms };

export const RETRIES = { max_retries: MOST_ATTEMPTS, backoff_ms: 20 };

export const BROKERS = { redis: startRedis, postgres: startPostgres, rabbitmq: startRabbitMq };

const ADAPTER_SETTINGS = {
  file: () => ({}),
  redis: (port) => ({ redis_url: `redis://127.0.0.1:${port}`, ...STORE_TIMING }),
  postgres: (port) => ({ postgres_url: `postgres://app@127.0.0.1:${port}/app`, ...STORE_TIMING }),
  rabbitmq: (port) => ({
    amqp_url: `amqp://guest:guest@127.0.0.1:${port}?heartbeat=${HEARTBEAT_MS / 1000}`,
    connect_timeout_ms,
  }),
};

// A transaction's job is in no list of `repeatsInPlace`, because a hand-over that is cut short repeats it.
export const BACKENDS = {
  file: { state: "file", queue: "file", engines: 1, repeatsInPlace: ["event", "fifo", "feed"], isAvailable: true },
  redis: {
    state: "redis",
    queue: "redis",
    engines: 2,
    repeatsInPlace: ["event", "fifo", "feed"],
    isAvailable: hasRedis,
  },
  postgres: {
    state: "postgres",
    queue: "postgres",
    engines: 2,
    repeatsInPlace: ["event", "fifo", "feed"],
    isAvailable: hasPostgres,
  },
  rabbitmq: {
    state: "redis",
    queue: "rabbitmq",
    engines: 2,
    repeatsInPlace: ["event"],
    isAvailable: hasRedis && hasRabbitMq,
  },
};

/** The config of an engine that reaches each broker at `ports[name]`. */
export function configOf({ state, queue }, ports) {
  const adapter = (name) => ({ name, config: ADAPTER_SETTINGS[name](ports[name]) });
  const fifo = { ...RETRIES, type: "fifo", message_group_field: "group" };
  const queue_configs = { fifo, transfer: fifo, job: RETRIES };
  return {
    workers: [
      { name: "iii-state", config: { adapter: adapter(state) } },
      { name: "iii-queue", config: { adapter: adapter(queue), queue_configs } },
    ],
  };
}
