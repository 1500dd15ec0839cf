import { createHash } from "node:crypto";
import { TriggerAction } from "@iii-ts/sdk";
import { batchProducer, CONCURRENCY, consumer, GROUPS, payloadOf, producer } from "./workload.mjs";

const BATCH = 1000;
const WITHOUT_TELEMETRY = { otel: { enabled: false }, enableMetricsReporting: false };

async function connect(url, sdk = "@iii-ts/sdk") {
  const { registerWorker } = await import(sdk);
  const iii = registerWorker(url, { invocationTimeoutMs: 120_000, ...(sdk === "iii-sdk" && WITHOUT_TELEMETRY) });
  const call = (function_id, payload) => iii.trigger({ function_id, payload });
  return { iii, call, registered: () => call("state::delete", { scope: "none", key: "none" }) };
}

const scattered = (n) => createHash("md5").update(String(n)).digest("hex");

/** The nth item of each kind of backlog, as a job, or as a write. */
const BACKLOGS = {
  keys: (n) => ({ type: "set", scope: "bench", key: `key-${n}`, value: payloadOf(n) }),
  waiting: (n) => ({ queue: "standard", function_id: "handle", data: payloadOf(n) }),
  delayed: (n) => ({ ...BACKLOGS.waiting(n), delay_ms: 86_400_000 + n }),
  absent: (n) => ({ ...BACKLOGS.waiting(n), function_id: "absent" }),
  fifo: (n) => ({ ...BACKLOGS.waiting(n), queue: "fifo" }),
  groups: (n) => ({ queue: "fifo", function_id: "handle", data: { ...payloadOf(n), group: scattered(n) } }),
  blocked: (n) => ({
    queue: "fifo",
    function_id: n === 0 ? "absent" : "handle",
    data: { ...payloadOf(n), group: "blocked" },
  }),
};

export async function sender({ url, sdk, work, isBatched, keys = 10_000, scopes, inFlight, newGroups = false }) {
  const { iii, call, registered } = await connect(url, sdk);
  await registered();
  const enqueue = (queue) => {
    const action = TriggerAction.Enqueue({ queue });
    return (payload) => iii.trigger({ function_id: "handle", payload, action });
  };
  const spread = (scope) => (scopes ? `${scope}-${Math.floor(Math.random() * scopes)}` : scope);
  const set = (scope) => (value) =>
    call("state::set", { scope: spread(scope), key: `key-${Math.floor(Math.random() * keys)}`, value });
  const fifo = enqueue("fifo");
  let churn;
  const sends = {
    call: (payload) => call("handle", payload),
    job: enqueue("standard"),
    fifo: newGroups ? (payload) => fifo({ ...payload, group: crypto.randomUUID() }) : fifo,
    set: set("bench"),
    trigger: set("watched"),
  };
  const enqueueAll = (payloads) =>
    call("engine::queue::enqueue_batch", {
      jobs: payloads.map((data) => ({ queue: "standard", function_id: "handle", data })),
    });
  return {
    ...(isBatched ? batchProducer(enqueueAll) : producer(sends[work], inFlight)),
    async fill(backlog, from, to) {
      for (let first = from; first < to; first += BATCH) {
        const items = Array.from({ length: BATCH }, (_, index) => BACKLOGS[backlog](first + index));
        await (backlog === "keys"
          ? call("state::transaction", { writes: items })
          : call("engine::queue::enqueue_batch", { jobs: items }));
      }
      return to;
    },
    /** From now on, this many watchers a second come and go. */
    churnWatchers(perSecond) {
      const config = { scope: "watched", delivery: "broadcast" };
      let watcher;
      clearInterval(churn);
      if (perSecond === 0) return 0;
      churn = setInterval(() => {
        watcher?.unregister();
        watcher = iii.registerTrigger({ type: "state", function_id: "absent", config });
      }, 1000 / perSecond);
      return perSecond;
    },
    async addTriggersOnOtherKeys(count) {
      for (let n = 0; n < count; n++)
        iii.registerTrigger({ type: "state", function_id: "absent", config: { scope: "bench", key: `other-${n}` } });
      await registered();
      return count;
    },
  };
}

/** Makes plain calls to a function of its own, beside the others' work. */
export async function bystander({ url }) {
  const { iii, call, registered } = await connect(url);
  iii.registerFunction("aside", async () => {});
  await registered();
  return producer((payload) => call("aside", payload));
}

/** Counts the payloads that do not come right after the one before them in their group. */
function orderChecker(handle) {
  const lastByGroup = new Map();
  let disordered = 0;
  return {
    disordered: () => disordered,
    handle(payload) {
      const { n, group } = payload;
      const expected = lastByGroup.has(group) ? lastByGroup.get(group) + GROUPS : n % GROUPS;
      if (n !== expected) disordered++;
      lastByGroup.set(group, n);
      return handle(payload);
    },
  };
}

export async function worker({ url, sdk, work, scopes, checksOrder }) {
  const { iii, registered } = await connect(url, sdk);
  const { handle: take, methods } = consumer();
  const { handle, disordered } = checksOrder ? orderChecker(take) : { handle: take };
  iii.registerFunction("handle", work === "trigger" ? (event) => handle(event.new_value) : handle);
  if (work === "trigger") {
    iii.registerTrigger({
      type: "state",
      function_id: "handle",
      config: { scope: scopes ? undefined : "watched", queue_config: { concurrency: CONCURRENCY } },
    });
  }
  await registered();
  return { ...methods, disordered };
}
