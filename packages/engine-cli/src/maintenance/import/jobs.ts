import { type Dump, type Inbox, inboxKey, type MovedJob, type Transfer } from "@iii-ts/core";
import type { OpenEntry } from "@iii-ts/maintenance";
import { Failure } from "../../failure.ts";
import type { Source } from "../../iii-data/sources.ts";
import { Inventory } from "../migrate/inventory.ts";
import { inboxesOf } from "./names.ts";
import { jobsOf, queuesIn } from "./queue-files.ts";
import { inPages, type Reading, targetOf } from "./reading.ts";

export interface ImportedJobs {
  inbox: Inbox;
  target: OpenEntry;
  jobs: MovedJob[];
}

function fitted(inbox: Inbox, jobs: readonly MovedJob[], { findings }: Reading): MovedJob[] {
  if ("topic" in inbox) return jobs.map((job) => ({ ...job, functionId: undefined }));
  for (const { id, functionId } of jobs) {
    if (!functionId) findings.leaveOut(`The job ${id} of ${JSON.stringify(inbox.queue)}`, "It names no function.");
  }
  return jobs.filter(({ functionId }) => functionId);
}

export async function* jobsIn(source: Source, reading: Reading): AsyncGenerator<ImportedJobs> {
  const { choices, findings } = reading;
  for await (const [name, queue] of queuesIn(source, findings)) {
    let routes: Omit<ImportedJobs, "jobs">[] | undefined;
    for await (const page of inPages(jobsOf(name, queue, findings), ({ body }) => body.length)) {
      // Only now, so that nobody is asked about a queue with no job.
      routes ??= findings.attempt(
        () => `The queue ${JSON.stringify(name)} in ${source.location}`,
        () => inboxesOf(name, choices, findings).map((inbox) => ({ inbox, target: targetOf(inbox, reading) })),
      );
      if (!routes) break;
      for (const route of routes) yield { ...route, jobs: fitted(route.inbox, page, reading) };
    }
  }
}

/** Adds jobs behind those that an inbox has. A job that it holds already is not added again. */
export class JobCopy {
  readonly #expected = new Inventory();
  readonly #filled = new Map<string, Omit<ImportedJobs, "jobs"> & { ids: Set<string> }>();

  async write({ inbox, target, jobs }: ImportedJobs): Promise<void> {
    const transfer = target.transfer as Transfer;
    const exists = await target.queue?.inspect?.stats(inbox);
    // A subscription collects from the first start, so that it misses nothing until its worker is back.
    const fresh = { collecting: "topic" in inbox, serial: false, paused: false };
    const switches = exists ? await (transfer.dump as Dump).switches(inbox) : fresh;
    const filled = this.#filled.get(inboxKey(inbox)) ?? { inbox, target, ids: new Set() };
    this.#filled.set(inboxKey(inbox), filled);
    const unseen = jobs.filter(({ id }) => !filled.ids.has(id) && filled.ids.add(id));
    this.#expected.add({ inbox, switches, jobs: unseen });
    await transfer.load(inbox, switches, unseen);
  }

  /** Reads back every field of every job that was written, and their order. */
  async verify(): Promise<void> {
    const found = new Inventory();
    for (const { inbox, target, ids } of this.#filled.values()) {
      const dump = target.transfer?.dump as Dump;
      const switches = await dump.switches(inbox);
      found.add({ inbox, switches, jobs: [] });
      for await (const jobs of dump.jobs(inbox))
        found.add({ inbox, switches, jobs: jobs.filter(({ id }) => ids.has(id)) });
    }
    const difference = found.differenceFrom(this.#expected);
    if (difference) throw new Failure(`The copy of ${difference} differs from the source.`);
  }
}
