import type { Logger } from "@iii-ts/core";
import { findWorker, underPath } from "@iii-ts/core/worker";
import { messageOf } from "@iii-ts/protocol";
import { settleCron } from "../compat/cron.ts";
import { refuseMovedSettings } from "../compat/moved-settings.ts";
import { settleStreamsAndPubsub } from "../compat/streams.ts";
import { HOUSEKEEPING_WORKERS, translateWorkerSettings } from "../compat/worker-settings.ts";
import { WorkerEntry } from "../entry/worker-entry.ts";
import type { Environment } from "../environment.ts";
import { importListed } from "../packages/import-package.ts";
import { loadWorker } from "../packages/workers.ts";
import { applyListenerDefaults, LISTENER } from "./listeners.ts";
import type { Outline } from "./outline.ts";

export interface LoadContext {
  baseDir: string;
  env: Environment;
  log: Logger;
  /** Collects the entries and keys of iii's that mean nothing here. */
  unneeded: Set<string>;
}

const DEFAULT_WORKERS = ["iii-state", "iii-queue", "iii-cron", "iii-workflow"];
const CONSOLE = "iii-console";

/** Imports what the config selects, and gives the workers to run, with their settings in our own spelling. */
export async function loadEntries(outline: Outline, context: LoadContext): Promise<WorkerEntry[]> {
  const { baseDir, env, log, unneeded } = context;
  for (const [index, specifier] of outline.imports.entries()) {
    await underPath(["imports", index], () => importListed(specifier, baseDir));
  }

  const entries: WorkerEntry[] = [];
  for (const { path, nameKey, name, config } of outline.workers ?? []) {
    if (HOUSEKEEPING_WORKERS.has(name) && !findWorker(name)) {
      unneeded.add(name);
      continue;
    }
    if (!config) refuseMovedSettings(name, path, baseDir);
    const entry = new WorkerEntry(await underPath([...path, nameKey], () => loadWorker(name, baseDir)), config, path);
    translateWorkerSettings(entry, unneeded);
    entries.push(entry);
  }

  await settleCron(entries, baseDir, unneeded);
  await settleStreamsAndPubsub({ entries, baseDir, unneeded });

  const unlisted = outline.workers ? [] : [...DEFAULT_WORKERS];
  if (!entries.some((entry) => entry.role === LISTENER)) unlisted.push(LISTENER);
  for (const name of unlisted) entries.push(new WorkerEntry(await loadWorker(name, baseDir), {}));

  const listeners = entries.filter((entry) => entry.role === LISTENER);
  applyListenerDefaults(listeners, outline.port, env, log);
  if (listeners.length === entries.length) {
    log.warn({}, "Only listed workers run, so there is no state and no queue. List iii-state and iii-queue");
  }
  return outline.workers ? entries : [...entries, ...(await defaultConsole(listeners, context))];
}

/**
 * The config does not ask for this console, so its failure never stops a start, and it listens only on loopback.
 * If the listener takes any free port, so does the console.
 */
async function defaultConsole(
  [listener]: readonly WorkerEntry[],
  { baseDir, log }: LoadContext,
): Promise<WorkerEntry[]> {
  try {
    return [
      new WorkerEntry(await loadWorker(CONSOLE, baseDir), Number(listener?.settings.port) === 0 ? { port: 0 } : {}),
    ];
  } catch (error) {
    log.warn({ error: messageOf(error) }, "The engine runs without its console");
    return [];
  }
}
