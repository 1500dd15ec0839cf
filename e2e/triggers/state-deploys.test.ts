import { setImmediate as nextTurn } from "node:timers/promises";
import { describe, test } from "vitest";
import { hasRedis } from "../../test-support/redis.ts";
import { byKey, enginesForSuite, fleet } from "./fleet.ts";

const [CREATED, UPDATED, DELETED] = ["state:created", "state:updated", "state:deleted"];
const isEven = (n) => n % 2 === 0;
const isOdd = (n) => n % 2 === 1;
const isSmall = (n) => n < 100;

const CHANGES = {
  event_types: { event_types: [CREATED, UPDATED] },
  key: { key: "a" },
  key_prefix: { key_prefix: "a" },
  condition: { when: isSmall },
  "event_types, queue_config and sync": {
    event_types: [CREATED, UPDATED],
    queue_config: { maxRetries: 5 },
    sync: true,
  },
};

describe.each(["memory", "limited", "file", ...(hasRedis ? ["redis"] : [])])("state triggers on %s", (backend) => {
  const urls = enginesForSuite(backend);
  const scenario = (title, play) =>
    test.concurrent(title, ({ expect, onTestFinished }) => {
      const f = fleet(urls, onTestFinished);
      const hasRun = (changes, runs = f.runs) => expect.poll(() => byKey(runs)).toEqual(byKey(changes));
      return play({ ...f, expect, hasRun });
    });

  // How a filter is judged does not depend on the backend.
  for (const [what, changed] of Object.entries(CHANGES).slice(
    0,
    ["memory", "redis"].includes(backend) ? undefined : 1,
  )) {
    for (const [direction, [first, second]] of Object.entries({ adds: [{}, changed], drops: [changed, {}] })) {
      scenario(`a rolling deploy that ${direction} ${what}, and its rollback, run each change once`, async (f) => {
        const written = [];
        const write = async () => {
          const changes = [1, 2, 3].map((step) => `a=${written.length + step}`);
          written.push(...changes);
          await f.write(...changes);
        };
        let running = await f.watch(first);
        for (const config of [second, first]) {
          await write();
          const next = await f.watch(config);
          await write();
          await running.stop();
          running = next;
        }
        await write();
        await f.hasRun(written);
      });
    }

    scenario(`a stop-then-start deploy that adds ${what} gets what collected before it`, async (f) => {
      await (await f.watch({})).stop();
      await f.write("a=1", "a=2");
      const second = await f.watch(changed);
      await f.write("a=3");
      await f.hasRun(["a=1", "a=2", "a=3"]);
      await second.stop();
      await f.write("a=4");
      await f.watch({});
      await f.hasRun(["a=1", "a=2", "a=3", "a=4"]);
    });
  }

  scenario("a rollback gets what the newer version left out, unless its key has moved on", async (f) => {
    await (await f.watch({})).stop();
    const second = await f.watch({ event_types: [UPDATED] });
    await f.write("b=1", "a=1", "a=2", "a=null", "a=3", "a=4", "a=null");
    await f.hasRun(["a=2", "a=4"]);
    await second.stop();
    await f.write("b=2");
    await f.watch({});
    await f.hasRun(["a=2", "a=4", "a=null", "b=1", "b=2"]);
  });

  scenario("a trigger that drops its scope takes over the old scope's backlog", async (f) => {
    await (await f.watch({ key_prefix: f.name })).stop();
    await f.write(`${f.name}=1`);
    await f.watch({ scope: undefined, key: f.name });
    await f.write(`${f.name}=2`);
    await f.call("state::set", { scope: "elsewhere", key: f.name, value: 3 });
    await f.expect.poll(() => f.runs.toSorted()).toEqual([1, 2, 3].map((n) => `${f.name}=${n}`));
  });

  scenario("one worker's overlapping triggers run each change once, in order across event types", async (f) => {
    const triggers = [{ event_types: [CREATED] }, { event_types: [UPDATED, DELETED] }, { key_prefix: "a" }];
    await f.watch(triggers, async ({ event_type }) => {
      for (let turns = event_type === CREATED ? 50 : 0; turns > 0; turns--) await nextTurn();
    });
    const changes = ["a=1", "b=1", "a=2", "b=2", "a=null", "b=null", "a=3", "b=3"];
    await f.write(...changes);
    await f.hasRun(changes);
  });

  for (const [what, filters, shares] of [
    ["keys", [{ key: "a" }, { key: "b" }], (n) => [[`a=${n}`], [`b=${n}`]]],
    ["event types", [{ event_types: [CREATED] }, { event_types: [DELETED] }], (n) => [[`a=${n}`], ["a=null"]]],
    ["conditions", [{ when: isOdd }, { when: isEven }], (n) => [[`a=${2 * n + 1}`], [`a=${2 * n + 2}`]]],
  ]) {
    scenario(`two workers with different ${what} get their own changes, and each can restart alone`, async (f) => {
      const workers = [await f.watch(filters[0]), await f.watch(filters[1])];
      const expected = [[], []];
      let round = 0;
      const write = async () => {
        for (let count = 0; count < 5; count++) {
          const changes = shares(round++);
          await f.write(...changes.flat());
          for (const index of [0, 1]) expected[index].push(...changes[index]);
        }
      };
      await write();
      for (const index of [0, 1]) await f.hasRun(expected[index], workers[index].runs);
      for (const away of [0, 1]) {
        await workers[away].stop();
        expected[away] = [];
        await write();
        await f.hasRun(expected[1 - away], workers[1 - away].runs);
        workers[away] = await f.watch(filters[away]);
        await write();
        for (const index of [0, 1]) await f.hasRun(expected[index], workers[index].runs);
      }
    });
  }

  scenario("a worker with the wider filter restarts beside a narrower one, and loses nothing", async (f) => {
    const wide = await f.watch({});
    const narrow = await f.watch({ key_prefix: "a" });
    await wide.stop();
    const changes = Array.from({ length: 30 }, (_, n) => [`a${n % 3}=${n}`, `b${n % 3}=${n}`]).flat();
    await f.write(...changes.slice(0, 40));
    await f.expect.poll(() => narrow.runs).toHaveLength(20);
    await Promise.all([f.watch({}), f.write(...changes.slice(40))]);
    await f.hasRun(changes);
    f.expect(narrow.runs.filter((change) => change.startsWith("b"))).toEqual([]);
  });
});
