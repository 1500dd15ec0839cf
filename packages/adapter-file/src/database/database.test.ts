import fs from "node:fs";
import { setImmediate as nextTurn } from "node:timers/promises";
import { type Outcome, systemClock } from "@iii-ts/core";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { consume, INBOX, job, PLENTY, Rig, spyOnOpen, times } from "../test-rig.ts";

const never = () => new Promise<Outcome>(() => {});
const LARGE = JSON.stringify("x".repeat(200_000));
const FULL = { code: "NOT_APPLIED", message: expect.stringMatching(/is full\. Free some space/) };

describe("commits per operation", () => {
  it("takes one for an idle enqueue and its claim", async () => {
    const rig = new Rig();
    const queue = await rig.queue();
    const { delivered } = await consume(queue, never);
    await queue.enqueue([]);
    const before = rig.commitsIn("queue.sqlite");
    await queue.enqueue([job()]);
    await expect.poll(() => delivered.length).toBe(1);
    expect(rig.commitsIn("queue.sqlite") - before).toBe(1);
  });

  it("takes one for a write, its outbox job and that job's claim", async () => {
    const rig = new Rig();
    const { transactional } = await rig.state();
    const { delivered } = await consume(transactional.outbox, never);
    await transactional.commit([]);
    const before = rig.commitsIn("state.sqlite");
    const writes = [{ scope: "s", key: "k", entry: { value: "1", version: "v1" } }];
    await transactional.commit([{ checks: [], writes, jobs: [job()] }]);
    await expect.poll(() => delivered.length).toBe(1);
    expect(rig.commitsIn("state.sqlite") - before).toBe(1);
  });

  it("takes one for all the calls of a turn", async () => {
    const rig = new Rig();
    const [queue, state] = [await rig.queue(), await rig.state()];
    const commits = () => [rig.commitsIn("queue.sqlite"), rig.commitsIn("state.sqlite")];
    const before = commits();
    await Promise.all(times(300, (index) => queue.enqueue([job({ to: { queue: `q${index % 7}` } })])));
    await Promise.all(times(300, (index) => state.set("s", `k${index}`, "1")));
    expect(commits()).toEqual(before.map((count) => count + 1));
  });

  it("takes none for a turn that changes nothing", async () => {
    const rig = new Rig();
    const queue = await rig.queue();
    const absent = job({ functionId: "absent" });
    await queue.enqueue([absent]);
    const consumer = await queue.subscribe(INBOX, never, { rateLimit: { max: 1, perMs: 1000 } });
    const before = rig.commitsIn("queue.sqlite");
    consumer.want({ ...PLENTY, functions: new Set(["run"]) });
    await Promise.all([queue.enqueue([absent]), queue.control.cancel(INBOX, "none"), queue.inspect.stats(INBOX)]);
    expect(rig.commitsIn("queue.sqlite")).toBe(before);
  });
});

describe("the sync of a commit", () => {
  /** Gives the state of a slow disk, and a spy on the syncs that go to another thread. */
  async function onSlowDisk(rig) {
    const [state, sqlite] = await spyOnOpen(() => rig.state());
    onTestFinished(() => vi.restoreAllMocks());
    vi.spyOn(fs, "fdatasyncSync").mockImplementation(() => {
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 20);
    });
    await state.set("s", "k", "0");
    const ends = [];
    vi.spyOn(fs, "fdatasync").mockImplementation((_, end) => ends.push(end));
    return { state, sqlite, ends };
  }

  const readIn = async (state) => (await state.transactional.read([{ scope: "s", key: "k" }], 100)).entries[0].value;

  it("leaves the event loop free on a slow disk, and nothing is shown or closed before it ends", async () => {
    const { state, ends } = await onSlowDisk(new Rig());
    const settled = [];
    const note = (name, call) => call.finally(() => settled.push(name));
    const written = note("set", state.set("s", "k", "1"));
    await expect.poll(() => ends.length).toBe(1);
    const [read, closed] = [note("read", readIn(state)), note("destroy", state.destroy())];
    for (let turn = 0; turn < 10; turn++) await nextTurn();
    expect(settled).toEqual([]);
    vi.restoreAllMocks();
    ends[0]();
    expect((await Promise.all([read, written, closed]))[0]).toBe("1");
  });

  it("returns to the engine's thread after one quick sync", async () => {
    const { state, ends } = await onSlowDisk(new Rig());
    vi.spyOn(performance, "now").mockReturnValue(0);
    const written = state.set("s", "k", "1");
    await expect.poll(() => ends.length).toBe(1);
    ends[0]();
    await written;
    await state.set("s", "k", "2");
    expect(ends).toHaveLength(1);
  });

  it("finds the log long enough already, and what it stores is there after a kill", async () => {
    const rig = new Rig();
    const { output } = await rig.inChild(
      `const [state, { statSync }, sizes] = [await open("state"), await import("node:fs"), new Set()];
      for (let n = 1; n <= 500; n++) {
        await state.set("s", String(n), "0");
        sizes.add(statSync(process.argv[1] + "/data/state.sqlite-wal").size);
      }
      process.stdout.write(String(sizes.size), () => process.kill(process.pid, "SIGKILL"));`,
    );
    expect(Number(output)).toBeOneOf([2, 3, 4, 5]);
    expect(await (await rig.state()).get("s", "500")).toBe("0");
  });

  it("stays on the engine's thread under a test's clock, so that an idle event loop means finished work", async () => {
    const { state, ends } = await onSlowDisk(new Rig({ ...systemClock }));
    await state.set("s", "k", "1");
    expect(ends).toEqual([]);
  });

  it("if it fails, is made good by a new log, and until then other calls are refused", async () => {
    const rig = new Rig();
    const { state, sqlite, ends } = await onSlowDisk(rig);
    const written = state.set("s", "k", "1");
    await expect.poll(() => ends.length).toBe(1);
    const fault = Object.assign(new Error("EIO: i/o error"), { syscall: "fdatasync" });
    vi.spyOn(sqlite, "pragma").mockImplementation(() => {
      throw fault;
    });
    const read = readIn(state);
    ends[0](fault);
    const refusal = { code: "NOT_APPLIED", message: expect.stringMatching(/EIO.*Check the disk/) };
    await expect(read).rejects.toMatchObject(refusal);
    await expect(state.transactional.commit([])).rejects.toMatchObject(refusal);
    vi.restoreAllMocks();
    await written;
    expect(rig.commitsIn("state.sqlite")).toBe(0);
    expect(await state.get("s", "k")).toBe("1");
  });
});

describe("a failed transaction", () => {
  it("fails its whole batch on a full disk, keeps counters and leases right, and recovers", async () => {
    const rig = new Rig();
    const [queue, sqlite] = await spyOnOpen(() => rig.queue());
    let finish = (_: Outcome) => {};
    const first = new Promise<Outcome>((resolve) => {
      finish = resolve;
    });
    const { delivered } = await consume(queue, () => first);
    await queue.enqueue([job({ id: "a", group: "g" }), job({ id: "b", group: "g" })]);
    await expect.poll(() => delivered.length).toBe(1);

    sqlite.pragma("max_page_count = 1");
    const batch = [job({ group: "g" }), job({ to: { queue: "new" } }), job({ body: LARGE })];
    const cancel = queue.control.cancel(INBOX, "a");
    const calls = [cancel, ...batch.map((each) => queue.enqueue([each]))];
    await Promise.all(calls.map((call) => expect(call).rejects.toMatchObject(FULL)));
    expect(await queue.inspect.inboxes()).toEqual([INBOX]);
    expect(await queue.inspect.stats(INBOX)).toMatchObject({ waiting: 1, running: 1 });

    // This outcome needs room too, so the pump has to store it later.
    finish({ type: "done", keep: { result: LARGE, until: Date.now() + 3_600_000 } });
    await expect(queue.enqueue([job({ body: LARGE })])).rejects.toMatchObject(FULL);
    expect(await queue.control.get(INBOX, "a")).toMatchObject({ status: "running" });

    sqlite.pragma("max_page_count = 1000000");
    await queue.enqueue([job({ id: "c", group: "g" })]);
    await expect.poll(() => queue.inspect.stats(INBOX)).toMatchObject({ waiting: 0, running: 0 });
    expect(delivered.map(({ id }) => id)).toEqual(["a", "b", "c"]);
  });

  it("leaves versions as they were", async () => {
    const [{ transactional }, sqlite] = await spyOnOpen(() => new Rig().state());
    const put = (from: string | null, version: string, value = "1") => ({
      checks: [{ scope: "s", key: "k", version: from }],
      writes: [{ scope: "s", key: "k", entry: { value, version } }],
      jobs: [],
    });
    await transactional.commit([put(null, "v1")]);
    sqlite.pragma("max_page_count = 1");
    await expect(transactional.commit([put("v1", "v2"), put("v2", "v3", LARGE)])).rejects.toMatchObject(FULL);
    sqlite.pragma("max_page_count = 1000000");
    expect(await transactional.commit([put("v2", "v4"), put("v1", "v5", LARGE)])).toEqual([false, true]);
  });

  it("calls the outcome unknown when the commit itself meets an I/O error, and goes on", async () => {
    const { output } = await new Rig().inChild(
      `const state = await open("state");
      await state.set("s", "k", "1");
      await state.set("s", "k", JSON.stringify("x".repeat(2_000_000))).catch((error) => console.log(error.code));
      console.log((await state.set("s", "k", "2")).before);`,
      "ulimit -f 1024",
    );
    expect(output).toBe("OUTCOME_UNKNOWN\n1");
  });

  it("spares the others when one operation is at fault", async () => {
    const queue = await new Rig().queue();
    const calls = [[job()], [job(), job({ body: undefined })], [job()]].map((jobs) => queue.enqueue(jobs));
    expect((await Promise.allSettled(calls)).map(({ status }) => status)).toEqual([
      "fulfilled",
      "rejected",
      "fulfilled",
    ]);
    expect(await queue.inspect.stats(INBOX)).toMatchObject({ waiting: 2 });
  });
});

it("commits waiting writes when it closes, and refuses later calls", async () => {
  const rig = new Rig();
  const queue = await rig.queue();
  await Promise.all([queue.enqueue([job()]), queue.destroy()]);
  await expect(queue.enqueue([job()])).rejects.toMatchObject({ code: "NOT_APPLIED" });
  expect(await (await rig.queue()).inspect.stats(INBOX)).toMatchObject({ waiting: 1 });
});
