import { openMemoryState } from "@iii-ts/adapter-memory";
import { registerAdapter, silentLogger, systemClock } from "@iii-ts/core";
import { expect, onTestFinished, test } from "vitest";
import { engineWith, recorded } from "../../../../test-support/embedded-engine.ts";

const EPOCH = { scope: "__iii__/epochs", key: "triggers" };
const ALL = { prefix: "", limit: 1000, maxBytes: Infinity };
let shared;
let entriesRead = 0;

registerAdapter({
  kind: "state",
  name: "counted",
  create() {
    const counted = (name) => async (first, second) => {
      const page = await shared.transactional[name](first, second);
      entriesRead += page.entries.length;
      return page;
    };
    const transactional = { ...shared.transactional, read: counted("read"), scan: counted("scan") };
    return { ...shared, transactional, destroy: async () => {} };
  },
});

async function twoEngines() {
  shared = await openMemoryState({ clock: systemClock, log: silentLogger });
  onTestFinished(() => shared.destroy());
  const [holder, writer] = await Promise.all([1, 2].map(() => engineWith({ "iii-state": { adapter: "counted" } })));
  return {
    events: recorded(holder, "watch"),
    watch: (scope) => holder.registerTrigger({ type: "state", function_id: "watch", config: { scope } }),
    set: (scope) => writer.call("state::set", { scope, key: "k", value: 1 }),
  };
}

test("an engine reads only the rules that changed", async () => {
  const { events, watch, set } = await twoEngines();
  const [first] = await Promise.all(Array.from({ length: 600 }, (_, index) => watch(`scope-${index}`)));
  await set("scope-599");
  await watch("scope-599");
  entriesRead = 0;
  first.unregister();
  await watch("new");
  await expect.poll(async () => (await shared.transactional.scan("__iii__/triggers", ALL)).entries.length).toBe(600);
  for (const scope of ["scope-0", "new"]) await set(scope);
  await expect.poll(() => events.map(({ scope }) => scope).sort()).toEqual(["new", "scope-599"]);
  expect(entriesRead).toBeLessThan(50);
});

test("a rule is noticed whose engine changed only the epoch, also among later changes", async () => {
  const { watch, set } = await twoEngines();
  await watch("first");
  await set("unwatched");
  const inbox = { topic: "state:old", subscription: "old" };
  const rule = { value: JSON.stringify({ inbox, scope: "old" }), version: "rule" };
  const writes = [
    { scope: "__iii__/triggers", key: "old", entry: rule },
    { ...EPOCH, entry: { value: "0", version: "epoch" } },
  ];
  await shared.transactional.commit([{ checks: [], writes, jobs: [] }]);
  for (const scope of ["second", "third"]) await watch(scope);
  await set("old");
  expect(await shared.transactional.outbox.inspect.stats(inbox)).toMatchObject({ waiting: 1 });
});
