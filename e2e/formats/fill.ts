import { setTimeout as sleep } from "node:timers/promises";
import {
  LASTING_MS,
  MISSED_SCHEDULE,
  PASSED_MS,
  SIGNUP,
  STATE_TRIGGERS,
  SUBSCRIBERS,
  TRACEPARENT,
  VALUES,
} from "./contents.ts";

// Each step takes a client of the released engine, and gives the ids and versions that the tests will need.
// Work stays in its inbox because nobody registers its function.

async function until(condition) {
  while (!(await condition())) await sleep(20);
}

const fail = (message) => () => Promise.reject(new Error(message));
const RETRY_LATER = `RETRY_AFTER ${PASSED_MS}: not yet`;

function untilDead({ call }, topic, count) {
  return until(async () => (await call("engine::queue::dlq_messages", { topic })).length === count);
}

/** Lets `handler` run the one job that `send` causes, and then takes the function away. */
async function runOnce({ iii }, id, handler, send) {
  let hasRun = false;
  const registered = iii.registerFunction(id, (...args) => {
    hasRun = true;
    return handler(...args);
  });
  const sent = await send();
  await until(() => hasRun);
  // Not every backend can show that the outcome is stored.
  await sleep(500);
  registered.unregister();
  return sent;
}

export async function fillState(client) {
  const { call, set, bind } = client;
  for (const [key, value] of Object.entries(VALUES)) await set("values", key, value);
  await set("lifetimes", "lasting", 1, { ttl_ms: LASTING_MS });
  await set("lifetimes", "passed", 2, { ttl_ms: PASSED_MS });

  bind("state", "on::dead", { scope: "doomed" });
  await runOnce(client, "on::dead", fail("NO_RETRY: bad event"), () => set("doomed", "key", 1));

  for (const [id, config] of STATE_TRIGGERS) bind("state", id, config);
  for (const n of [1, 2, 3]) for (const key of ["ada", "bob"]) await set("users", key, { n });
  await call("state::delete", { scope: "users", key: "bob" });
  return { lasting: await call("state::get_entry", { scope: "lifetimes", key: "lasting" }) };
}

export async function fillSchedules({ call, bind }) {
  const tick = new Date(Date.now() + 2000);
  const expression = `${tick.getUTCSeconds()} ${tick.getUTCMinutes()} ${tick.getUTCHours()} 1 1 * 2025`;
  bind("cron", "cron::missed", MISSED_SCHEDULE);
  bind("cron", "cron::waiting", { expression });
  await sleep(2000);
  await until(async () => (await call("engine::queue::topic_stats", { topic: "cron:cron::waiting" })).depth === 1);
  return { waitingSchedule: { expression } };
}

export async function fillTopics(client) {
  const { bind, publish } = client;
  bind("durable:subscriber", "alerts::dead", { topic: "alerts" });
  await runOnce(client, "alerts::dead", fail("NO_RETRY: bad message"), () => publish("alerts", { n: 1 }));

  for (const [id, config] of SUBSCRIBERS) bind("durable:subscriber", id, config);
  const stopped = bind("durable:subscriber", "news::stopped", { topic: "news" });
  await publish("news", { n: 1 });
  stopped.unregister();
  for (const n of [2, 3]) await publish("news", { n });
}

export async function fillQueues(client) {
  const { call, enqueue } = client;
  const values = {};
  for (const [key, value] of Object.entries(VALUES))
    values[key] = await enqueue("values", "job::value", { key, value });
  const traced = { queue: "values", function_id: "job::traced", data: {}, traceparent: TRACEPARENT };
  await call("engine::queue::enqueue", traced);
  for (const priority of [0, 200, 5]) await enqueue("ranked", "job::ranked", { priority }, { priority });

  await enqueue("timed", "job::timed", "due", { delay_ms: PASSED_MS });
  const distant = await enqueue("timed", "job::timed", "distant", { run_at: "2055-01-01T00:00:00Z" });
  await runOnce(client, "job::retried", fail(RETRY_LATER), () => enqueue("timed", "job::retried", {}));

  const order = (group, n) => enqueue("orders", "job::order", { group, n });
  await runOnce(client, "job::order", fail(RETRY_LATER), () => order("retried", 1));
  for (const n of [2, 3]) await order("retried", n);
  for (const n of [1, 2, 3]) for (const group of ["a", 7]) await order(group, n);

  const dead = [];
  for (const n of [1, 2]) {
    dead.push(
      await runOnce(client, "job::dead", fail(`NO_RETRY: bad ${n}`), () => enqueue("failed", "job::dead", { n })),
    );
  }
  await untilDead(client, "failed", 2);
  return { values, distant, dead };
}

/** What only the adapters with job control can hold. */
export async function fillControlledQueues(client) {
  const { call, enqueue } = client;
  const post = (n) => enqueue("ledger", "job::ledger", { group: "a", n });
  await runOnce(client, "job::ledger", fail("NO_RETRY: overdrawn"), () => post(1));
  for (const n of [2, 3]) await post(n);

  const keep = (keep_result) => enqueue("kept", "job::kept", {}, { keep_result });
  const kept = await runOnce(
    client,
    "job::kept",
    () => VALUES.object,
    () => keep(LASTING_MS),
  );
  const forgotten = await runOnce(
    client,
    "job::kept",
    () => 1,
    () => keep(PASSED_MS),
  );
  const toKeep = await keep(LASTING_MS);

  await call("iii::queue::pause", { queue: "paused" });
  const holder = await enqueue("paused", "job::paused", { n: 1 }, { dedup_key: "only" });

  await runOnce(
    client,
    "job::limited",
    () => {},
    () => enqueue("limited", "job::limited", 1),
  );
  for (const n of [2, 3]) await enqueue("limited", "job::limited", n);
  return { kept, forgotten, toKeep, holder };
}

/** Leaves a job running, for the engine to be killed under. */
export async function startEndlessJob({ iii, call, enqueue }, hasJobControl) {
  const started = new Promise((resolve) => iii.registerFunction("job::crashed", () => new Promise(() => resolve())));
  const crashed = await enqueue("crashed", "job::crashed", {});
  await started;
  if (hasJobControl) await call("iii::queue::report_progress", { queue: "crashed", message_id: crashed, progress: 50 });
  return { crashed };
}

/** With the queue's backend down, these stay in the relay. */
export async function fillRelay({ call }) {
  const signup = await call("state::transaction", SIGNUP);
  const third = { queue: "relayed", function_id: "job::relayed", data: { group: "a", n: 3 } };
  await call("state::transaction", { enqueue: [third] });
  return { signup };
}
