import { setTimeout as sleep } from "node:timers/promises";
import { ConfigError, type InboxStats, type QueueAdapter } from "@iii-ts/core";
import type { QueueBackend } from "@iii-ts/core/worker";
import { unfinishedIn } from "@iii-ts/jobs";
import type { SettingsInForce } from "../settings/settings-in-force.ts";

/** Every engine on a shared backend goes by a change of settings after this long. */
export const SPREAD_MS = 2000;
const MOVE_MS = 500;

async function mayHoldJobs(adapter: QueueAdapter, stats: InboxStats | undefined, wasFifo: boolean): Promise<boolean> {
  if (!stats) return !adapter.inspect;
  const { delayed, running, dead, consumers } = stats;
  if (unfinishedIn(stats) + dead > 0) return true;
  // Such counts leave out what another engine has fetched, which for groups can be the whole backlog.
  if (running === undefined && consumers > 0 && wasFifo) return true;
  return delayed === undefined && ((await adapter.transfer?.holdsUncounted?.()) ?? false);
}

/** A count that leaves out fetched jobs also misses one that another engine is moving, so it is taken twice. */
async function mayHoldMovingJobs(
  adapter: QueueAdapter,
  queue: string,
  stats: InboxStats | undefined,
): Promise<boolean> {
  if (!stats?.consumers || stats.running !== undefined) return false;
  await sleep(MOVE_MS);
  return mayHoldJobs(adapter, await adapter.inspect?.stats({ queue }), false);
}

/**
 * Looks at the queues in use that the file gives new groups or keys, before it is declared. Throws a `ConfigError` if the
 * backend cannot regroup the jobs of one. Tells whether another engine is running any.
 */
export async function checkGroupChanges(
  backend: QueueBackend,
  settings: SettingsInForce,
  inUse: readonly string[],
): Promise<boolean> {
  const { adapter } = backend;
  const { inspect, control } = adapter;
  let isRunElsewhere = false;
  for (const queue of inUse) {
    const { message_group_field: field, per_key } = settings.inFile.settingsOf(queue);
    const { message_group_field: earlier, per_key: earlierKeys } = settings.storedFor(queue);
    const hasNewKeys = per_key !== undefined && per_key.field !== earlierKeys?.field;
    if (!hasNewKeys && (field === undefined || field === earlier)) continue;
    const stats = await inspect?.stats({ queue });
    isRunElsewhere ||= (stats?.consumers ?? 0) > 0;
    if (control?.regroup) continue;
    const hasBacklog =
      (await mayHoldJobs(adapter, stats, earlier !== undefined)) || (await mayHoldMovingJobs(adapter, queue, stats));
    if (!hasBacklog) continue;
    const past = earlier === undefined ? "not in groups" : `grouped by ${JSON.stringify(earlier)}`;
    throw new ConfigError(
      ["queue_configs", settings.inFile.nameFor(queue) ?? queue],
      `UNSUPPORTED: The queue ${JSON.stringify(queue)} may hold jobs that are ${past}, and the "${backend.name}" adapter cannot regroup them. Declare the FIFO queue under a new name: the old one drains under its own settings. Or first let its jobs finish, delayed ones and dead letters too, and stop its engines.`,
    );
  }
  return isRunElsewhere;
}
