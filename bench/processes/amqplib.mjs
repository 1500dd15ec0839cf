import { connect } from "amqplib";
import { CONCURRENCY, consumer, producer } from "./workload.mjs";

const QUEUE = "bare";

async function openChannel(url) {
  const channel = await (await connect(url, { noDelay: true })).createConfirmChannel();
  await channel.assertQueue(QUEUE, { durable: true, arguments: { "x-queue-type": "quorum" } });
  return channel;
}

export async function sender({ url }) {
  const channel = await openChannel(url);
  return producer(
    (payload) =>
      new Promise((resolve, reject) => {
        channel.sendToQueue(QUEUE, Buffer.from(JSON.stringify(payload)), { persistent: true }, (error) =>
          error ? reject(error) : resolve(),
        );
      }),
  );
}

export async function worker({ url }) {
  const channel = await openChannel(url);
  const { handle, methods } = consumer();
  await channel.prefetch(CONCURRENCY);
  await channel.consume(QUEUE, async (message) => {
    await handle(JSON.parse(message.content));
    channel.ack(message);
  });
  return methods;
}
