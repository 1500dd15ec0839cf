import { expect } from "vitest";
import { ascending } from "../support/steps.ts";
import { MISSED_SCHEDULE, SIGNUP, STATE_TRIGGERS, SUBSCRIBERS, TRACEPARENT, VALUES } from "./contents.ts";

// Each check takes a client of an engine that has opened a fixture, and the ids and versions noted in that fixture.

const numbers = (payloads) => payloads.map(({ n }) => n);

/** Waits for `count` runs and then for an empty inbox, so that a doubled run would be among them. */
async function drained({ stats }, name, runs, count) {
  await expect.poll(() => runs.length, { message: name }).toBeGreaterThanOrEqual(count);
  await expect.poll(() => stats(name), { message: name }).toMatchObject({ depth: 0 });
  expect(runs, name).toHaveLength(count);
  return runs;
}

/** Registers a function, and gives the list of its payloads, each with what the handler was told about its job. */
function recordJobs({ record }, id) {
  const jobs = [];
  record(id, (data, metadata, { trace }) => void jobs.push({ data, ...metadata, ...trace }));
  return jobs;
}

export async function state({ call, get, set, transact }, { lasting, signup }) {
  for (const [key, value] of Object.entries(VALUES)) expect(await get("values", key), key).toEqual(value);
  expect(await call("state::list_keys", { scope: "values" })).toEqual({ keys: Object.keys(VALUES).sort() });
  expect(await call("state::get_entry", { scope: "lifetimes", key: "lasting" })).toEqual(lasting);
  expect(await get("lifetimes", "passed")).toBeUndefined();
  await set("lifetimes", "lasting", 2, { if_version: lasting.version });
  expect(await transact(SIGNUP)).toEqual({ ...signup, replayed: true });
  expect(await get("accounts", "count")).toBe(1);
  // No worker is back yet, so only the stored rules and subscriptions can collect this.
  await set("users", "ada", { n: 4 });
}

export async function stateTriggers(client) {
  const [ada, bob] = [
    ["ada 1", "ada 2", "ada 3", "ada 4"],
    ["bob 1", "bob 2", "bob 3", "bob gone"],
  ];
  const expected = {
    "on::scope": [...ada, ...bob],
    "on::key": ada,
    "on::prefix": bob,
    "on::deleted": ["bob gone"],
    "on::condition": ["ada 2", "ada 4", "bob 2"],
    "on::either": [...ada, ...bob],
  };
  const ids = [...Object.keys(expected), "on::serial", "on::anything"];
  const events = Object.fromEntries(ids.map((id) => [id, client.record(id)]));
  for (const [id, config] of STATE_TRIGGERS) client.bind("state", id, config);
  const eventsOf = (id, count) => drained(client, `state:${id}`, events[id], count);
  const describe = ({ key, new_value }) => `${key} ${new_value?.n ?? "gone"}`;

  for (const [id, changes] of Object.entries(expected)) {
    const byKey = (await eventsOf(id, changes.length)).toSorted((a, b) => a.key.localeCompare(b.key));
    expect(byKey.map(describe), id).toEqual(changes);
  }
  expect((await eventsOf("on::serial", 8)).map(describe)).toEqual(
    [0, 1, 2].flatMap((i) => [ada[i], bob[i]]).concat(bob[3], ada[3]),
  );
  // Beside the users: the transaction's two writes, the write with a version, and the key that expired.
  expect(await eventsOf("on::anything", 12)).toContainEqual(
    expect.objectContaining({ key: "passed", old_value: 2, reason: "expired" }),
  );
}

export async function schedules(client, { waitingSchedule }) {
  const missed = client.listen("cron", "cron::missed", MISSED_SCHEDULE);
  const waiting = client.listen("cron", "cron::waiting", waitingSchedule);
  expect(await drained(client, "cron:cron::missed", missed, 1)).toMatchObject([
    { scheduled_time: "2025-05-31T22:00:00+00:00" },
  ]);
  expect(await drained(client, "cron:cron::waiting", waiting, 1)).toMatchObject([
    { actual_time: expect.stringMatching(/^2025-01-01/) },
  ]);
}

export async function topics(client) {
  const [plain, serial, conditional] = SUBSCRIBERS.map(([id, config]) =>
    client.listen("durable:subscriber", id, config),
  );
  // The last message comes through the relay. The stopped subscription would collect it if it were held by then.
  await expect.poll(() => plain.length).toBe(4);
  const stopped = client.listen("durable:subscriber", "news::stopped", { topic: "news" });
  expect(numbers(await drained(client, "news", stopped, 1))).toEqual([1]);
  expect(numbers(await drained(client, "news", serial, 4))).toEqual([1, 2, 3, 4]);
  expect(ascending(numbers(await drained(client, "news", conditional, 2)))).toEqual([2, 4]);
  expect(ascending(numbers(plain))).toEqual([1, 2, 3, 4]);
}

export async function queues(client, { values, crashed, signup }) {
  const names = ["value", "traced", "ranked", "timed", "retried", "order", "crashed", "relayed"];
  const jobs = Object.fromEntries(names.map((name) => [name, recordJobs(client, `job::${name}`)]));
  const data = (runs) => runs.map((run) => run.data);

  for (const run of await drained(client, "values", jobs.value, Object.keys(VALUES).length)) {
    expect(run).toMatchObject({ job_id: values[run.data.key], data: { value: VALUES[run.data.key] }, attempt: 1 });
  }
  const [{ traceparent }] = await drained(client, "values", jobs.traced, 1);
  expect(traceparent).toContain(TRACEPARENT.split("-")[1]);
  expect(data(await drained(client, "ranked", jobs.ranked, 3))).toEqual([200, 5, 0].map((priority) => ({ priority })));
  expect(await drained(client, "timed", jobs.retried, 1)).toMatchObject([{ attempt: 2 }]);
  expect(data(await drained(client, "timed", jobs.timed, 1))).toEqual(["due"]);
  expect(await drained(client, "crashed", jobs.crashed, 1)).toMatchObject([{ job_id: crashed, attempt: 1 }]);

  const orders = await drained(client, "orders", jobs.order, 9);
  const inGroup = (name) => orders.filter((run) => run.data.group === name);
  for (const name of ["a", 7, "retried"]) expect(numbers(data(inGroup(name)))).toEqual([1, 2, 3]);
  expect(inGroup("retried").map(({ attempt }) => attempt)).toEqual([2, 1, 1]);

  const relayed = await drained(client, "relayed", jobs.relayed, 3);
  expect(numbers(data(relayed))).toEqual([1, 2, 3]);
  expect(relayed.slice(0, 2).map(({ job_id }) => ({ messageReceiptId: job_id }))).toEqual(signup.receipts);
}

export async function deadLetters(client, { dead }) {
  const letter = (n) => ({ id: dead[n - 1], payload: { n }, error: expect.stringContaining(`bad ${n}`) });
  expect(await client.deadLetters("failed")).toMatchObject([letter(2), letter(1)]);
  const runs = {
    failed: client.record("job::dead"),
    alerts: client.listen("durable:subscriber", "alerts::dead", { topic: "alerts" }),
    "state:on::dead": client.listen("state", "on::dead", { scope: "doomed" }),
  };
  for (const [queue, redriven] of Object.entries({ failed: 2, alerts: 1, "state:on::dead": 1 })) {
    expect(await client.call("iii::queue::redrive", { queue })).toEqual({ queue, redriven });
    await drained(client, queue, runs[queue], redriven);
  }
}

export async function controlledQueues(client, { distant, kept, forgotten, toKeep, holder }) {
  const { call, record, enqueue, stats } = client;
  const jobOf = (queue, message_id) => call("iii::queue::get_job", { queue, message_id });
  const [ledger, paused, limited] = ["ledger", "paused", "limited"].map((name) => record(`job::${name}`));
  record("job::kept", () => "fresh");

  expect(await jobOf("timed", distant)).toMatchObject({ status: "delayed", run_at: Date.UTC(2055, 0, 1) });
  expect(await jobOf("kept", kept)).toMatchObject({ status: "done", result: VALUES.object });
  await expect.poll(() => jobOf("kept", forgotten)).toBeUndefined();
  expect(await call("iii::queue::await_job", { queue: "kept", message_id: toKeep })).toMatchObject({ result: "fresh" });
  expect(await enqueue("paused", "job::paused", { n: 2 }, { dedup_key: "only" })).toBe(holder);
  await expect.poll(() => stats("limited")).toMatchObject({ depth: 1 });
  expect({ ledger, paused }).toEqual({ ledger: [], paused: [] });

  await call("iii::queue::redrive", { queue: "ledger" });
  await call("iii::queue::resume", { queue: "paused" });
  expect(numbers(await drained(client, "ledger", ledger, 3))).toEqual([1, 2, 3]);
  expect(numbers(await drained(client, "paused", paused, 1))).toEqual([1]);
  // Its window had room for one more.
  expect(limited).toEqual([2]);
}
