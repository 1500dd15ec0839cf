import { applyUpdateOps, compareKeys, openMemoryQueue } from "@iii-ts/core";
import { describe, expect, it } from "vitest";
import { capabilitiesOfQueue, capabilitiesOfState } from "./capabilities.ts";
import { runCase, unmetNeeds } from "./case.ts";
import { queueSuite } from "./queue/suite.ts";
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

/** Rejects if a case that applies fails. Gives how many ran, and the needs that kept the others from it. */
async function runAll(suite, harness, capabilitiesOf) {
  let capabilities;
  await runCase({ needs: [], run: async (adapter) => (capabilities = capabilitiesOf(adapter)) }, harness);
  const cases = Object.values(suite).flat();
  const applying = cases.filter((each) => unmetNeeds(each, harness, capabilities).length === 0);
  await Promise.all(applying.map((each) => runCase(each, harness)));
  return { ran: applying.length, unmet: cases.flatMap((each) => unmetNeeds(each, harness, capabilities)) };
}

describe("a queue adapter", () => {
  const shortages = [...FEATURES, ...PARTS].map((name) => [name, [name]]);
  it.each([...shortages, ["anything optional", [...FEATURES, ...PARTS]]])(
    "without %s passes, and is never sent what it lacks",
    async (_title, lacking) => {
      const used = new Set();
      const open = ({ engine }) => openQueueWithout(lacking, engine, used);
      const { ran, unmet } = await runAll(queueSuite, { open }, capabilitiesOfQueue);
      expect([...used]).toEqual([]);
      expect(ran).toBeGreaterThan(25);
      expect(unmet).toContain(lacking[0]);
    },
  );
});

it("passes a state adapter with only the required methods", async () => {
  const { ran, unmet } = await runAll(stateSuite, { open: openPlainState }, capabilitiesOfState);
  expect(ran).toBeGreaterThan(15);
  expect(unmet).toContain("transactional");
});
