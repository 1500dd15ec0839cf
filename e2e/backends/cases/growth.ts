import { expect, test } from "vitest";
import { connect } from "../../support/clients.ts";
import { pathOf } from "../../support/processes.ts";
import { atOnce, range } from "../../support/steps.ts";

const MIB = 1024 * 1024;
const HEAP_MIB = 64;
const SMALL_HEAP = [`--max-old-space-size=${HEAP_MIB}`];
const PROBE = ["--expose-gc", "--import", pathOf("programs/memory-probe.mjs")];
const LONG = { timeout: 180_000 };

function heapReaderOf({ run }) {
  let readings = 0;
  return async () => {
    run.child.kill("SIGUSR2");
    return Number((await run.prints(new RegExp(`reading ${++readings}: (\\d+) bytes`)))[1]);
  };
}

export function growthCases(backend) {
  test("memory and storage level off under overwrites, events, jobs and lifetimes", LONG, async () => {
    const queue_configs = { default: { type: "fifo", message_group_field: "group", concurrency: 100 } };
    const [engine] = await backend.engines(1, { queue_configs, nodeArgs: PROBE });
    const [{ iii, call, set, enqueue, bind }, readHeap] = [connect(engine), heapReaderOf(engine)];
    const filler = "x".repeat(1000);
    let handled = 0;
    iii.registerFunction("count", () => void handled++);
    bind("state", "count", { scope: "overwritten", queue_config: { concurrency: 100 } });
    async function runRounds(first, end) {
      for (const round of range(end).slice(first)) {
        await atOnce(1000, (n) => set("overwritten", `k${n}`, { round, filler }));
        await atOnce(1000, (n) => set("fleeting", `${round} ${n}`, filler, { ttl_ms: 20 }));
        await atOnce(1000, (n) => enqueue("default", "count", { group: `${round} ${n}`, filler }));
        await expect.poll(() => handled).toBe(2000 * (round + 1));
      }
      await expect.poll(() => call("state::list_groups", {})).toEqual({ groups: ["overwritten"] });
    }

    const empty = await backend.storedBytes(engine);
    await runRounds(0, 3);
    const heap = await readHeap();
    await runRounds(3, 10);
    expect((await readHeap()) - heap).toBeLessThan(1.5 * MIB);
    // About 1 MB is live, and each kind of record has passed 10 MB through.
    await expect.poll(async () => (await backend.storedBytes(engine)) - empty).toBeLessThan(6 * MIB);
  });

  test("the results of jobs leave nothing behind", LONG, async () => {
    const [engine] = await backend.engines(1, { nodeArgs: SMALL_HEAP });
    const { enqueue, record, stats } = connect(engine);
    const before = await backend.storedBytes(engine);
    const runs = record("report", () => "x".repeat(100_000));
    await atOnce(800, (n) => enqueue("default", "report", n));
    await expect.poll(() => stats("default")).toMatchObject({ depth: 0, dlq_depth: 0 });
    expect(runs).toHaveLength(800);
    await expect.poll(async () => (await backend.storedBytes(engine)) - before).toBeLessThan(5 * MIB);
  });

  if (backend.isShared) return;

  test("a store and a backlog that are each larger than the heap are written, opened and read", LONG, async () => {
    const [engine] = await backend.engines(1, { nodeArgs: SMALL_HEAP });
    const { iii, call, set, enqueue } = connect(engine);
    const filler = "x".repeat(MIB / 8);
    const count = 8 * (HEAP_MIB + 16);
    for (const batch of range(count / 16)) {
      await atOnce(16, (n) => Promise.all([set("big", `${batch} ${n}`, filler), enqueue("default", "work", filler)]));
    }
    await engine.restart("SIGKILL");

    let [intactValues, intactJobs, cursor] = [0, 0];
    do {
      const page = await call("state::scan", { scope: "big", cursor, limit: 16 });
      intactValues += page.entries.filter(({ value }) => value === filler).length;
      cursor = page.cursor;
    } while (cursor);
    expect(intactValues).toBe(count);
    iii.registerFunction("work", (payload) => payload === filler && intactJobs++);
    await expect.poll(() => intactJobs).toBe(count);
  });
}
