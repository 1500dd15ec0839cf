import { describe, expect, test } from "vitest";
import { connect } from "../support/clients.ts";
import { canMount, engineOnSmallDisk } from "../support/small-disk.ts";
import { atOnce } from "../support/steps.ts";

const MIB = 1024 * 1024;
const FULL = { reason: "NOT_APPLIED", message: expect.stringMatching(/disk.* full.*purge/) };

/** Writes, several at a time, until each writer is refused. Gives the numbers of the writes that were stored. */
async function fill(write) {
  const stored = [];
  let next = 0;
  await atOnce(8, async () => {
    for (;;) {
      const n = next++;
      const error = await write(n).then(
        () => undefined,
        (thrown) => thrown,
      );
      if (error) return expect(error).toMatchObject(FULL);
      stored.push(n);
    }
  });
  return stored;
}

describe.skipIf(!canMount).each([5000, 1_000_000])("on a disk filled with values of %d bytes", (bytes) => {
  const text = "x".repeat(bytes);

  test("the engine starts again, and the backlog drains while its handler stores results", async () => {
    const engine = await engineOnSmallDisk(48 * MIB);
    const producer = connect(engine);
    const stored = await fill((n) => producer.enqueue("q", "job", { n, text }));
    expect(stored.length * bytes).toBeGreaterThan(16 * MIB);
    await engine.restart("SIGKILL");
    const { record, set, stats, enqueue } = connect(engine);
    const runs = record("job", ({ n }) => set("results", `${n}`, "done"));
    await expect.poll(() => stats("q")).toMatchObject({ depth: 0, dlq_depth: 0 });
    expect(runs.map(({ n }) => n).sort()).toEqual(stored.sort());
    await enqueue("q", "job", { n: -1, text });
  });

  test("purging and deleting work, with a trigger on the deletes, and give the room back", async () => {
    const engine = await engineOnSmallDisk(48 * MIB);
    const { set, call, enqueue, listen, registered } = connect(engine);
    const kept = await fill((n) => (n < 16 ? set("s", `k${n}`, text) : enqueue("q", "away", text)));
    const keys = await fill((n) => set("t", `k${n}`, text));
    const events = listen("state", "deleted", { event_types: ["state:deleted"] });
    await registered();
    for (let n = 0; n < 16; n++) await call("state::delete", { scope: "s", key: `k${n}` });
    await expect.poll(() => events.length).toBe(16);
    expect(await call("iii::queue::purge", { queue: "q" })).toMatchObject({ purged: kept.length - 16 });
    await expect.poll(() => set("t", "large", "x".repeat(4 * MIB)).catch(() => undefined)).toBeDefined();
    expect((await call("state::list_keys", { scope: "t" })).keys).toHaveLength(keys.length + 1);
  });
});
