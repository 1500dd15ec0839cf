import { ConfigError, type WorkerDefinition } from "@iii-ts/core";
import { findWorker, registeredWorkers } from "@iii-ts/core/worker";
import { importPackage, notInstalled } from "./import-package.ts";

/** The names that select each first-party package. The first is its worker's own. */
const NAMES_BY_PACKAGE: Record<string, [string, ...string[]]> = {
  "@iii-ts/worker-manager": ["iii-worker-manager", "modules::worker::WorkerModule"],
  "@iii-ts/state-worker": ["iii-state", "state", "modules::state::StateModule"],
  "@iii-ts/queue-worker": ["iii-queue", "queue", "modules::queue::QueueModule", "modules::event::EventModule"],
  "@iii-ts/exec-worker": ["iii-exec", "modules::shell::ExecModule"],
  "@iii-ts/cron-worker": ["iii-cron", "cron", "modules::cron::CronModule"],
  "@iii-ts/http-worker": ["iii-http", "http", "modules::api::RestApiModule"],
  "@iii-ts/pubsub-worker": ["iii-pubsub", "pubsub", "modules::pubsub::PubSubModule"],
  "@iii-ts/stream-worker": ["iii-stream", "modules::stream::StreamModule", "modules::streams::StreamModule"],
  "@iii-ts/workflow-worker": ["iii-workflow"],
  "@iii-ts/console-worker": ["iii-console"],
};

function unknownWorker(name: string): ConfigError {
  const firstParty = Object.values(NAMES_BY_PACKAGE).map(([own]) => own);
  const known = new Set([...firstParty, ...registeredWorkers().map((worker) => worker.name)]);
  return new ConfigError(
    [],
    `There is no worker "${name}". Available: ${[...known].join(", ")}. Remove the entry, or list the package or file that registers it under "imports".`,
  );
}

export async function loadWorker(name: string, baseDir: string): Promise<WorkerDefinition> {
  const [specifier] = Object.entries(NAMES_BY_PACKAGE).find(([, names]) => names.includes(name)) ?? [];
  if (specifier && !findWorker(name) && !(await importPackage(specifier, baseDir))) {
    throw new ConfigError([], notInstalled(specifier, baseDir));
  }
  const definition = findWorker(name);
  if (!definition) throw unknownWorker(name);
  return definition;
}
