import type { Transfer } from "@iii-ts/core";
import type { Backend } from "./backend.ts";
import { RUNGS_MS } from "./jobs/router.ts";

/** There is no dump: AMQP reads a message only by delivering it, which counts against the job. */
export function transferOf(backend: Backend): Transfer {
  const { link, names, topology, router } = backend;
  return {
    storeId: `${link.location} ${names.catalog}`,

    // Every adapter consumes this queue from the moment it opens.
    isOpenElsewhere: () =>
      backend.read("count engines", async () => ((await topology.look(names.due))?.consumerCount ?? 0) > 1),

    holdsUncounted: () =>
      backend.read("count delayed jobs", async () => {
        for (const ms of RUNGS_MS) if ((await topology.look(names.rung(ms)))?.messageCount) return true;
        return false;
      }),

    load: (inbox, { collecting, serial }, jobs) =>
      backend.change("load jobs", async () => {
        await topology.needLane(inbox);
        if ("topic" in inbox && collecting) await topology.bind(inbox, serial);
        await router.load(inbox, jobs);
      }),
  };
}
