import { type AttemptView, type JobView, stringifyJson } from "@iii-ts/protocol";
import { commandLine } from "../client/command-line.ts";
import type { EngineCommandOptions } from "../client/command-options.ts";
import { pagesOf } from "../client/pages.ts";
import { type Call, withEngine } from "../client/with-engine.ts";
import { Failure } from "../failure.ts";
import { printList } from "../terminal/list.ts";
import { print } from "../terminal/output.ts";
import { type Column, Table } from "../terminal/table.ts";
import { json } from "../terminal/text.ts";
import { age, took } from "../terminal/time.ts";
import { ERROR, FAILURES, FUNCTION, ID, PAYLOAD } from "./jobs.ts";

interface HistoryOptions extends EngineCommandOptions {
  function?: string;
  tag?: string[];
}

const STATUS: Column<JobView> = { title: "STATUS", cell: (job) => job.status };
const ENDED: Column<JobView> = {
  title: "ENDED",
  cell: (job) => job.finished_at && `${age(job.finished_at)} ago`,
  align: "right",
};
const TAGS: Column<JobView> = { title: "TAGS", cell: (job) => job.tags?.join(" "), shrinks: true };
const RESULT: Column<JobView> = {
  title: "RESULT",
  cell: (job) => ("result" in job ? stringifyJson(job.result) : undefined),
  shrinks: true,
};

const ATTEMPT_COLUMNS: Column<AttemptView>[] = [
  { title: "ATTEMPT", cell: ({ attempt }) => attempt, align: "right" },
  { title: "STARTED", cell: ({ started_at }) => new Date(started_at).toISOString() },
  { title: "TOOK", cell: ({ started_at, ended_at }) => took(ended_at - started_at), align: "right" },
  { title: "OUTCOME", cell: ({ error }) => error?.message ?? "done", shrinks: true },
];

async function* finishedJobs(call: Call, queue: string, options: HistoryOptions): AsyncGenerator<JobView[]> {
  const request = { queue, function_id: options.function, tags: options.tag };
  for await (const { jobs } of pagesOf<{ jobs: JobView[] }>(call, "iii::queue::list_history", request, options))
    yield jobs;
}

export function listHistory(queue: string, options: HistoryOptions): Promise<void> {
  const which = options.function || options.tag ? "such job" : "job";
  return withEngine(options, (call) =>
    printList(options, {
      columns: [ID, STATUS, FUNCTION, ENDED, FAILURES, TAGS, PAYLOAD],
      empty: `The history of ${json(queue)} has no ${which}. A queue keeps one if its settings say so, as history: 7d does.`,
      pages: finishedJobs(call, queue, options),
    }),
  );
}

export function showJob(queue: string, id: string, options: EngineCommandOptions): Promise<void> {
  return withEngine(options, async (call) => {
    const job = await call<JobView | undefined>("iii::queue::get_job", { queue, message_id: id });
    if (!job) {
      const list = commandLine(options, "queue history", [queue]);
      throw new Failure(
        `${json(queue)} has no job ${json(id)}. For the finished jobs that it keeps: ${list}`,
        "notFound",
      );
    }
    if (options.json) return void (await print([json(job)]));
    const outcome = "result" in job ? RESULT : ERROR;
    const facts = new Table([ID, STATUS, FUNCTION, TAGS, PAYLOAD, outcome]).lines([job]);
    await print(job.attempts ? [...facts, "", ...new Table(ATTEMPT_COLUMNS).lines(job.attempts)] : facts);
  });
}
