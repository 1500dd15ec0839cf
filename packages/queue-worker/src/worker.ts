import type { WorkerDefinition } from "@iii-ts/core";
import { oncePerEngine, promisedBy, type QueueBackend } from "@iii-ts/core/worker";
import { jobsOf, originOf } from "@iii-ts/jobs";
import { checkPlacement, homesOf } from "@iii-ts/maintenance";
import { type QueueWorkerConfig, queueWorkerConfig } from "./config.ts";
import { registerProducers, registerSubscriberTrigger, WORKER_NAME } from "./functions.ts";
import { checkSupport, Partition } from "./partition.ts";
import { type Entry, Router } from "./router.ts";

const routerOf = oncePerEngine((engine) => {
  const router = new Router();
  registerProducers(engine, router);
  registerSubscriberTrigger(engine, router);
  return router;
});

export const queueWorker: WorkerDefinition<QueueWorkerConfig> = {
  name: WORKER_NAME,
  role: WORKER_NAME,
  adapterKind: "queue",
  aliases: ["queue", "modules::queue::QueueModule"],
  package: "@iii-ts/queue-worker",
  schema: queueWorkerConfig,
  async create(engine, config) {
    const entry: Entry = {};
    const share = routerOf(engine).claim(entry, config);
    const openBackend = await engine.prepareBackend(
      "queue",
      config.adapter,
      (held) =>
        "queue" in held ? share.ownsQueue(held.queue) : "topic" in held && share.ownsTopic(originOf(held).topic),
      config.allow_other_data,
    );
    const promised = promisedBy(engine.plannedBackends.at(-1));
    if (promised) checkSupport(promised, config);
    let backend: QueueBackend | undefined;
    return {
      async start() {
        backend = await openBackend();
        entry.partition = new Partition(engine, backend, config, share);
        jobsOf(engine).add(entry.partition.asSource());
        const homes = homesOf(engine, "queue");
        if (homes) await checkPlacement(homes, engine.log);
        // Records in the state store can be reached only once every worker has started.
        if (backend.adapter.records) await entry.partition.upkeep.declare();
      },
      serve: () => entry.partition?.serve(),
      drain: (deadline) => entry.partition?.drain(deadline),
      stop: () => backend?.adapter.destroy(),
    };
  },
};
