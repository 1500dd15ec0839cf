import { randomUUID } from "node:crypto";
import { createRequire } from "node:module";

const amqp = createRequire(new URL("../../../packages/adapter-rabbitmq/package.json", import.meta.url))("amqplib");

async function withChannel({ url }, use) {
  const connection = await amqp.connect(url);
  return use(await connection.createConfirmChannel()).finally(() => connection.close());
}

/** AMQP cannot ask for the length of a stream, so this adds a marker and reads up to it. */
async function readQueue(channel, name, isStream) {
  const marker = Buffer.from(randomUUID());
  const messages = [];
  channel.sendToQueue(name, marker);
  await channel.prefetch(10_000);
  return new Promise((resolve) => {
    const read = (message) => (message.content.equals(marker) ? resolve([...messages]) : messages.push(message));
    channel.consume(name, read, { arguments: isStream ? { "x-stream-offset": "first" } : {} });
  });
}

/** A broker's lasting queues with their messages, and its bindings. */
export async function saveRabbitMq(server) {
  const definitions = JSON.parse(await server.ctl("export_definitions", "-"));
  const queues = [];
  for (const { name, arguments: settings } of definitions.queues) {
    if ("x-expires" in settings) continue;
    const isStream = settings["x-queue-type"] === "stream";
    const messages = await withChannel(server, (channel) => readQueue(channel, name, isStream));
    queues.push({ name, settings, messages: messages.map(({ content }) => content.toString("latin1")) });
  }
  return { queues, bindings: definitions.bindings };
}

/** Every queue's delay has passed since, so its messages go where the broker would have sent them. */
export function loadRabbitMq(server, { queues, bindings }) {
  return withChannel(server, async (channel) => {
    for (const { name, settings } of queues) await channel.assertQueue(name, { arguments: settings });
    for (const { destination, source, routing_key } of bindings)
      await channel.bindQueue(destination, source, routing_key);
    const nextOf = ({ settings }) => settings["x-dead-letter-routing-key"];
    for (const queue of [...queues.filter((each) => !nextOf(each)), ...queues.filter(nextOf)]) {
      for (const message of queue.messages) {
        channel.sendToQueue(nextOf(queue) ?? queue.name, Buffer.from(message, "latin1"), { persistent: true });
      }
      await channel.waitForConfirms();
    }
  });
}
