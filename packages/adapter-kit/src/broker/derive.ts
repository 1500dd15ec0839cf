import { randomUUID } from "node:crypto";
import {
  type Clock,
  type Inbox,
  inboxKey,
  type Logger,
  type NewJob,
  notApplied,
  type QueueAdapter,
  type Receipt,
  receipts,
} from "@iii-ts/core";
import { inCallOrder, PumpConsumer } from "@iii-ts/core/adapter";
import { ignore, messageOf } from "@iii-ts/core/protocol";
import type { Broker, BrokerMessage } from "./broker.ts";
import { withDeadlines } from "./deadlines.ts";
import { Directory } from "./directory.ts";
import { seal } from "./envelope.ts";
import { Puller } from "./puller.ts";

/** The part of a message that a job's body may fill. The rest is kept for its other fields. */
const BODY_SHARE = 15 / 16;
/** Keeps the engine's own records apart from the directory. */
const ENGINE_RECORDS = "engine/";

/** Makes a queue adapter of a broker. Jobs keep their order within each function. */
export function deriveQueueAdapter({ clock, log }: { clock: Clock; log: Logger }, given: Broker): QueueAdapter {
  const broker = withDeadlines(given);
  const { guarantees, records } = broker;
  const directory = new Directory(broker);
  const consumers = new Map<PumpConsumer, { key: string; puller: Puller }>();

  async function copiesOf(
    jobs: readonly NewJob[],
  ): Promise<{ inbox: Inbox; functionId?: string; message: BrokerMessage }[]> {
    const copies = [];
    const topics = new Map<string, Inbox[]>();
    for (const { to, ...content } of jobs) {
      let inboxes = [to as Inbox];
      if (!("queue" in to || "subscription" in to)) {
        inboxes = topics.get(to.topic) ?? (await directory.subscriptionsOf(to.topic));
        topics.set(to.topic, inboxes);
      }
      for (const inbox of inboxes) {
        const { functionId } = content;
        const channel = await directory.channelFor(inbox, functionId);
        copies.push({
          inbox,
          functionId,
          message: seal(channel, randomUUID(), { ...content, attempts: 0, interruptions: 0 }),
        });
      }
    }
    return copies;
  }

  const enqueue = inCallOrder(async (jobs): Promise<Receipt[]> => {
    const copies = await copiesOf(jobs).catch((error) => Promise.reject(notApplied(messageOf(error), error)));
    await broker.publish(copies.map(({ message }) => message));
    for (const [consumer, { key, puller }] of consumers) {
      const own = copies.filter(({ inbox }) => inboxKey(inbox) === key);
      for (const { functionId } of own) puller.expect(functionId);
      if (own.length > 0) consumer.wake();
    }
    return jobs.map(({ id }) => ({ id, isDuplicate: false }));
  });

  return {
    shape: "adapter",
    guarantees,
    honours: new Set(["routing"]),
    limits: { bodyBytes: Math.floor(broker.messageBytes * BODY_SHARE) },
    enqueue: (jobs) => enqueue(jobs).then(receipts),
    async subscribe(inbox, deliver, { joinBudget } = {}) {
      const puller = new Puller(broker, directory, inbox);
      const consumer: PumpConsumer = new PumpConsumer({
        store: {
          guarantees,
          heartbeatMs: broker.leaseMs / 3,
          exchange: (_, request) => puller.exchange(request),
          detach: (_, id) => directory.detach(inbox, id),
        },
        ...{ inbox, deliver, clock, log },
        allowance: joinBudget?.({ onTurn: () => consumer.wake(), keepsBodies: true }),
        onStored: ignore,
        onClosed: () => void consumers.delete(consumer),
      });
      consumers.set(consumer, { key: inboxKey(inbox), puller });
      await directory.attach(inbox, consumer.id).catch((error) => {
        consumer.stop();
        throw error;
      });
      return consumer;
    },
    unsubscribe: (subscription) => directory.unsubscribe(subscription),
    records: {
      async list(prefix) {
        const found = [...(await records.list(ENGINE_RECORDS + prefix))];
        return new Map(found.map(([name, value]) => [name.slice(ENGINE_RECORDS.length), value]));
      },
      put: (name, value) => records.put(ENGINE_RECORDS + name, value),
    },
    destroy() {
      for (const consumer of consumers.keys()) consumer.stop();
      return broker.destroy();
    },
  };
}
