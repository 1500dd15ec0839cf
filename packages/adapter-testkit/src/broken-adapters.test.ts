import { openMemoryQueue, openMemoryState } from "@iii-ts/adapter-memory";
import { applyUpdateOps, notApplied } from "@iii-ts/core";
import { describe, expect, it } from "vitest";
import { runCase } from "./case.ts";
import { queueSuite } from "./queue/suite.ts";
import { stateSuite } from "./state/suite.ts";

const mapJobs = (change) => (queue) => ({ enqueue: (jobs) => queue.enqueue(jobs.map(change)) });
const mapOutcomes = (change) => (queue) => ({
  subscribe: (inbox, deliver, options) =>
    queue.subscribe(inbox, async (job, lease) => change(await deliver(job, lease), job), options),
});
const mapDemand = (change) => (queue) => ({
  async subscribe(...args) {
    const consumer = await queue.subscribe(...args);
    return { close: () => consumer.close(), want: (demand) => consumer.want({ ...demand, ...change }) };
  },
});
const mapValues = (change) => (state) => ({ set: (scope, key, value) => state.set(scope, key, change(value)) });
const withCommit =
  (commit) =>
  ({ transactional }) => ({
    transactional: { ...transactional, commit: (batch) => commit(transactional, batch) },
  });
const withList = (list) => (state) => ({
  async *list(scope, prefix) {
    const entries = [];
    for await (const entry of state.list(scope, "")) entries.push(entry);
    yield* list(entries, prefix);
  },
});
const claiming =
  (guarantee) =>
  ({ guarantees }) => ({ guarantees: { ...guarantees, ...guarantee } });

/** What the fault is, the start of the name of the case that has to catch it, and the methods that have it. */
const QUEUE_FAULTS = [
  [
    "drops an ack",
    "never delivers a done job again",
    mapOutcomes((outcome, { id, interruptions }) =>
      id === "b" && interruptions === 0 ? { type: "release", interrupted: true } : outcome,
    ),
  ],
  ["loses a released job", "delivers a released job again", mapOutcomes(() => ({ type: "done" }))],
  [
    "reorders a group",
    "keeps each group in order among",
    mapJobs((job) => (job.id === "g0000-0001" ? { ...job, group: undefined } : job)),
  ],
  ["ignores groups", "runs one job of a group at a time", mapJobs((job) => ({ ...job, group: undefined }))],
  ["mangles []", "carries bodies and headers", mapJobs((job) => ({ ...job, body: job.body.replaceAll("[]", "{}") }))],
  ["ignores delays", "lets ready jobs pass a delayed one", mapJobs((job) => ({ ...job, runAt: undefined }))],
  ["has two priorities", "runs higher priorities first", mapJobs((job) => ({ ...job, priority: +(job.priority > 4) }))],
  ["ignores the bound on bytes", "stops at the job that reaches", mapDemand({ bytes: Infinity })],
  ["prefetches past the demand", "keeps unanswered deliveries within", mapDemand({ jobs: 3 })],
  ["ignores functions", "passes over the jobs of other functions", mapDemand({ functions: undefined })],
  ["does not block", "blocks a group until its head is discarded", mapOutcomes((it) => ({ ...it, blockGroup: false }))],
  [
    "keeps results for ever",
    "loses a kept result the moment",
    mapOutcomes(({ keep }) => ({ type: "done", keep: { ...keep, until: Infinity } })),
  ],
  [
    "folds the case of dedup keys",
    "takes dedup keys literally",
    mapJobs((job) => ({ ...job, dedupKey: job.dedupKey.toLowerCase() })),
  ],
  [
    "takes a topic for a queue",
    "keeps a queue and a topic of the same name",
    mapJobs((job) => ({ ...job, to: { queue: job.to.queue ?? job.to.topic } })),
  ],
  [
    "ignores a rate limit",
    "shares a rate limit among",
    (queue) => ({ subscribe: (inbox, deliver) => queue.subscribe(inbox, deliver) }),
  ],
  [
    "drops the backlog on unsubscribe",
    "collects after its consumer closes",
    (queue) => ({ unsubscribe: (subscription) => queue.inspect.remove(subscription) }),
  ],
  [
    "pages by offset",
    "shows each job on one page",
    ({ control }) => ({
      control: {
        ...control,
        async list(inbox, status, { cursor = "0", limit, maxBytes }) {
          const end = Number(cursor) + limit;
          const page = await control.list(inbox, status, { limit: end, maxBytes });
          return { items: page.items.slice(Number(cursor)), cursor: page.cursor && String(end) };
        },
      },
    }),
  ],
  [
    "counts a release as an interruption",
    "agrees with a plain list",
    mapOutcomes((outcome) => ({ ...outcome, interrupted: true })),
  ],
  ["only claims to be durable", "keeps waiting jobs in order", claiming({ survives: "power-loss" })],
  ["only claims to be shared", "gives copies to another engine's", claiming({ shared: true })],
];

const STATE_FAULTS = [
  ["mangles []", "gives values back as the text", mapValues((value) => value.replaceAll("[]", "{}"))],
  ["rounds 64-bit integers", "gives values back as the text", mapValues((value) => JSON.stringify(JSON.parse(value)))],
  [
    "loses a concurrent increment",
    "loses none of many concurrent increments",
    (state) => ({
      async update(scope, key, ops, options) {
        const result = applyUpdateOps(await state.get(scope, key), ops, options);
        await state.set(scope, key, result.after);
        return result;
      },
    }),
  ],
  [
    "sorts by UTF-16",
    "lists keys in the order",
    withList((entries) => entries.sort((left, right) => (left.key < right.key ? -1 : 1))),
  ],
  [
    "matches a prefix as LIKE does",
    "takes a prefix literally",
    withList((entries, prefix) => entries.filter(({ key }) => key.toLowerCase().startsWith(prefix.toLowerCase()))),
  ],
  [
    "joins scope and key with a colon",
    "never confuses where a scope ends",
    (state) => ({ set: (scope, key, value) => state.set("", `${scope}:${key}`, value) }),
  ],
  [
    "enqueues the jobs of a refused commit",
    "applies no write and no job",
    withCommit(async (store, batch) => {
      await store.outbox.enqueue(batch.flatMap(({ jobs }) => jobs));
      return store.commit(batch);
    }),
  ],
  [
    "resends a commit",
    "applies each commit whole and at most once",
    withCommit((store, batch) => store.commit(batch).then(() => store.commit(batch))),
  ],
  [
    "calls an applied write not applied",
    "applies each acknowledged increment once",
    (state) => ({ update: (...args) => state.update(...args).then(() => Promise.reject(notApplied("Lost."))) }),
  ],
  [
    "leaks its driver's errors",
    "applies each acknowledged increment once",
    () => ({ update: () => Promise.reject(new Error("ECONNRESET")) }),
  ],
];

describe.concurrent.each([
  ["queue", queueSuite, openMemoryQueue, QUEUE_FAULTS],
  ["state", stateSuite, openMemoryState, STATE_FAULTS],
])("the suite fails a %s adapter that", (_kind, suite, openSound, faults) => {
  it.each(faults)("%s", async (fault, caseName, faultyMethods) => {
    const expected = Object.values(suite)
      .flat()
      .find(({ name }) => name.startsWith(caseName));
    const open = ({ engine }) => {
      const sound = openSound(engine);
      return { ...sound, ...faultyMethods(sound) };
    };
    // Memory answers within a few turns of the event loop, so only the case that waits for the clock needs patience.
    const harness = { disconnect() {}, patienceMs: caseName.startsWith("loses a kept result") ? undefined : 0 };
    // The sound adapter makes no such claim, so the case is not for it.
    if (!fault.startsWith("only claims"))
      await runCase(expected, { ...harness, open: ({ engine }) => openSound(engine) });
    const failure = await runCase(expected, { ...harness, open }).catch((error) => error);
    expect(failure).toBeInstanceOf(Error);
    expect(failure, "a crash is not a finding").not.toBeInstanceOf(TypeError);
  });
});
