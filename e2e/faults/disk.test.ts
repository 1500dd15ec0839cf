import { readFileSync, rmSync, statSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { connect } from "../support/clients.ts";
import { engineForTest } from "../support/processes.ts";
import { canMount, engineOnSmallDisk } from "../support/small-disk.ts";
import { atOnce, gate, range } from "../support/steps.ts";

const DISK_BYTES = 16 * 1024 * 1024;

test("on a full disk writes fail clearly and reads go on, and all recovers when space returns", async ({ skip }) => {
  skip(!canMount, "It needs Linux user namespaces, to mount a small disk.");
  const engine = await engineOnSmallDisk(DISK_BYTES);
  const ballast = join(engine.disk, "ballast");
  const { set, get, call, enqueue, listen, record, stats } = connect(engine);
  const events = listen("state", "changed", { scope: "s" });
  const { open, opened } = gate();
  const runs = record("job", () => opened);
  const value = (n) => `${n} ${"x".repeat(20_000)}`;
  await Promise.all([set("s", "k0", value(0)), enqueue("q", "job", "running")]);
  await expect.poll(() => [events.length, runs.length]).toEqual([1, 1]);

  expect(() => writeFileSync(ballast, Buffer.alloc(DISK_BYTES))).toThrow(/ENOSPC/);
  const full = { reason: "NOT_APPLIED", message: expect.stringMatching(/disk.* full/i) };
  /** Gives how many fitted in the room that the files already had. */
  async function fill(write, code) {
    for (let n = 1; ; n++) {
      const error = await write(n).then(
        () => undefined,
        (thrown) => thrown,
      );
      if (!error) continue;
      expect(error).toMatchObject({ code, ...full });
      return n - 1;
    }
  }
  const storedKeys = await fill((n) => set("s", `k${n}`, value(n)), "SET_ERROR");
  const storedJobs = await fill((n) => enqueue("q", "job", value(n)), "enqueue_error");
  open();
  expect([await get("s", "k0"), await get("s", `k${storedKeys + 1}`)]).toEqual([value(0), undefined]);
  expect(await call("state::list", { scope: "s" })).toHaveLength(storedKeys + 1);

  rmSync(ballast);
  await Promise.all([set("s", "last", "after"), enqueue("q", "job", "after")]);
  await expect.poll(() => [events.length, runs.length]).toEqual([storedKeys + 2, storedJobs + 2]);
  await expect.poll(() => stats("q")).toMatchObject({ depth: 0, dlq_depth: 0 });
});

const DAMAGES = {
  "a broken header": (file) => writeFileSync(file, "not a database", { flag: "r+" }),
  "a lost end": (file) => truncateSync(file, statSync(file).size / 2),
  "nothing left": (file) => truncateSync(file, 0),
  "overwritten pages": (file) => {
    const bytes = readFileSync(file);
    writeFileSync(file, bytes.fill(0xa5, bytes.length / 2, (bytes.length * 3) / 4));
  },
};

test("a damaged data file is refused, and never replaced", async () => {
  const engine = await engineForTest();
  const { iii, set, enqueue } = connect(engine);
  await atOnce(2000, (n) => Promise.all([set("s", `k${n}`, range(50)), enqueue("q", "away", range(50))]));
  await iii.shutdown();
  await engine.terminate();
  for (const [index, [name, damage]] of Object.entries(DAMAGES).entries()) {
    const file = join(engine.folder, "data", index % 2 ? "queue.sqlite" : "state.sqlite");
    const whole = readFileSync(file);
    damage(file);
    const damaged = readFileSync(file);
    await expect(engine.start(), name).rejects.toThrow(/\.sqlite.*backup/s);
    expect([(await engine.run.ended).code > 0, readFileSync(file).equals(damaged)], name).toEqual([true, true]);
    writeFileSync(file, whole);
  }
  await engine.start();
  expect(await connect(engine).get("s", "k1999")).toEqual(range(50));
});
