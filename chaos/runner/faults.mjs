import { setTimeout as sleep } from "node:timers/promises";
import { settlesWithin } from "../../packages/protocol/src/timing/promises.ts";
import { canMount } from "../../test-support/small-disk.ts";
import {
  CUT_COMMIT,
  CUT_REPLY,
  DEPLOY,
  FILL,
  FREEZE,
  failOverBy,
  KILL,
  MARKS,
  restartOf,
  SET_CLOCK,
  SHAPE,
  SILENCE,
  SLIP,
  START_ON_WRONG_CLOCK,
  STOP,
  SWITCH_OVER,
  UNWRITABLE,
} from "./actions.mjs";
import { fakeTime } from "./servers.mjs";

/** An engine and a worker drop each other after 28 s of silence. */
const PAST_PINGS = () => [29_000, 32_000];
/** An engine believes a new time after 30 s. */
const PAST_PROBATION = () => [31_000, 33_000];
const PAST_LEASE = ({ leaseMs }) => [1.5 * leaseMs, 2.5 * leaseMs];
const AROUND_LEASE = ({ leaseMs }) => [100, 2 * leaseMs];
const PAST_HEARTBEATS = ({ heartbeatMs }) => [3 * heartbeatMs, 4 * heartbeatMs];
const BRIEF = () => [50, 1000];
const DAY_MS = 86_400_000;
const MARKED_KINDS = ["increment", "transaction"];
const AIM_AGAIN_MS = 500;
/** Another fault may be keeping all work from the target. */
const LONGEST_AIM_MS = 1000;

const bothWays = (ms) => [ms, -ms];

/** The faults of a single server that keeps state and leases. */
const storeFaults = (store) => [
  { name: "freeze-engine-past-lease", role: "engine", ...FREEZE, lasts: PAST_LEASE, weight: 6, needs: store },
  { name: `kill-${store}`, role: store, ...KILL, lasts: AROUND_LEASE, weight: 8 },
  { name: `freeze-${store}`, role: store, ...FREEZE, lasts: AROUND_LEASE, weight: 4 },
  { name: `cut-${store}-reply`, role: `${store}-link`, ...CUT_REPLY, marks: Object.values(MARKS), weight: 14 },
  { name: `silence-${store}-link`, role: `${store}-link`, ...SILENCE, weight: 4 },
];

/** `marks` are the indexes of the pairs. */
const failovers = (role, marks) =>
  [
    { name: `kill-${role}-master`, ...failOverBy(KILL), weight: 8 },
    { name: `freeze-${role}-master`, ...failOverBy(FREEZE), weight: 5 },
    { name: `switch-${role}-master`, ...SWITCH_OVER, weight: 5 },
    { name: `restart-${role}-master`, ...restartOf("master"), weight: 3 },
    { name: `restart-${role}-replica`, ...restartOf("replica"), weight: 3 },
  ].map((fault) => ({ ...fault, role, marks }));

/** These end within seconds and depend on no timing, so the tests can afford them. */
const BASIC = [
  { name: "kill-engine", role: "engine", ...KILL, weight: 8 },
  { name: "stop-engine", role: "engine", ...STOP, weight: 2 },
  { name: "freeze-engine", role: "engine", ...FREEZE, weight: 4 },
  { name: "kill-worker", role: "worker", ...KILL, weight: 12 },
  { name: "stop-worker", role: "worker", ...STOP, weight: 2 },
  { name: "freeze-worker", role: "worker", ...FREEZE, weight: 10 },
  { name: "cut-client-reply", role: "client-link", ...CUT_REPLY, weight: 22 },
  { name: "cut-worker-reply", role: "worker-link", ...CUT_REPLY, weight: 20 },
  ...storeFaults("redis"),
  ...storeFaults("postgres"),
  { name: "cut-postgres-commit", role: "postgres-link", ...CUT_COMMIT, weight: 8 },
  { name: "kill-rabbitmq", role: "rabbitmq", ...KILL, weight: 3 },
  { name: "cut-rabbitmq-reply", role: "rabbitmq-link", ...CUT_REPLY, marks: [MARKS.any, MARKS.task], weight: 14 },
];

const FURTHER = [
  { name: "deploy-engine", role: "engine", ...DEPLOY, weight: 4 },
  { name: "deploy-worker", role: "worker", ...DEPLOY, weight: 8 },
  { name: "slip-engine-clock", role: "clock", ...SLIP, marks: bothWays(2 * DAY_MS), weight: 5, isGentle: true },
  { name: "step-engine-clock-at-start", role: "engine", ...START_ON_WRONG_CLOCK, marks: bothWays(5000), weight: 1 },
  { name: "slow-link", role: "wire", ...SHAPE, marks: [{ delayMs: 40 }, { delayMs: 250 }], weight: 12, isGentle: true },
  {
    name: "narrow-link",
    role: "wire",
    ...SHAPE,
    marks: [{ bytesPerSecond: 5000 }, { bytesPerSecond: 50_000 }],
    weight: 12,
    isGentle: true,
  },
  canMount && { name: "fill-disk", role: "disk", ...UNWRITABLE, marks: [0, 2 ** 20], weight: 5, needs: "file" },
  { name: "fill-redis", role: "redis", ...FILL, weight: 5 },
  { name: "make-postgres-read-only", role: "postgres", ...UNWRITABLE, weight: 3 },
  { name: "crash-postgres", role: "postgres", strike: (server) => server.crash(), weight: 4 },
  { name: "drop-postgres-connections", role: "postgres", strike: (server) => server.dropConnections(), weight: 3 },
  fakeTime && { name: "step-postgres-clock", role: "postgres", ...SET_CLOCK, marks: bothWays(20_000), weight: 3 },
  ...failovers("sentinel", [0]),
  ...failovers("cluster", [0, 1, 2]),
].filter(Boolean);

/** These take ten seconds or more to get over. */
const SLOW = [
  { name: "freeze-engine-past-pings", role: "engine", ...FREEZE, lasts: PAST_PINGS },
  { name: "freeze-engine-past-heartbeats", role: "engine", ...FREEZE, lasts: PAST_HEARTBEATS, needs: "rabbitmq" },
  { name: "step-engine-clock", role: "engine", ...SET_CLOCK, marks: bothWays(5000), lasts: PAST_PROBATION },
  { name: "freeze-worker-past-pings", role: "worker", ...FREEZE, lasts: PAST_PINGS },
  { name: "silence-worker-link", role: "worker-link", ...SILENCE },
  { name: "silence-rabbitmq-link", role: "rabbitmq-link", ...SILENCE, weight: 2 },
  { name: "fill-rabbitmq", role: "rabbitmq", ...UNWRITABLE },
].map((fault) => ({ weight: 1, isSlow: true, ...fault }));

/**
 * `weight` is how often a fault comes up, and one of its `marks` is passed to `strike` and `heal`. A fault that
 * `isGentle` interrupts no job. One that `bars` another shares no round with it.
 */
export const FAULTS = [...BASIC, ...FURTHER, ...SLOW].map((fault) => ({
  lasts: BRIEF,
  marks: [MARKS.any],
  needs: fault.role.replace(/-link$/, ""),
  ...fault,
}));

export const BASIC_FAULTS = BASIC.map(({ name }) => name);

/** The faults that a backend has the parts for, of those that are named in `only`. */
export function faultsOf({ state, queue }, only) {
  const parts = ["engine", "worker", "client", "wire", "clock", state, queue];
  return FAULTS.filter(({ name, needs }) => parts.includes(needs) && (only?.includes(name) ?? true));
}

/** Strikes while work is on its way through the target, and resolves once the fault is over. */
export async function inflict({ fault, target, mark, round, afterMs, aimMs, lastsMs }, workload, { record, signal }) {
  const entry = { round, name: fault.name, target: target.name, mark };
  await sleep(afterMs, undefined, { signal });
  workload.surge();
  await Promise.race([target.busy?.(), sleep(LONGEST_AIM_MS)]);
  await sleep(aimMs, undefined, { signal });
  record({ type: "fault", ...entry });
  const struck = fault.strike(target, mark);
  while (fault.awaitsWork && !signal.aborted && !(await settlesWithin(struck, AIM_AGAIN_MS)))
    workload.hurry(MARKED_KINDS);
  await struck;
  await sleep(lastsMs, undefined, { signal });
  await fault.heal?.(target, mark);
  record({ type: "healed", ...entry });
}
