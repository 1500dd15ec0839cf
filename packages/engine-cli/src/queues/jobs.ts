import type { InboxOverview } from "@iii-ts/jobs";
import { type JobView, stringifyJson } from "@iii-ts/protocol";
import { commandLine } from "../client/command-line.ts";
import { pagesOf } from "../client/pages.ts";
import { ifUnsupported } from "../client/unsupported.ts";
import { type Call, withEngine } from "../client/with-engine.ts";
import { Failure } from "../failure.ts";
import { printList } from "../terminal/list.ts";
import type { Column } from "../terminal/table.ts";
import { json } from "../terminal/text.ts";
import { age, span } from "../terminal/time.ts";
import { addressOf, type QueueOptions, selectInboxes } from "./inboxes.ts";

type Status = JobView["status"];

const UNFINISHED: Status[] = ["running", "waiting", "delayed", "dead"];

const ENOUGH_TO_MEASURE = 100;

export const ID: Column<JobView> = { title: "ID", cell: (job) => job.message_id };
export const FUNCTION: Column<JobView> = { title: "FUNCTION", cell: (job) => job.function_id };
export const FAILURES: Column<JobView> = { title: "FAILS", cell: (job) => job.failed_attempts, align: "right" };
export const ERROR: Column<JobView> = { title: "ERROR", cell: (job) => job.error?.message, shrinks: true };
export const PAYLOAD: Column<JobView> = { title: "PAYLOAD", cell: (job) => stringifyJson(job.data), shrinks: true };

/** Short pages are joined, because a table takes its widths from the first one. */
async function* jobsOf(
  call: Call,
  inboxes: InboxOverview[],
  statuses: Status[],
  options: QueueOptions,
): AsyncGenerator<JobView[]> {
  let held: JobView[] = [];
  for (const status of statuses) {
    for (const inbox of inboxes) {
      const request = { ...addressOf(inbox), status };
      const pages = pagesOf<{ jobs: JobView[] }>(call, "iii::queue::list_jobs", request, options);
      for await (const { jobs, cursor } of pages) {
        held.push(...jobs);
        if (cursor === undefined && held.length < ENOUGH_TO_MEASURE) continue;
        yield held;
        held = [];
      }
    }
  }
  yield held;
}

export function listJobs(name: string, options: QueueOptions & { status?: Status }): Promise<void> {
  const { status } = options;
  return withEngine(options, async (call) => {
    const inboxes = await selectInboxes(call, name, options);
    await printList(options, {
      columns: [
        ID,
        { title: "STATUS", cell: (job) => (job.run_at ? `delayed ${span(job.run_at - Date.now())}` : job.status) },
        FUNCTION,
        { title: "AGE", cell: (job) => age(job.enqueued_at), align: "right" },
        FAILURES,
        ERROR,
        PAYLOAD,
      ],
      empty: `${json(name)} has no ${status ?? "unfinished"} jobs.`,
      pages: jobsOf(call, inboxes, status ? [status] : UNFINISHED, options),
    }).catch((error) => {
      ifUnsupported(error);
      const counts = commandLine(options, "queue list");
      const dead = commandLine(options, "dlq list", [name]);
      throw new Failure(
        `The adapter of ${json(name)} cannot list these jobs. For counts: ${counts}\nFor its dead letters: ${dead}`,
        "refused",
      );
    });
  });
}

export function listDeadLetters(name: string | undefined, options: QueueOptions): Promise<void> {
  return withEngine(options, async (call) => {
    const inboxes = (await selectInboxes(call, name, options)).filter(({ dead }) => dead !== 0);
    await printList(options, {
      columns: [
        ...(name === undefined ? [{ title: "NAME", cell: (job: JobView) => job.queue }] : []),
        ID,
        FUNCTION,
        { title: "DIED", cell: (job) => job.failed_at && `${age(job.failed_at)} ago`, align: "right" },
        FAILURES,
        ERROR,
        PAYLOAD,
      ],
      empty: name === undefined ? "There are no dead letters." : `${json(name)} has no dead letters.`,
      pages: jobsOf(call, inboxes, ["dead"], options),
    });
  });
}
