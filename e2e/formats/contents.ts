// What the fixtures hold, for the script that writes them and the tests that open them. Do not change it for format 1.

/** About 31 years: the longest lifetime, and far past any day on which the tests run. */
export const LASTING_MS = 10 ** 12;
/** Outlasts the writing of a fixture, and has passed whenever one is opened. */
export const PASSED_MS = 3_600_000;

export const VALUES = {
  null: null,
  boolean: false,
  integer: -7,
  "exact integer": 2n ** 63n - 1n,
  fraction: 0.1,
  "empty text": "",
  "text \u{1F30D} é": 'quote " slash \\ line \n nul \0 \u{1F30D}',
  list: [1, [2, []], { three: 3 }],
  object: { nested: { id: 2n ** 60n }, "": {} },
  large: "0123456789".repeat(30_000),
};

const fifo = { type: "fifo", message_group_field: "group" };
const COMMON_QUEUES = {
  values: {},
  ranked: { concurrency: 1 },
  timed: {},
  crashed: {},
  failed: {},
  orders: fifo,
  relayed: fifo,
};
const CONTROLLED_QUEUES = {
  ledger: { ...fifo, on_dead: "block" },
  kept: {},
  paused: {},
  limited: { rate_limit: { max: 2, per_ms: LASTING_MS } },
};

/** `state` and `queue` are adapters. RabbitMQ lacks what the controlled queues need. */
export function configFor({ state, queue }) {
  const offline_retention = LASTING_MS;
  const queue_configs = { ...COMMON_QUEUES, ...(queue.name !== "rabbitmq" && CONTROLLED_QUEUES) };
  return {
    workers: [
      { name: "iii-state", config: { adapter: state, offline_retention, idempotency_window: LASTING_MS } },
      { name: "iii-queue", config: { adapter: queue, offline_retention, queue_configs } },
      { name: "iii-cron", config: { offline_retention } },
    ],
  };
}

/** Each is a function id and its trigger's config. One function has two. */
export const STATE_TRIGGERS = [
  ["on::anything", {}],
  ["on::scope", { scope: "users" }],
  ["on::key", { scope: "users", key: "ada" }],
  ["on::prefix", { scope: "users", key_prefix: "b" }],
  ["on::deleted", { scope: "users", event_types: ["state:deleted"] }],
  ["on::condition", { scope: "users", condition_function_id: "is::even" }],
  ["on::serial", { scope: "users", queue_config: { type: "fifo" } }],
  ["on::either", { scope: "users", key: "ada" }],
  ["on::either", { scope: "users", key: "bob" }],
];

export const SUBSCRIBERS = [
  ["news::plain", { topic: "news" }],
  ["news::serial", { topic: "news", queue_config: { type: "fifo" } }],
  ["news::condition", { topic: "news", condition_function_id: "is::even" }],
];

/** Its one tick comes months after the fixtures were written. */
export const MISSED_SCHEDULE = { expression: "0 0 0 1 6 * 2025", timezone: "Europe/Paris" };

export const SIGNUP = {
  idempotency_key: "signup",
  writes: [
    { type: "set", scope: "accounts", key: "grace", value: { plan: "free" } },
    { type: "update", scope: "accounts", key: "count", ops: [{ type: "increment", path: "", by: 1 }] },
  ],
  enqueue: [1, 2].map((n) => ({ queue: "relayed", function_id: "job::relayed", data: { group: "a", n } })),
  publish: [{ topic: "news", data: { n: 4 } }],
};

export const TRACEPARENT = "00-0af7651916cd43dd8448eb211c80319c-b7ad6b7169203331-01";
