import { setTimeout as sleep } from "node:timers/promises";
import type { Dump, Inbox, InboxSwitches, MovedJob, QueueAdapter, Transfer } from "@iii-ts/core";
import { fitTo } from "@iii-ts/core/worker";
import type { OpenEntry } from "@iii-ts/maintenance";
import { LIMITS } from "@iii-ts/protocol";
import { refusal } from "../deployment.ts";
import type { Misfits } from "../migrate/capacity.ts";

/** How long a backend that has stopped delivering gets to go on. */
const QUIET_MS = 1000;
const PAGE = { limit: 1000, maxBytes: LIMITS.valueBytes };

/** Makes the refusals that can be foreseen. */
export async function checkJobs(inbox: Inbox, source: OpenEntry, target: OpenEntry, misfits: Misfits): Promise<void> {
  const dump = source.transfer?.dump;
  const hasDead = (await source.queue?.inspect?.stats(inbox))?.dead;
  if (!target.queue || (hasDead && !target.transfer)) {
    const what = target.queue ? "dead letters" : "undelivered events";
    throw refusal(`${target.label} cannot take the ${what} in ${source.label}. Deal with them under the old config.`);
  }
  if (!dump) return;
  const switches = await dump.switches(inbox);
  for await (const jobs of dump.jobs(inbox)) misfits.check({ target, inbox, switches, jobs });
}

/** The jobs go behind those that the target has, which keep their dedup keys and their places at the heads of groups. */
async function copyWhole(inbox: Inbox, dump: Dump, queue: QueueAdapter, transfer: Transfer): Promise<number> {
  const [keys, groups] = [new Set<string | undefined>(), new Set<string | undefined>()];
  const present = await queue.inspect?.stats(inbox);
  for await (const jobs of (present && transfer.dump?.jobs(inbox)) || []) {
    for (const { holdsKey, dedupKey, status, blocksGroup, group } of jobs) {
      if (holdsKey) keys.add(dedupKey);
      if (status === "pending" || blocksGroup) groups.add(group);
    }
  }
  const { collecting, serial, paused } = await dump.switches(inbox);
  const switches = { serial, collecting: collecting || !!present?.collecting, paused: paused || !!present?.paused };
  const yielding = (job: MovedJob): MovedJob => ({
    ...job,
    holdsKey: job.holdsKey && !keys.has(job.dedupKey),
    blocksGroup: job.blocksGroup && !groups.has(job.group),
  });
  let count = 0;
  for await (const jobs of dump.jobs(inbox)) {
    await transfer.load(inbox, switches, jobs.map(yielding));
    count += jobs.length;
  }
  return count;
}

/** Takes each job as a consumer would, and acknowledges it once the target has it. */
async function passOnWaiting(inbox: Inbox, source: QueueAdapter, target: OpenEntry): Promise<number> {
  const adapter = target.queue as QueueAdapter;
  let [count, underWay] = [0, 0];
  let failure: unknown;
  const consumer = await source.subscribe(inbox, async ({ attempts, interruptions, ...job }) => {
    underWay++;
    try {
      await adapter.enqueue([fitTo({ name: target.label, adapter }, { ...job, to: inbox }, Date.now())]);
      count++;
      return { type: "done" };
    } catch (error) {
      failure = error;
      consumer.want({ jobs: 0, bytes: 0 });
      return { type: "release", interrupted: false };
    } finally {
      underWay--;
    }
  });
  consumer.want({ jobs: PAGE.limit, bytes: PAGE.maxBytes });
  // Jobs that an engine left running come back once the time to take them up is over.
  const hasLeftJobs = async (): Promise<boolean> =>
    !failure && source.graceMs !== undefined && Boolean((await source.inspect?.stats(inbox))?.running);
  for (let before = -1; count !== before || underWay > 0 || (await hasLeftJobs()); await sleep(QUIET_MS))
    before = count;
  await consumer.close();
  if (failure) throw failure;
  return count;
}

async function passOnDead(
  inbox: Inbox,
  { deadLetters }: QueueAdapter,
  { queue, transfer }: OpenEntry,
): Promise<number> {
  for (let count = 0; ; ) {
    const { items = [] } = (await deadLetters?.list(inbox, PAGE)) ?? {};
    if (items.length === 0 || !transfer) return count;
    const { collecting = true, paused = false } = (await queue?.inspect?.stats(inbox)) ?? {};
    const switches: InboxSwitches = { collecting, paused, serial: false };
    await transfer.load(
      inbox,
      switches,
      items.toReversed().map((job) => ({ ...job, status: "dead" })),
    );
    await deadLetters?.discard(
      inbox,
      items.map(({ id }) => id),
    );
    count += items.length;
  }
}

/** Gives how many jobs moved. The source lets go of a job only once the target has it. */
export async function moveJobs(inbox: Inbox, source: OpenEntry, target: OpenEntry): Promise<number> {
  const from = source.queue as QueueAdapter;
  const dump = source.transfer?.dump;
  if (dump && target.transfer) {
    const count = await copyWhole(inbox, dump, target.queue as QueueAdapter, target.transfer);
    await from.inspect?.remove(inbox);
    return count;
  }
  const wasCollecting = (await from.inspect?.stats(inbox))?.collecting;
  const count = (await passOnWaiting(inbox, from, target)) + (await passOnDead(inbox, from, target));
  if ("topic" in inbox && !wasCollecting) await from.unsubscribe(inbox);
  return count;
}
