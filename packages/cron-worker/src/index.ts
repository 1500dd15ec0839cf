import { ConfigError, registerWorker, settings, type WorkerDefinition } from "@iii-ts/core";
import { offlineRetention } from "@iii-ts/jobs";
import { Scheduler } from "./scheduler.ts";

const NAME = "iii-cron";

export interface CronWorkerConfig {
  offline_retention: number;
}

function needsRecords(): ConfigError {
  return new ConfigError(
    [],
    "UNSUPPORTED: iii-cron keeps its schedules with state. List an iii-state whose adapter has transactions, such as file.",
  );
}

export const cronWorker: WorkerDefinition<CronWorkerConfig> = {
  name: NAME,
  role: NAME,
  aliases: ["cron", "modules::cron::CronModule"],
  package: "@iii-ts/cron-worker",
  schema: settings({ offline_retention: offlineRetention }),
  create(engine, config) {
    let scheduler: Scheduler | undefined;
    // Made on first use: the state worker may be listed later, and a listener earlier.
    const schedules = (): Scheduler => {
      if (!engine.records) throw needsRecords();
      scheduler ??= new Scheduler(engine, engine.records, config.offline_retention);
      return scheduler;
    };
    if (engine.triggers.providerOf("cron")) throw new ConfigError([], "iii-cron is listed twice. Remove one entry.");
    engine.registerTriggerType(
      {
        id: "cron",
        description: "Runs a function on a schedule",
        register: (trigger) => schedules().register(trigger),
        unregister: (trigger, end) => scheduler?.unregister(trigger, end),
      },
      NAME,
    );
    const check = (): void => {
      const stores = engine.plannedBackends.filter(({ kind }) => kind === "state");
      if (stores.every(({ lacks }) => lacks?.includes("transactional"))) throw needsRecords();
    };
    return { check, serve: () => void schedules(), drain: (deadline) => scheduler?.drain(deadline) };
  },
};

registerWorker(cronWorker);
