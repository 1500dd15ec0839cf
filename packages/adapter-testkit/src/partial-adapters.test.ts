import { applyUpdateOps, compareKeys, openMemoryQueue } from "@iii-ts/core";
import { describe, expect, it } from "vitest";
import { runCase } from "./case.ts";
import { queueSuite } from "./queue/suite.ts";
import { outboxHarness } from "./state/outbox-harness.ts";
import { stateSuite } from "./state/suite.ts";

const FEATURES = ["group", "blockGroup", "runAt", "priority", "dedupKey", "rateLimit", "retry", "routing"];
const PARTS = ["deadLetters", "inspect", "control"];

/** The memory queue without some features and parts. It notes each use of one in `used`. */
function openQueueWithout(lacking, engine, used) {
  const queue = openMemoryQueue(engine);
  const note = (uses) => {
    for (const name of lacking) if (uses[name]) used.add(name);
  };
  return {
    ...queue,
    ...Object.fromEntries(lacking.map((name) => [name, undefined])),
    honours: new Set(FEATURES.filter((feature) => !lacking.includes(feature))),
    enqueue(jobs) {
      jobs.forEach(note);
      return queue.enqueue(jobs);
    },
    async subscribe(inbox, deliver, options) {
      note({ group: options?.serial, rateLimit: options?.rateLimit });
      const noteOutcome = (outcome) => {
        const { type, blockGroup, keep } = outcome;
        note({ retry: type === "retry", deadLetters: type === "dead", blockGroup, control: keep });
        return outcome;
      };
      const consumer = await queue.subscribe(inbox, (...args) => deliver(...args).then(noteOutcome), options);
      return {
        close: () => consumer.close(),
        want(demand) {
          note({ routing: demand.functions });
          consumer.want(demand);
        },
      };
    },
  };
}

function openPlainState() {
  const scopes = new Map();
  const get = (scope, key) => scopes.get(scope)?.get(key);
  const put = (scope, key, after) => {
    const before = get(scope, key);
    const values = scopes.get(scope) ?? new Map();
    if (after === undefined) values.delete(key);
    else values.set(key, after);
    scopes.set(scope, values);
    return { before, after };
  };
  return {
    get: async (scope, key) => get(scope, key),
    set: async (scope, key, value) => put(scope, key, value),
    delete: async (scope, key) => put(scope, key, undefined),
    async update(scope, key, ops, options) {
      const result = applyUpdateOps(get(scope, key), ops, options);
      return { ...result, ...put(scope, key, result.after) };
    },
    async *list(scope, prefix) {
      for (const key of [...(scopes.get(scope)?.keys() ?? [])].sort(compareKeys)) {
        if (key.startsWith(prefix)) yield { key, value: get(scope, key) };
      }
    },
    listGroups: async () => [...scopes.keys()].filter((scope) => scopes.get(scope).size > 0),
    async destroy() {},
  };
}

/** Rejects if a case fails. Gives how many ran, and the reasons that the rest were skipped for. */
async function runAll(suite, harness) {
  const cases = Object.values(suite).flat();
  const results = await Promise.all(cases.map((each) => runCase(each, harness)));
  const reasons = results.flatMap(({ skipped }) => skipped ?? []);
  return { ran: cases.length - reasons.length, reasons };
}

describe("a queue adapter", () => {
  const shortages = [...FEATURES, ...PARTS].map((name) => [name, [name]]);
  it.each([...shortages, ["anything optional", [...FEATURES, ...PARTS]]])(
    "without %s passes, is never sent what it lacks, and is told why cases were skipped",
    async (_title, lacking) => {
      const used = new Set();
      const { ran, reasons } = await runAll(queueSuite, {
        open: ({ engine }) => openQueueWithout(lacking, engine, used),
      });
      expect([...used]).toEqual([]);
      expect(ran).toBeGreaterThan(25);
      expect(reasons).toContainEqual(expect.stringContaining(lacking[0]));
    },
  );
});

describe("a state adapter with only the required methods", () => {
  it("passes", async () => {
    const { ran, reasons } = await runAll(stateSuite, { open: openPlainState });
    expect(ran).toBeGreaterThan(15);
    expect(reasons).toContain("the adapter has no transactional part");
  });

  it("skips the cases of the outbox", async () => {
    const { ran, reasons } = await runAll(queueSuite, outboxHarness({ open: openPlainState }));
    expect(ran).toBe(0);
    expect(new Set(reasons)).toEqual(new Set(["the adapter has no transactional part"]));
  });
});
