import "@iii-ts/adapter-rabbitmq";
import "@iii-ts/adapter-redis";
import { describe, expect, onTestFinished, test } from "vitest";
import { hasRabbitMq, startRabbitMq } from "../../../../test-support/rabbitmq.ts";
import { hasRedis } from "../../../../test-support/redis.ts";
import { ownRedis } from "../../../../test-support/redis-adapters.ts";
import { startSentinel } from "../../../../test-support/redis-deployments.ts";
import { fail } from "../../../../test-support/test-engine.ts";
import { hasBrowser, useBrowser } from "../../test-support/browser.ts";
import { consoleEngine } from "../../test-support/console-engine.ts";

const ADA = { scope: "users", key: "ada" };
const queue_configs = { pay: { max_retries: 1 }, mail: {}, images: {} };

function onRedis(config) {
  const adapter = { name: "redis", config };
  return { state: { adapter }, queue: { adapter, queue_configs } };
}

describe.skipIf(!hasBrowser)("deployments in the browser", () => {
  const open = useBrowser();

  test.skipIf(!hasRedis)("two engines' consoles show the same, though the workers are all on one", async () => {
    const settings = onRedis({ redis_url: (await ownRedis()).url });
    const [a, b] = await Promise.all([consoleEngine(settings), consoleEngine(settings)]);
    const { record, bind, enqueue, publish } = a.worker("shop", { workerDescription: "Takes the orders" });
    record("charge", () => fail("declined"));
    record("mail", () => fail("RETRY_AFTER 600000: busy"));
    bind("durable:subscriber", "audti", { topic: "orders" });
    await Promise.all([enqueue("pay", "charge", 1), enqueue("mail", "mail", 2), enqueue("images", "resize", 3)]);
    await publish("orders", 4);
    const tabs = await Promise.all([open(a.url), open(b.url)]);

    /** Ages, rates and "serves this page" are all that may differ. */
    const steady = (text) =>
      text.replace(/\d+ (s|min)\b|[\d.]+\/s|–|· serves this page|Throughput.*?now/gs, "").replace(/\s+/g, " ");
    async function expectBothToShow(...texts) {
      for (const text of texts) await Promise.all(tabs.map(({ shows }) => shows(text)));
      const textsOfTabs = () => Promise.all(tabs.map(async ({ freshText }) => steady(await freshText())));
      await expect.poll(async () => new Set(await textsOfTabs()), { interval: 200 }).toHaveProperty("size", 1);
    }
    await expectBothToShow(
      /1 ×\s+declined/,
      /mail Queue · Failing.*busy/s,
      /No worker.*resize/s,
      "audti",
      /Workers\s+1/,
      a.url,
      b.url,
    );
    for (const { follow } of tabs) await follow("Workers").then(() => follow("shop"));
    await expectBothToShow("Takes the orders", "Functions of shop", '{"topic":"orders"}');

    await a.engine.shutdown();
    await tabs[1].shows("shop is not connected");
  });

  test.skipIf(!hasRedis)("on Sentinel, a sign-in and a draft outlast a failover", async () => {
    const redis = await startSentinel();
    onTestFinished(() => redis.stop());
    const { url, engine } = await consoleEngine({ ...onRedis(redis.settings), listener: { token: "sesame" } });
    const { page, signIn, shows, press } = await open(url, "#/state?scope=users&key=ada");
    await signIn("sesame");
    await page.getByLabel("Value as JSON").fill("42");

    // One sentinel cannot reach a quorum of two, so the failover waits until the outage has been seen.
    const setQuorum = (count) => redis.sentinel.cli("sentinel", "set", "main", "quorum", count);
    await setQuorum(2);
    await redis.master.kill();
    await shows(/Backend down.*your sign-in cannot be checked/s);
    await setQuorum(1);
    await expect.poll(() => engine.call("state::set", { ...ADA, key: "probe", value: 1 })).toBeDefined();
    await shows("Live");
    await press("Save");
    await shows("Saved users / ada.");
    expect(await engine.call("state::get", ADA)).toBe(42);
  });

  test.skipIf(!hasRabbitMq)(
    "on RabbitMQ, dead letters are handled by error, and an outage is not shown as zeros",
    async () => {
      const broker = await startRabbitMq();
      onTestFinished(() => broker.stop());
      const adapter = { name: "rabbitmq", config: { amqp_url: broker.url } };
      const { url, worker, inbox } = await consoleEngine({ queue: { adapter, queue_configs } });
      const { record, enqueue } = worker();
      const runs = record("charge", (error) => runs.length <= 3 && fail(error));
      for (const error of ["declined", "declined", "timeout"]) await enqueue("pay", "charge", error);
      await expect.poll(() => inbox("pay")).toMatchObject({ dead: 3 });

      const { shows, text, press, confirm, follow } = await open(url, "#/queues?name=pay&job=gone");
      await shows(/2 ×\s+declined.*That job is not on this page/s);
      expect(await text()).not.toMatch(/Pause|Purge/);
      await press("Redrive… timeout");
      await confirm("Redrive");
      await expect.poll(() => runs.slice(3)).toEqual(["timeout"]);
      await press("Discard all…");
      await shows("Discard 2 dead letters of pay?");
      await confirm("Discard");
      await shows("No dead letters");

      await follow("Overview");
      await broker.kill();
      await shows(/\(rabbitmq\) cannot be reached.*Waiting\s+–.*Dead letters\s+–/s);
      expect(await text()).not.toMatch(/Nothing is stuck|NOT_APPLIED/);
    },
    120_000,
  );
});
