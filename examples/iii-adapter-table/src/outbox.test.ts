import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { withOutbox } from "@iii-ts/adapter-kit";
import {
  deriveStateAdapter,
  EngineBuilder,
  outcomeUnknown,
  registerAdapter,
  silentLogger,
  systemClock,
} from "@iii-ts/core";
import { expect, it, onTestFinished } from "vitest";
import { project } from "../../../packages/engine-cli/test-support/project.ts";
import { openTable } from "./index.ts";

const QUEUE = { queue: "q" };
const job = (id) => ({ to: QUEUE, id, body: "1", enqueuedAt: 1, group: "g" });

/** Opens the table behind `around`, which gets each call as its name, its arguments and the function that makes it. */
async function open(path, around = (_name, _args, call) => call()) {
  const table = openTable(path);
  const methods = Object.entries(table.transactional).map(([name, method]) => [
    name,
    (...args) => around(name, args, () => method(...args)),
  ]);
  const backend = await withOutbox(
    { clock: systemClock, log: silentLogger },
    { ...table, transactional: Object.fromEntries(methods) },
  );
  onTestFinished(() => backend.destroy());
  return backend.transactional;
}

it("lets a distant engine commit while a near one never leaves the inbox alone", async () => {
  const path = join(project(), "state.db");
  const near = await open(path, (_name, _args, call) => sleep(1).then(call));
  const distant = await open(path, (_name, _args, call) => sleep(20).then(call));
  let count = 0;
  let isBusy = true;
  const busy = (async () => {
    while (isBusy) await near.outbox.enqueue([job(`near-${count++}`)]);
  })();
  const held = distant.commit([{ checks: [], writes: [], jobs: [job("distant")] }]).finally(() => {
    isBusy = false;
  });
  expect((await Promise.all([held, busy]))[0]).toEqual([true]);
  expect(await near.outbox.inspect.stats(QUEUE)).toMatchObject({ waiting: count + 1 });
});

it("sends a write and its jobs as one commit with no jobs, and does not repeat one whose reply was lost", async () => {
  const sent = [];
  const store = await open(join(project(), "state.db"), async (name, [batch], call) => {
    const result = await call();
    if (name !== "commit" || !batch[0].writes.some(({ scope }) => scope === "s")) return result;
    sent.push(...batch);
    throw outcomeUnknown("The reply was lost.");
  });
  const writes = [{ scope: "s", key: "k", entry: { value: "1", version: "v" } }];
  await expect(store.commit([{ checks: [], writes, jobs: [job("a")] }])).rejects.toMatchObject({
    code: "OUTCOME_UNKNOWN",
  });
  expect(sent).toMatchObject([{ jobs: [] }]);
  expect(await store.outbox.inspect.stats(QUEUE)).toMatchObject({ waiting: 1 });
});

it("tells an author who forgot the outbox where to get one", async () => {
  const table = openTable(join(project(), "state.db"));
  onTestFinished(() => table.destroy());
  registerAdapter({ kind: "state", name: "bare-table", create: () => deriveStateAdapter(table) });
  const engine = await new EngineBuilder({ log: silentLogger }).plan();
  await expect(engine.openAdapter("state", "bare-table")).rejects.toThrow("Use withOutbox");
});
