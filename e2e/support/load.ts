import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished } from "vitest";
import { connect } from "./clients.ts";
import { folderForTest, nodeForTest, pathOf } from "./processes.ts";
import { ascending, distinct, INCREMENT, range } from "./steps.ts";

export const LOAD_QUEUES = {
  ordered: { type: "fifo", message_group_field: "lane", max_retries: 1 },
  unordered: { max_retries: 1 },
};

/** The ways to send step `n` of a lane. */
const KINDS = {
  event: { isOrdered: true, send: ({ set }, step) => set("load", step.lane, step) },
  fifo: { isOrdered: true, send: ({ enqueue }, step) => enqueue("ordered", "load::job", step) },
  job: { send: ({ enqueue }, step) => enqueue("unordered", "load::job", step) },
  message: { send: ({ publish }, step) => publish("load-topic", step) },
  transaction: {
    isOrdered: true,
    send: ({ transact }, step) =>
      transact({
        idempotency_key: `${step.lane} ${step.n}`,
        writes: [{ type: "update", scope: "counts", key: step.lane, ops: INCREMENT }],
        enqueue: [{ queue: "ordered", function_id: "load::job", data: step }],
      }),
  },
};
const LANES_PER_KIND = 2;
const PAUSE_MS = 40;
/** A lane waits when it is this far ahead of its runs. Otherwise a slow restart would leave a backlog without a bound. */
const MOST_AHEAD = 20;

/**
 * Starts a worker process on each engine, and lanes of numbered steps through all of them. A lane repeats a step until
 * it is acknowledged, so every step below its count is owed a run. `finish` stops the lanes and checks that.
 * A call that a draining engine refuses waits for the next connection, so with `failsOver` a client knows every engine.
 */
export async function startLoad(engines, { failsOver = false } = {}) {
  const log = join(folderForTest(), "runs");
  writeFileSync(log, "");
  async function startWorker({ url }) {
    const worker = nodeForTest([pathOf("programs/load-worker.mjs")], { env: { III_URL: url, RUN_LOG: log } });
    await worker.prints("Ready");
    return worker;
  }
  const workers = await Promise.all(engines.map(startWorker));
  const urlsFor = ({ url }) => (failsOver ? distinct([url, ...engines.map((engine) => engine.url)]) : url);
  const clients = engines.map((engine) => connect({ url: urlsFor(engine) }));
  const lanes = Object.entries(KINDS).flatMap(([kind, way]) =>
    range(LANES_PER_KIND).map((index) => ({ ...way, kind, name: `${kind}-${index}`, turn: index, count: 0, ran: 0 })),
  );

  let [isFinishing, isAbandoned] = [false, false];
  onTestFinished(() => {
    isAbandoned = true;
  });
  const resent = new Set();
  function isFarAhead(lane) {
    if (lane.count - lane.ran >= MOST_AHEAD) lane.ran = runs()[lanes.indexOf(lane)].length;
    return lane.count - lane.ran >= MOST_AHEAD;
  }
  async function produce(lane) {
    for (let isOwed = false; (isOwed || !isFinishing) && !isAbandoned; await sleep(PAUSE_MS)) {
      const client = clients[lane.turn++ % clients.length];
      if (client.iii.getConnectionState() !== "connected" || isFarAhead(lane)) continue;
      try {
        await lane.send(client, { lane: lane.name, n: lane.count });
        lane.count++;
        isOwed = false;
      } catch {
        isOwed = true;
        resent.add(`${lane.name} ${lane.count}`);
      }
    }
  }
  const producing = Promise.all(lanes.map(produce));

  /** For each lane, the steps in the order of their first runs. */
  function runs() {
    const lines = distinct(readFileSync(log, "utf8").split("\n")).map((line) => line.split(" "));
    return lanes.map(({ name }) => lines.filter(([lane]) => lane === name).map(([, n]) => Number(n)));
  }
  const lanesShortOf = (targets) => runs().flatMap((steps, i) => (steps.length < targets[i] ? lanes[i].name : []));
  const reach = (targets) => expect.poll(() => lanesShortOf(targets), { interval: 50 }).toEqual([]);

  return {
    /** Waits until every lane has run steps that were sent after this call. */
    flows: () => reach(lanes.map(({ count }) => count + 3)),

    /** Waits until this engine's client and worker are both back. */
    async servedBy(engine) {
      const { call } = clients[engines.indexOf(engine)];
      await expect.poll(() => call("engine::functions::list", {}).then(JSON.stringify)).toContain("load::job");
    },

    /** The steps that were sent once, and ran more than once. */
    repeats() {
      const lines = readFileSync(log, "utf8").split("\n");
      return lines.filter((line, index) => lines.indexOf(line) < index && !resent.has(line));
    },

    async restartWorker(index, signal) {
      const { code } = await workers[index].end(signal);
      if (signal === "SIGTERM") expect(code).toBe(0);
      workers[index] = await startWorker(engines[index]);
    },

    async finish() {
      isFinishing = true;
      await producing;
      await reach(lanes.map(({ count }) => count));
      const [{ get, stats }] = clients;
      for (const [index, steps] of runs().entries()) {
        const { name, kind, count, isOrdered } = lanes[index];
        expect(isOrdered ? steps : ascending(steps), name).toEqual(range(count));
        if (kind === "event") expect(await get("load", name)).toEqual({ lane: name, n: count - 1 });
        if (kind === "transaction") expect(await get("counts", name)).toBe(count);
      }
      for (const name of [...Object.keys(LOAD_QUEUES), "load-topic", "state:load::event"]) {
        await expect.poll(() => stats(name), { message: name }).toMatchObject({ depth: 0, dlq_depth: 0 });
      }
    },
  };
}
