// What faults do to their targets: each has a `strike`, and most a `heal` that ends it.
import { setTimeout as sleep } from "node:timers/promises";
import { until } from "../../test-support/redis-deployments.ts";
import { isMaster } from "./failover.mjs";

const SECONDS = () => [1000, 3000];
/** Pings and heartbeats are smaller. */
const LEAST_REQUEST_BYTES = 60;
/** Most requests to a broker are reads and claims. These texts pick out the writes, where a lost reply matters most. */
export const MARKS = { any: "", increment: '"count":', transaction: '"balance":', task: '"workMs":' };

const ending = (signal) => ({
  strike: (target) => target.kill(signal),
  heal: (target) => target.start(),
  starts: true,
});
export const KILL = ending("SIGKILL");
export const STOP = ending("SIGTERM");
export const DEPLOY = {
  ...STOP,
  marks: [0, 1, 2, 3],
  heal: (target, version) => Object.assign(target, { version }).start(),
};
export const FREEZE = { strike: (target) => target.pause(), heal: (target) => target.resume() };
export const FILL = { strike: (target, mark) => target.fill(mark), heal: (target) => target.free(), lasts: SECONDS };
export const SET_CLOCK = {
  strike: (target, ms) => target.setClock(ms),
  heal: (target) => target.setClock(0),
  lasts: SECONDS,
};
/** An engine would rightly believe a slip if it started meanwhile, or if it was frozen until the slip had lasted. */
export const SLIP = { ...SET_CLOCK, bars: (other) => other.role === "engine" && (other.starts || other.isSlow) };
/** An engine rightly refuses to start on a store that takes no writes. */
export const UNWRITABLE = { ...FILL, bars: (other) => other.role === "engine" && other.starts };
/** An engine has no other time to go by when it starts, so it believes the wrong one. */
export const START_ON_WRONG_CLOCK = {
  ...SET_CLOCK,
  starts: true,
  async strike(engine, ms) {
    await engine.kill();
    engine.setClock(ms);
    await engine.start();
  },
};
export const SHAPE = { strike: (wire, limits) => wire.shape(limits), heal: (wire) => wire.shape(), lasts: SECONDS };
// These faults of a link are never healed: its ends must notice, and connect again.
export const SILENCE = { strike: (link) => link.freeze() };
export const CUT_REPLY = {
  awaitsWork: true,
  strike: (link, mark) => cutReplyTo(link, (bytes) => bytes.length >= LEAST_REQUEST_BYTES && bytes.includes(mark)),
};
/** A transaction's writes come before its COMMIT, and only a lost reply to that leaves the outcome in doubt. */
export const CUT_COMMIT = {
  awaitsWork: true,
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

/** Does `act` to one of the master and replica pairs, and is over once they are a sound pair again. */
const onPair = (act) => ({
  async strike(servers, index) {
    await act(await servers.settle(index), servers);
    await servers.settle(index);
  },
});
export const failOverBy = ({ strike, heal }) =>
  onPair(async ({ master, replica }) => {
    await strike(master);
    await until(() => isMaster(replica));
    await heal(master);
  });
export const restartOf = (role) =>
  onPair(async (pair) => {
    await pair[role].kill();
    await sleep(500);
    await pair[role].start();
  });
export const SWITCH_OVER = onPair(async ({ replica }, servers) => {
  await servers.switchOver(replica);
  await until(() => isMaster(replica));
});
