import { expect, test } from "vitest";
import { faultsOf, stateOf } from "./diagnosis.ts";
import { Throughput } from "./throughput.ts";

const NOW = 3_600_000;
const inbox = (more, attempts) => ({
  ...{ name: "q", kind: "queue", collecting: true, paused: false, waiting: 0, delayed: 0, dead: 0, ...more },
  attempts: { done: 0, retry: 0, dead: 0, ...attempts },
});

test.each([
  [inbox({}), []],
  [inbox({ waiting: 9, served: true, oldest_at: NOW - 1000 }), []],
  [inbox({ waiting: 9, served: true, oldest_at: 1 }), ["behind"]],
  [inbox({ waiting: 9, served: false, oldest_at: 1, dead: 1 }), ["unserved", "dead"]],
  [inbox({ waiting: 9, served: true, missing_function: "other" }), ["unserved"]],
  [inbox({ waiting: 9, paused: true, oldest_at: 1 }), ["paused"]],
  [inbox({ delayed: 2 }, { retry: 5, done: 1 }), ["failing"]],
  [inbox({ delayed: 2 }, { retry: 5, done: 100 }), []],
  [inbox({ waiting: 9, delayed: undefined }), ["stalled"]],
  [inbox({ waiting: 9, delayed: undefined }, { done: 1 }), []],
  [inbox({ kind: "topic", served: false }), ["abandoned"]],
  [inbox({ kind: "topic", served: false, collecting: false }), []],
])("%j has the faults %j", (each, faults) => {
  expect(faultsOf(each, NOW)).toEqual(faults);
});

test("on a broker, recent rates tell a stalled queue from a failing one", () => {
  const onBroker = inbox({ waiting: 9, delayed: undefined }, { done: 500 });
  expect(faultsOf(onBroker, NOW, { done: 0, retry: 0, dead: 0 })).toEqual(["stalled"]);
  expect(faultsOf(onBroker, NOW, { done: 0, retry: 2, dead: 0 })).toEqual(["failing"]);
});

test("an empty queue counts as served while jobs pass through it", () => {
  const labelAt = (done) => stateOf({ inbox: inbox({}), faults: [] }, { done, retry: 0, dead: 0 }).label;
  expect([labelAt(20), labelAt(0)]).toEqual(["Served", "Idle"]);
});

test("rates come from the differences of totals, also across a restart", () => {
  const throughput = new Throughput();
  for (const [now, done] of [
    [0, 100],
    [2000, 120],
    [2001, 121],
    [4000, 4],
  ]) {
    throughput.record({ now, inboxes: [inbox({}, { done }), inbox({ name: "other" }, { retry: now / 1000 })] });
  }
  expect(throughput.samples(inbox({})).map(({ done }) => done)).toEqual([10, 2]);
  expect(throughput.recent()).toEqual({ done: 6, retry: 1, dead: 0 });
});
