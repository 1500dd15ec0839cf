import { appendFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished } from "vitest";
import { connect } from "../support/clients.ts";
import { folderForTest, nodeForTest, pathOf } from "../support/processes.ts";
import { ascending, atOnce, distinct, range } from "../support/steps.ts";

const SHUTDOWN_TIMEOUT_MS = 1500;
const LONG_JOB_MS = 2500;
const PAUSE_MS = 30;
/** A lane waits for its handlers beyond this, so that a slow machine builds no backlog. */
const MOST_UNSTARTED = 6;

/** One attempt each, so that a run which fails shows as a dead letter. */
export const TRAFFIC_SETTINGS = {
  shutdown_timeout_ms: SHUTDOWN_TIMEOUT_MS,
  queue_configs: { ordered: { type: "fifo", message_group_field: "lane", max_retries: 1 }, long: { max_retries: 1 } },
};

const sendVoid = ({ iii }, function_id, payload) => iii.trigger({ function_id, payload, action: { type: "void" } });

/** The ways to send a step. `burst` steps leave together, none awaiting the one before. */
const KINDS = {
  call: { send: ({ call }, step) => call("traffic::step", step) },
  void: { isUnacknowledged: true, send: (client, step) => sendVoid(client, "traffic::step", step) },
  // One worker alone has this function, so it is missing everywhere else while that worker moves.
  "lone-call": { send: ({ call }, step) => call("traffic::lone", step) },
  "lone-void": { isUnacknowledged: true, send: (client, step) => sendVoid(client, "traffic::lone", step) },
  write: { isOrdered: true, burst: 2, send: ({ set }, step) => set("traffic", step.lane, step) },
  fifo: { isOrdered: true, burst: 2, send: ({ enqueue }, step) => enqueue("ordered", "traffic::step", step) },
  long: {
    pauseMs: LONG_JOB_MS / 2,
    send: ({ enqueue }, step) => enqueue("long", "traffic::step", { ...step, ms: LONG_JOB_MS }),
  },
};

/**
 * Starts worker processes, a watch and lanes of numbered steps, all with the SDK's default settings on the engines of
 * `url`. No lane repeats a step, so whatever fails or runs twice is the deployment's doing.
 */
export async function startTraffic(url, workerCount) {
  const log = join(folderForTest(), "runs");
  writeFileSync(log, "");
  async function startWorker() {
    const worker = nodeForTest([pathOf("programs/traffic-worker.mjs")], { env: { III_URL: url, RUN_LOG: log } });
    await worker.prints("Ready");
    return worker;
  }
  const workers = await atOnce(workerCount, startWorker);
  const [lone, ...senders] = range(3).map(() => connect({ url }, { reconnectionConfig: {} }));
  lone.record("traffic::lone", ({ lane, n }) => appendFileSync(log, `${lane} ${n}\n`));
  const watch = await lone.iii.scope("traffic").watch();
  for (const { call } of senders) {
    const callBoth = () => Promise.all(["traffic::lone", "traffic::step"].map((id) => call(id, { lane: "-", n: 0 })));
    await expect.poll(callBoth).toEqual([undefined, 0]);
  }

  const lanes = senders.flatMap((client, index) =>
    Object.entries(KINDS).map(([kind, way]) => ({
      ...way,
      client,
      name: `${kind}-${index}`,
      count: 0,
      owed: [],
      runs: [],
    })),
  );
  const failures = [];
  let bytesRead = 0;
  let [isSending, hasCrashes] = [true, false];
  onTestFinished(() => {
    isSending = false;
  });

  async function sendStep(lane) {
    const n = lane.count++;
    try {
      await lane.send(lane.client, { lane: lane.name, n });
      if (!(lane.isUnacknowledged && hasCrashes)) lane.owed.push(n);
    } catch ({ code, reason, message }) {
      failures.push({ step: `${lane.name} ${n}`, code, reason, message });
    }
  }
  const sending = Promise.all(
    lanes.map(async (lane) => {
      for (; isSending; await sleep(lane.pauseMs ?? PAUSE_MS)) {
        const unstarted = lane.owed.length - runsOf(lane).length;
        if (unstarted <= MOST_UNSTARTED) await atOnce(lane.burst ?? 1, () => sendStep(lane));
      }
    }),
  );

  /** The lane's steps, in the order in which they started. */
  function runsOf(lane) {
    const unread = readFileSync(log).subarray(bytesRead);
    const lines = unread.subarray(0, unread.lastIndexOf("\n") + 1);
    bytesRead += lines.length;
    for (const [, name, n] of String(lines).matchAll(/(\S+) (\d+)\n/g)) {
      lanes.find((each) => each.name === name)?.runs.push(Number(n));
    }
    return lane.runs;
  }
  const lanesThat = (fits) => lanes.filter(fits).map(({ name }) => name);

  /** Waits until every step that is owed by now has started. */
  async function caughtUp() {
    const owed = lanes.map((lane) => [...lane.owed]);
    const unstarted = (lane, index) => {
      const started = new Set(runsOf(lane));
      return owed[index].filter((n) => !started.has(n)).map((n) => `${lane.name} ${n}`);
    };
    await expect.poll(() => lanes.flatMap(unstarted).slice(0, 20), { interval: 100 }).toEqual([]);
  }

  return {
    failures,
    caughtUp,

    /** Waits until every quick lane has sent further steps, and some of them have started. */
    async flows() {
      const targets = lanes.map(({ count, pauseMs }) => (pauseMs ? 0 : count + 2 * MOST_UNSTARTED));
      await expect.poll(() => lanesThat(({ count }, index) => count < targets[index])).toEqual([]);
    },

    /** The steps that have started more than once. */
    repeats: () =>
      lanes.flatMap((lane) =>
        runsOf(lane).flatMap((n, index, runs) => (runs.indexOf(n) < index ? `${lane.name} ${n}` : [])),
      ),

    /** Replaces each worker process: the new one is ready before the old one is stopped. */
    async deployWorkers() {
      const ended = [];
      for (const [index, old] of workers.entries()) {
        workers[index] = await startWorker();
        ended.push(old.end("SIGTERM"));
      }
      for (const end of await Promise.all(ended)) expect(end).toMatchObject({ code: 0, stderr: "" });
    },

    /** From here on a void call may be lost, since nothing acknowledges it. */
    async expectCrashes() {
      hasCrashes = true;
      await caughtUp();
    },

    /** Stops the lanes, and checks that all that is owed has run in order, and that the watch has kept up. */
    async finish() {
      isSending = false;
      await sending;
      await caughtUp();
      const [{ iii, stats }] = senders;
      for (const name of ["ordered", "long", "state:traffic::event"]) {
        await expect.poll(() => stats(name), { message: name, interval: 100 }).toMatchObject({ depth: 0 });
        expect(await senders[0].deadLetters(name), name).toEqual([]);
      }
      for (const lane of lanes.filter(({ isOrdered }) => isOrdered)) {
        const firstRuns = distinct(runsOf(lane));
        expect(firstRuns, lane.name).toEqual(ascending(firstRuns));
      }
      const stored = new Map();
      for await (const { key, value } of iii.scope("traffic")) stored.set(key, value);
      expect(stored.size).toBe(senders.length);
      await expect.poll(() => new Map(watch.values)).toEqual(stored);
    },
  };
}
