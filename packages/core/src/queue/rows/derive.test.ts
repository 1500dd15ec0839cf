import { setImmediate as nextTurn } from "node:timers/promises";
import { describeQueueAdapter, FULL_QUEUE } from "@iii-ts/adapter-testkit";
import { systemClock } from "@iii-ts/protocol";
import { inboxKey, memoryTables } from "@iii-ts/queue-rules";
import { expect, it, onTestFinished } from "vitest";
import { silentLogger } from "../../index.ts";
import { JobPump } from "../pump/job-pump.ts";
import { deriveJobStore } from "./derive.ts";

const QUEUE = { queue: "q" };
const LEASE_MS = 900;
const overWire = (value) => value && JSON.parse(JSON.stringify(value));

/** Rows as a database would serve them: late, as copies, in no order unless promised, and with a lock for each inbox. */
class Server {
  engines = new Set();
  locks = new Map();

  constructor(name, clock = systemClock) {
    const tell = (signal) => (inbox) => {
      for (const pump of this.engines) pump.signals[signal](inbox);
    };
    this.name = name;
    this.tables = memoryTables(clock, { ready: tell("ready"), revoked: tell("revoked") });
  }

  async transact(access, work) {
    const ended = [];
    let lastKey;
    const open = async (address) => {
      const key = inboxKey(address);
      if (key <= lastKey) throw new Error("The inboxes were opened out of order.");
      lastKey = key;
      const earlier = this.locks.get(key);
      this.locks.set(key, new Promise((unlock) => ended.push(unlock)));
      await earlier;
      return remote(this.tables.open(address), access);
    };
    try {
      return await work({ list: async (topic) => this.tables.list(topic), open });
    } finally {
      for (const unlock of ended) unlock();
    }
  }

  connect() {
    const pump = new JobPump({ clock: systemClock, log: silentLogger });
    this.engines.add(pump);
    const store = deriveJobStore({
      guarantees: { survives: "process-kill", shared: true },
      leaseMs: LEASE_MS,
      hasIndex: true,
      transact: (access, work) => this.transact(access, work),
      transfer: { storeId: this.name, isOpenElsewhere: async () => this.engines.size > 1 },
      destroy: async () => void this.engines.delete(pump),
    });
    onTestFinished(() => store.destroy());
    return { store, adapter: pump.adapt(store) };
  }
}

function remote(table, access) {
  let isWritten = false;
  const call =
    (name, present = (result) => result) =>
    async (...args) => {
      if (isWritten) throw new Error(`${name} came after the write.`);
      isWritten = name === "write" || name === "clear";
      if (isWritten && access === "read") throw new Error("A read wrote.");
      await nextTurn();
      return present(table[name](...args));
    };
  const rows = (found) => overWire(found).map(Object.freeze);
  const shuffled = (found) => rows(found).reverse();
  return {
    now: table.now,
    inbox: Object.freeze(overWire(table.inbox)),
    find: call("find", shuffled),
    ready: call("ready", shuffled),
    range: call("range", rows),
    texts: call("texts", rows),
    tails: call("tails"),
    admissions: call("admissions"),
    index: call("index"),
    write: call("write"),
    clear: call("clear"),
  };
}

const servers = new Map();
describeQueueAdapter("a shared row store", {
  capabilities: [...FULL_QUEUE, "transfer", "dump", "durable", "shared"],
  open({ namespace }) {
    if (!servers.has(namespace)) servers.set(namespace, new Server(namespace));
    return servers.get(namespace).connect().adapter;
  },
});

/** Two engines on a store whose clock the test sets, with these jobs. */
async function setUp(...ids) {
  const time = { now: 0 };
  const server = new Server("s", { now: () => time.now });
  const engines = ["one", "two"].map((consumerId) => {
    const { store } = server.connect();
    const idle = { consumerId, settle: [], renew: [], demand: { jobs: 9, bytes: 9 } };
    return { ...store, exchange: (request) => store.exchange(QUEUE, { ...idle, ...request }) };
  });
  await engines[0].enqueue(ids.map((id) => ({ to: QUEUE, id, body: "1", enqueuedAt: 0 })));
  return [time, ...engines];
}

it("gives a job to another engine once its lease has run out, and then ignores the first", async () => {
  const [time, one, two] = await setUp("a");
  const [{ lease }] = (await one.exchange()).claims;
  time.now = LEASE_MS;
  await one.exchange({ renew: [lease] });
  expect(await two.exchange()).toMatchObject({ claims: [], dueInMs: LEASE_MS });
  time.now += LEASE_MS;
  expect((await two.exchange()).claims).toMatchObject([{ job: { id: "a", attempts: 0, interruptions: 1 } }]);
  const late = await one.exchange({ settle: [{ lease, outcome: { type: "dead", error: "1" } }], renew: [lease] });
  expect(late.lost).toEqual([lease]);
  expect(await one.inspect.stats(QUEUE)).toMatchObject({ running: 1, dead: 0 });
});

it("takes a late outcome if nobody has taken the job back", async () => {
  const [time, one] = await setUp("a");
  const [{ lease }] = (await one.exchange()).claims;
  time.now = 2 * LEASE_MS;
  expect((await one.exchange({ settle: [{ lease, outcome: { type: "done" } }] })).claims).toEqual([]);
  expect(await one.inspect.stats(QUEUE)).toMatchObject({ waiting: 0, running: 0 });
});

it("forgets a silent consumer, and takes it back at its next exchange", async () => {
  const [time, one, two] = await setUp();
  await one.attach(QUEUE, "one", false);
  time.now = LEASE_MS + 5;
  expect(await two.inspect.stats(QUEUE)).toMatchObject({ consumers: 0, idleMs: 5 });
  await two.inspect.remove(QUEUE);
  await one.exchange();
  expect(await two.inspect.stats(QUEUE)).toMatchObject({ consumers: 1 });
});

it("counts a delivery that lies in the future from now", async () => {
  const [time, one] = await setUp("a", "b");
  const rateLimit = { max: 1, perMs: 100 };
  time.now = 86_400_000;
  await one.exchange({ rateLimit });
  time.now = 0;
  expect(await one.exchange({ rateLimit })).toMatchObject({ claims: [], dueInMs: 100 });
  time.now = 100;
  expect((await one.exchange({ rateLimit })).claims).toHaveLength(1);
});

it("refuses an incomplete job, and stores those of the calls beside it", async () => {
  const [, one] = await setUp();
  const calls = ["1", undefined, "1"].map((body, index) =>
    one.enqueue([{ to: QUEUE, id: `j${index}`, body, enqueuedAt: 0 }]),
  );
  expect(await Promise.allSettled(calls)).toMatchObject([
    { value: ["j0"] },
    { reason: { code: "NOT_APPLIED" } },
    { value: ["j2"] },
  ]);
});
