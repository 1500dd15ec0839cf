import { registerWorker, settings, type WorkerDefinition } from "@iii-ts/core";
import { offlineRetention } from "@iii-ts/jobs";
import { DECLARED } from "./progress.ts";
import { Scheduler } from "./scheduler.ts";

const NAME = DECLARED.worker;

export interface CronWorkerConfig {
  offline_retention: number;
}

export const cronWorker: WorkerDefinition<CronWorkerConfig> = {
  name: NAME,
  originalName: NAME,
  aliases: ["cron", "modules::cron::CronModule"],
  package: "@iii-ts/cron-worker",
  schema: settings({ offline_retention: offlineRetention }),
  create(engine, config) {
    const scheduler = new Scheduler(engine, config.offline_retention);
    engine.registerTriggerType(
      {
        id: "cron",
        description: "Runs a function on a schedule",
        register: (trigger) => scheduler.register(trigger),
        unregister: (trigger, end) => scheduler.unregister(trigger, end),
      },
      NAME,
    );
    return scheduler;
  },
};

registerWorker(cronWorker);
