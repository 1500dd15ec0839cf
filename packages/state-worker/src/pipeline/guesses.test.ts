import { openMemoryState } from "@iii-ts/adapter-memory";
import { silentLogger, systemClock } from "@iii-ts/core";
import { expect, onTestFinished, test, vi } from "vitest";
import { WritePipeline } from "./write-pipeline.ts";

const keyOf = (key) => ({ scope: "s", key });

/** Two engines' pipelines on one store. Time stands still until `pass` moves it, so the latest read stays fresh. */
async function setUp() {
  const adapter = await openMemoryState({ clock: systemClock, log: silentLogger });
  onTestFinished(() => adapter.destroy());
  const now = vi.spyOn(performance, "now").mockReturnValue(0);
  onTestFinished(() => now.mockRestore());
  const store = adapter.transactional;
  const reads = [];
  const read = (keys, maxBytes) => {
    reads.push(keys.flatMap(({ scope, key }) => (scope === "s" ? key : [])).join());
    return store.read(keys, maxBytes);
  };
  const written = [];
  const commit = (batch) => {
    written.push(...batch.flatMap(({ writes }) => writes.map(({ key }) => key)));
    return store.commit(batch);
  };
  const engineOn = (own) => {
    const pipeline = new WritePipeline({ ...store, ...own }, true);
    const origin = { caller: { congestion() {} } };
    const on = async (key, apply) => (await pipeline.submit({ keys: [keyOf(key)], origin, apply })).value;
    return {
      on,
      get: (key) => on(key, (draft) => draft.get(keyOf(key))?.value),
      add: (key, expiresAt) =>
        on(key, (draft) => draft.put(keyOf(key), String(+(draft.get(keyOf(key))?.value ?? 0) + 1), expiresAt).value),
    };
  };
  const pass = (ms) => now.mockReturnValue(performance.now() + ms);
  const other = engineOn({ read: store.read.bind(store), commit: store.commit.bind(store) });
  return { ...engineOn({ read, commit }), other, reads, written, pass };
}

test("a busy key is written without a read, until the latest read is old", async () => {
  const { add, reads, pass } = await setUp();
  expect([await add("a"), await add("a"), await add("a"), reads]).toEqual(["1", "2", "3", ["a"]]);
  pass(100);
  expect([await add("a"), reads]).toEqual(["4", ["a", "a"]]);
});

test("a write from a wrong guess runs again, and then the engine reads for a while", async () => {
  const { add, other, reads } = await setUp();
  await add("a");
  await other.add("a");
  expect([await add("a"), await add("a"), reads]).toEqual(["3", "4", ["a", "a", "a"]]);
});

test.each([
  ["alone", () => undefined],
  ["beside a write", (add) => add("b")],
])("neither a value nor an error comes from a wrong guess, %s", async (_, neighbour) => {
  for (const look of [(value) => value, (value) => (value === "2" ? value : JSON.parse("stale"))]) {
    const { add, on, other } = await setUp();
    await Promise.all([add("a"), add("b")]);
    await other.add("a");
    const [seen] = await Promise.all([on("a", (draft) => look(draft.get(keyOf("a")).value)), neighbour(add)]);
    expect(seen).toBe("2");
  }
});

test("an unknown key is read beside the commit, and its caller's later writes stay behind it", async () => {
  const { add, reads, written } = await setUp();
  await Promise.all([add("a"), add("b"), add("c")]);
  written.length = 0;
  await Promise.all([add("a"), add("b"), add("new"), add("c")]);
  expect([written.join(), reads]).toEqual(["a,b,new,c", ["a,b,c", "new,c"]]);
});

test("a key with a lifetime is always read, and is not put off for ever", async () => {
  const { add, reads } = await setUp();
  const later = Date.now() + 60_000;
  await Promise.all([add("a"), add("timed", later)]);
  let isDone = false;
  const timed = Promise.all([add("a"), add("timed", later)]).finally(() => (isDone = true));
  while (!isDone) await add("a");
  expect([(await timed)[1], reads.at(-1)]).toEqual(["2", expect.stringContaining("timed")]);
});
