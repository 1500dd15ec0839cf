import { setTimeout as sleep } from "node:timers/promises";
import { HEARTBEAT_MS, LEASE_MS } from "./backends.mjs";

/** An engine and a worker drop each other after 28 s of silence. */
const PAST_PINGS = [29_000, 32_000];
const PAST_LEASE = [1.5 * LEASE_MS, 2.5 * LEASE_MS];
const PAST_HEARTBEATS = [3 * HEARTBEAT_MS, 4 * HEARTBEAT_MS];
const BRIEF = [50, 1000];
/** Pings and heartbeats are smaller. */
const LEAST_REQUEST_BYTES = 60;
/** Most requests to a broker are reads and claims. These texts pick out the writes, where a lost reply matters most. */
const MARKS = { any: "", increment: '"count":', transaction: '"balance":', task: '"workMs":' };
/** Another fault may be keeping all work from the target. */
const LONGEST_AIM_MS = 1000;

const ending = (signal) => ({ strike: (target) => target.kill(signal), heal: (target) => target.start() });
const KILL = ending("SIGKILL");
const STOP = ending("SIGTERM");
const FREEZE = { strike: (target) => target.pause(), heal: (target) => target.resume() };
// The faults of a link are never healed: its ends must notice, and connect again.
const SILENCE = { strike: (link) => link.freeze() };
const CUT_REPLY = {
  strike: (link, mark) => cutReplyTo(link, (bytes) => bytes.length >= LEAST_REQUEST_BYTES && bytes.includes(mark)),
};
/** A transaction's writes come before its COMMIT, and only a lost reply to that leaves the outcome in doubt. */
const CUT_COMMIT = {
  marks: [MARKS.increment, MARKS.transaction, MARKS.task],
  strike(link, mark) {
    let hasWritten = false;
    return cutReplyTo(link, (bytes) => {
      hasWritten ||= bytes.includes(mark);
      return hasWritten && bytes.includes("COMMIT\0");
    });
  },
};

/** Resolves once a request has matched. */
function cutReplyTo(link, matches) {
  return new Promise((resolve) => {
    link.cutReply((bytes) => {
      const isMatch = matches(bytes);
      if (isMatch) resolve();
      return isMatch;
    });
  });
}

/** The faults of a server that keeps state and leases. */
const storeFaults = (store) => [
  { name: "freeze-engine-past-lease", role: "engine", ...FREEZE, lasts: PAST_LEASE, weight: 6, needs: store },
  { name: `kill-${store}`, role: store, ...KILL, lasts: [0, 2 * LEASE_MS], weight: 8 },
  { name: `freeze-${store}`, role: store, ...FREEZE, lasts: [100, 2 * LEASE_MS], weight: 4 },
  { name: `cut-${store}-reply`, role: `${store}-link`, ...CUT_REPLY, marks: Object.values(MARKS), weight: 14 },
  { name: `silence-${store}-link`, role: `${store}-link`, ...SILENCE, weight: 4 },
];

/** `weight` is how often a fault comes up. One that `isSlow` takes ten seconds or more to get over. */
export const FAULTS = [
  { name: "kill-engine", role: "engine", ...KILL, weight: 8 },
  { name: "stop-engine", role: "engine", ...STOP, weight: 2 },
  { name: "freeze-engine", role: "engine", ...FREEZE, weight: 4 },
  {
    name: "freeze-engine-past-heartbeats",
    role: "engine",
    ...FREEZE,
    lasts: PAST_HEARTBEATS,
    weight: 2,
    needs: "rabbitmq",
    isSlow: true,
  },
  { name: "freeze-engine-past-pings", role: "engine", ...FREEZE, lasts: PAST_PINGS, weight: 1, isSlow: true },
  { name: "kill-worker", role: "worker", ...KILL, weight: 12 },
  { name: "stop-worker", role: "worker", ...STOP, weight: 4 },
  { name: "freeze-worker", role: "worker", ...FREEZE, weight: 10 },
  { name: "freeze-worker-past-pings", role: "worker", ...FREEZE, lasts: PAST_PINGS, weight: 1, isSlow: true },
  { name: "cut-client-reply", role: "client-link", ...CUT_REPLY, weight: 22 },
  { name: "cut-worker-reply", role: "worker-link", ...CUT_REPLY, weight: 20 },
  { name: "silence-worker-link", role: "worker-link", ...SILENCE, weight: 1, isSlow: true },
  ...storeFaults("redis"),
  ...storeFaults("postgres"),
  { name: "cut-postgres-commit", role: "postgres-link", ...CUT_COMMIT, weight: 8 },
  { name: "kill-rabbitmq", role: "rabbitmq", ...KILL, weight: 3 },
  { name: "cut-rabbitmq-reply", role: "rabbitmq-link", ...CUT_REPLY, marks: [MARKS.any, MARKS.task], weight: 14 },
  { name: "silence-rabbitmq-link", role: "rabbitmq-link", ...SILENCE, weight: 2, isSlow: true },
].map((fault) => ({ lasts: BRIEF, marks: [MARKS.any], needs: fault.role, ...fault }));

/** Strikes while work is on its way through the target, and resolves once the fault is over. */
export async function inflict({ fault, target, mark, round, afterMs, aimMs, lastsMs }, workload, { record, signal }) {
  const entry = { round, name: fault.name, target: target.name };
  await sleep(afterMs, undefined, { signal });
  workload.surge();
  await Promise.race([target.busy?.(), sleep(LONGEST_AIM_MS)]);
  await sleep(aimMs, undefined, { signal });
  record({ type: "fault", ...entry });
  await fault.strike(target, mark);
  await sleep(lastsMs, undefined, { signal });
  await fault.heal?.(target);
  record({ type: "healed", ...entry });
}
