import { expect, test } from "vitest";
import { faultsOf, stateOf } from "./diagnosis.ts";
import { Throughput } from "./throughput.ts";

const inbox = (more, attempts) => ({
  ...{ name: "q", kind: "queue", collecting: true, paused: false, waiting: 0, delayed: 0, dead: 0, ...more },
  attempts: { done: 0, retry: 0, dead: 0, ...attempts },
});

test.each([
  [inbox({}), []],
  [inbox({ waiting: 9, served: true }), []],
  [inbox({ waiting: 9, served: true, behind: true }), ["behind"]],
  [inbox({ waiting: 9, served: false, lacks_worker: true, dead: 1 }), ["unserved", "dead"]],
  [inbox({ waiting: 9, served: true, lacks_worker: true }), ["unserved"]],
  [inbox({ waiting: 9, paused: true }), ["paused"]],
  [inbox({ delayed: 2 }, { retry: 5, done: 1 }), ["failing"]],
  [inbox({ delayed: 2 }, { retry: 5, done: 100 }), []],
  [inbox({ waiting: 9, delayed: undefined }), ["stalled"]],
  [inbox({ waiting: 9, delayed: undefined }, { done: 1 }), []],
  [inbox({ kind: "topic", served: false, lacks_worker: true }), ["abandoned"]],
  [inbox({ kind: "topic", served: false, lacks_worker: true, collecting: false }), []],
])("%j has the faults %j", (each, faults) => {
  expect(faultsOf(each)).toEqual(faults);
});

test("on a broker, recent rates tell a stalled queue from a failing one", () => {
  const onBroker = inbox({ waiting: 9, delayed: undefined }, { done: 500 });
  expect(faultsOf(onBroker, { done: 0, retry: 0, dead: 0 })).toEqual(["stalled"]);
  expect(faultsOf(onBroker, { done: 0, retry: 2, dead: 0 })).toEqual(["failing"]);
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
