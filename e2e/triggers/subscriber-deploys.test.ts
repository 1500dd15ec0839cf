import { describe, test } from "vitest";
import { DEPLOYMENTS } from "../formats/fixtures.ts";
import { enginesForSuite, fleet } from "./fleet.ts";

const isEven = (n) => n % 2 === 0;
const isOdd = (n) => n % 2 === 1;
const ascending = (numbers) => numbers.toSorted((a, b) => a - b);
const BACKENDS = ["memory", "file", "redis", "rabbitmq"].filter((name) => DEPLOYMENTS[name] ?? true);

describe.each(BACKENDS)("subscribers on %s", (backend) => {
  const urls = enginesForSuite(backend);
  const scenario = (title, play) =>
    test.concurrent(title, ({ expect, onTestFinished }) => {
      const f = fleet(urls, onTestFinished);
      const hasRun = (messages, runs = f.runs) => expect.poll(() => ascending(runs)).toEqual(messages);
      return play({ ...f, expect, hasRun });
    });

  scenario("a rolling deploy that adds a condition, and its rollback, run each message once", async (f) => {
    const first = await f.subscribe({});
    const second = await f.subscribe({ when: isEven });
    await f.publish(1, 2, 3, 4);
    await f.hasRun([1, 2, 3, 4]);
    await first.stop();
    await f.publish(5, 6);
    await f.hasRun([1, 2, 3, 4, 6]);
    await f.subscribe({});
    await f.publish(7, 8);
    await second.stop();
    await f.hasRun([1, 2, 3, 4, 5, 6, 7, 8]);
    f.expect(second.runs.filter(isOdd)).toEqual([]);
  });

  scenario("a FIFO subscriber keeps its order through a stop-then-start deploy and its rollback", async (f) => {
    const queue_config = { type: "fifo" };
    await (await f.subscribe({ queue_config })).stop();
    await f.publish(1, 2, 3, 4);
    const second = await f.subscribe({ queue_config, when: isEven });
    await f.publish(5, 6);
    await f.hasRun([2, 4, 6]);
    await second.stop();
    await f.publish(7, 8);
    await f.subscribe({ queue_config });
    await f.expect.poll(() => f.runs).toEqual([2, 4, 6, 7, 8]);
  });

  scenario("two workers with different conditions get their own messages, and one can restart alone", async (f) => {
    const [odd, even] = [await f.subscribe({ when: isOdd }), await f.subscribe({ when: isEven })];
    await f.publish(1, 2, 3, 4, 5, 6);
    await Promise.all([f.hasRun([1, 3, 5], odd.runs), f.hasRun([2, 4, 6], even.runs)]);
    await odd.stop();
    await f.publish(7, 8, 9, 10);
    await f.hasRun([2, 4, 6, 8, 10], even.runs);
    await f.hasRun([7, 9], (await f.subscribe({ when: isOdd })).runs);
  });

  scenario("two triggers that begin at the same moment run each message once", async (f) => {
    await Promise.all([f.subscribe({}), f.subscribe({ when: isEven })]);
    await f.publish(1, 2, 3, 4, 5);
    await f.hasRun([1, 2, 3, 4, 5]);
    f.expect((await f.bindings()).filter(({ aside_of }) => !aside_of)).toHaveLength(1);
  });
});
