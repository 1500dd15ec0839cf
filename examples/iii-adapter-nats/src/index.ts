import { type Broker, deriveQueueAdapter } from "@iii-ts/adapter-kit";
import { duration, type Records, registerAdapter, settings, z } from "@iii-ts/core";
import { AckPolicy, type JetStreamManager, jetstreamManager, RetentionPolicy } from "@nats-io/jetstream";
import { connect, type NatsConnection, nanos } from "@nats-io/transport-node";

const schema = settings({
  url: z.string().regex(/^(nats|tls):\/\/[^/@]+$/, "Expected a URL with no login, such as nats://nats.internal:4222."),
  stream: z
    .string()
    .regex(/^[\w-]+$/, "Expected letters, digits, _ and -.")
    .default("iii"),
  lease_ms: duration().pipe(z.number().min(1000)).default(30_000),
});
type Config = z.output<typeof schema>;

/** One subject for each record, in a stream that keeps only the last message of a subject. */
async function openRecords(manager: JetStreamManager, name: string): Promise<Records> {
  await manager.streams.add({ name, subjects: [`${name}.*`], max_msgs_per_subject: 1 });
  const subjectOf = (record: string): string => `${name}.r${Buffer.from(record).toString("hex")}`;
  return {
    async list(prefix) {
      const { state } = await manager.streams.info(name, { subjects_filter: ">" });
      const subjects = Object.keys(state.subjects ?? {}).filter((subject) => subject.startsWith(subjectOf(prefix)));
      const found = await Promise.all(
        subjects.map((last_by_subj) => manager.streams.getMessage(name, { last_by_subj })),
      );
      return new Map(found.flatMap((message) => (message ? [message.json<[string, string]>()] : [])));
    },
    async put(record, value) {
      if (value === undefined) await manager.streams.purge(name, { filter: subjectOf(record) });
      else await manager.jetstream().publish(subjectOf(record), JSON.stringify([record, value]));
    },
  };
}

/** One subject and one durable consumer for each channel, in a stream that deletes what is acknowledged. */
async function openBroker(nats: NatsConnection, { url, stream, lease_ms }: Config): Promise<Broker> {
  const manager = await jetstreamManager(nats);
  const client = manager.jetstream();
  await manager.streams.add({ name: stream, subjects: [`${stream}.*`], retention: RetentionPolicy.Workqueue });
  const declared = new Set<string>();
  return {
    guarantees: {
      survives: "process-kill",
      shared: true,
      location: `${url}, stream ${stream}`,
      notes: ["JetStream answers before it syncs, by default every two minutes, so a power loss can lose jobs."],
    },
    leaseMs: lease_ms,
    messageBytes: nats.info?.max_payload as number,
    records: await openRecords(manager, `${stream}_records`),
    publish: (messages) =>
      Promise.all(messages.map(({ channel, id, text }) => client.publish(`${stream}.${channel}`, text, { msgID: id }))),
    async pull(channel) {
      if (!declared.has(channel)) {
        const terms = { ack_policy: AckPolicy.Explicit, ack_wait: nanos(lease_ms), max_ack_pending: -1 };
        await manager.consumers.add(stream, {
          durable_name: channel,
          filter_subject: `${stream}.${channel}`,
          ...terms,
        });
      }
      // A pull that fails declares the consumer again, in case the server has lost it.
      declared.delete(channel);
      // The client's own `next` waits for a second at least, so this asks the server directly.
      const subject = `$JS.API.CONSUMER.MSG.NEXT.${stream}.${channel}`;
      // The timeout is short, because a pull that loses the race for the last message may get no answer.
      const message = await nats.request(subject, '{"batch":1,"no_wait":true}', { noMux: true, timeout: 1000 });
      declared.add(channel);
      const { reply } = message;
      if (!reply) return undefined;
      const tokens = reply.split(".");
      return {
        text: message.string(),
        // The count follows the consumer's name, in both forms of a reply subject.
        deliveries: Number(tokens[tokens.lastIndexOf(channel) + 1]),
        acknowledge: () => nats.request(reply, "+ACK", { timeout: 5000 }),
        extend: () => nats.request(reply, "+WPI", { timeout: 5000 }),
      };
    },
    destroy: () => nats.close(),
  };
}

registerAdapter({
  kind: "queue",
  name: "nats",
  schema,
  lacks: ["group", "blockGroup", "runAt", "priority", "dedupKey", "rateLimit", "perKey", "history", "retry"],
  async create(engine, config) {
    // With the client's own ping interval, it would stay on a dead connection for six minutes.
    const timing = { timeout: 5000, pingInterval: 2500, reconnectTimeWait: 250 };
    const nats = await connect({ servers: config.url, maxReconnectAttempts: -1, ...timing });
    try {
      return deriveQueueAdapter(engine, await openBroker(nats, config));
    } catch (error) {
      await nats.close();
      throw error;
    }
  },
});
