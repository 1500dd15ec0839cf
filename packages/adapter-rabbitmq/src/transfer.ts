import type { Transfer } from "@iii-ts/core";
import type { RabbitMqContext } from "./context.ts";
import { RUNGS_MS } from "./jobs/placer.ts";

/** There is no dump: AMQP reads a message only by delivering it, which counts against the job. */
export function transferOf(context: RabbitMqContext): Transfer {
  const { link, names, declarer, topology, placer } = context;
  return {
    storeId: `${link.location} ${names.catalog}`,

    // Every adapter consumes this queue from the moment it opens.
    isOpenElsewhere: () =>
      context.read("count engines", async () => ((await declarer.look(names.due))?.consumerCount ?? 0) > 1),

    holdsUncounted: () =>
      context.read("count delayed jobs", async () => {
        const queues = [...RUNGS_MS.map((ms) => names.rung(ms)), names.due];
        for (const queue of queues) if ((await declarer.look(queue))?.messageCount) return true;
        return false;
      }),

    load: (inbox, { collecting, serial }, jobs) =>
      context.change("load jobs", async () => {
        await topology.needLane(inbox);
        if ("topic" in inbox && collecting) await topology.bind(inbox, serial);
        await placer.load(inbox, jobs);
      }),
  };
}
