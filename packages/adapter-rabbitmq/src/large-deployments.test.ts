import { afterAll, beforeAll, describe, expect, it, onTestFinished } from "vitest";
import { engineWith, recorded } from "../../../test-support/embedded-engine.ts";
import { hasRabbitMq, startRabbitMq } from "../../../test-support/rabbitmq.ts";
import { newPrefix, openRabbitMq } from "../../../test-support/rabbitmq-rig.ts";

const CHANNEL_MAX = 6;

describe.skipIf(!hasRabbitMq)("a deployment that has grown", () => {
  let broker;
  beforeAll(async () => {
    broker = await startRabbitMq({ config: [`channel_max = ${CHANNEL_MAX}`] });
  });
  afterAll(() => broker?.stop());

  it("serves more subscriptions than one connection has channels, and refuses those past its limit", async () => {
    const adapter = { name: "rabbitmq", config: { url: broker.url, prefix: newPrefix() } };
    const engine = await engineWith({ "iii-queue": { adapter, topics: ["*"], subscriber_defaults: { type: "fifo" } } });
    const subscribe = async (function_id) => {
      const messages = recorded(engine, function_id);
      await engine.registerTrigger({ type: "durable:subscriber", function_id, config: { topic: "news" } });
      return messages;
    };
    const readers = await Promise.all(Array.from({ length: 4 * CHANNEL_MAX }, (_, n) => subscribe(`reader-${n}`)));
    await expect(subscribe("more")).rejects.toThrow(`at most ${4 * CHANNEL_MAX} queues and subscriptions`);
    await engine.call("iii::durable::publish", { topic: "news", data: "a" });
    await expect.poll(() => readers).toEqual(readers.map(() => ["a"]));
  });

  it("names the command that a node needs which joined its cluster later", async () => {
    const prefix = newPrefix();
    await openRabbitMq({ url: broker.url, prefix });
    const later = await startRabbitMq({ joins: broker });
    onTestFinished(later.stop);
    const refusal = await openRabbitMq({ url: later.url, prefix }).catch(({ message }) => message);
    expect(refusal).toContain(`rabbitmq-streams add_replica --vhost VHOST ${prefix}.catalog NODE`);
    expect(refusal).not.toContain("credentials");
  });
});
