import { afterAll, beforeAll, describe, expect, it, onTestFinished } from "vitest";
import { hasRabbitMq, startRabbitMq } from "../../../test-support/rabbitmq.ts";
import { job, newPrefix, openRabbitMq, receive } from "../../../test-support/rabbitmq-rig.ts";

const CHANNEL_MAX = 6;

describe.skipIf(!hasRabbitMq)("a deployment that has grown", () => {
  let broker;
  beforeAll(async () => {
    broker = await startRabbitMq({ config: [`channel_max = ${CHANNEL_MAX}`] });
  });
  afterAll(() => broker?.stop());

  it("serves more subscriptions than one connection has channels, and refuses those past its limit", async () => {
    const adapter = await openRabbitMq({ url: broker.url, prefix: newPrefix() });
    const subscribe = (n) => receive(adapter, { inbox: { topic: "news", subscription: `reader-${n}` }, serial: true });
    const readers = await Promise.all(Array.from({ length: 4 * CHANNEL_MAX }, (_, n) => subscribe(n)));
    await expect(subscribe("more")).rejects.toThrow(`at most ${4 * CHANNEL_MAX} queues and subscriptions`);
    await adapter.enqueue([job("a", { to: { topic: "news" } })]);
    await expect.poll(() => readers.map(({ ids }) => ids().join())).toEqual(readers.map(() => "a"));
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
