import { type Engine, EngineError, z } from "@iii-ts/core";
import { type JobView, stringifyJson } from "@iii-ts/core/protocol";
import type { ErrorGroups, PurgePreview } from "@iii-ts/jobs";
import { clip, type Excerpt, excerptOf } from "./excerpt.ts";
import { type Operation, operation } from "./operation.ts";
import { ROOM } from "./room.ts";

export interface JobRow extends Omit<JobView, "message_id" | "data" | "error"> {
  id: string;
  payload: Excerpt;
  error?: string;
  stacktrace?: string;
  progress?: Excerpt;
  result?: Excerpt;
}

const PAGE_SIZE = 25;

/** One row of the overview, never the other subscriptions of its topic. */
const inbox = z.object({ queue: z.string(), kind: z.string(), binding_id: z.string().optional() });
const listing = inbox.extend({
  status: z.enum(["waiting", "delayed", "running", "dead", "done"]),
  cursor: z.string().optional(),
  limit: z.int().min(1).max(PAGE_SIZE).default(PAGE_SIZE),
});
const oneJob = z.object({ queue: z.string(), message_id: z.string() });
const narrowed = inbox.extend({
  failed_until: z.number(),
  error_id: z.string().optional(),
  at_most: z.int().optional(),
});
const chosen = inbox.extend({ ids: z.array(z.string()).max(PAGE_SIZE) });
type Listing = z.output<typeof listing>;

function rowOf({ message_id, data, error, progress, result, ...rest }: JobView): JobRow {
  return {
    ...rest,
    id: message_id,
    payload: excerptOf(data, ROOM.details),
    error: error && clip(error.message, ROOM.details),
    stacktrace: error?.stacktrace && clip(error.stacktrace, ROOM.details),
    progress: progress === undefined ? undefined : excerptOf(progress, ROOM.details),
    result: result === undefined ? undefined : excerptOf(result, ROOM.details),
  };
}

function listJobs(engine: Engine, request: Listing): Promise<{ jobs: JobView[]; cursor?: string }> {
  return engine.call("iii::queue::list_jobs", request);
}

/** Tries the page that showed the job first, because a broker can list dead letters but not look one up. */
async function wholePayload(
  engine: Engine,
  { message_id, ...page }: Listing & { message_id: string },
): Promise<string> {
  const job =
    (await listJobs(engine, page)).jobs.find((each) => each.message_id === message_id) ??
    (await engine.call<JobView | undefined>("iii::queue::get_job", { queue: page.queue, message_id }));
  if (!job) throw new EngineError("JOB_NOT_FOUND", "That job has finished or was removed.");
  return stringifyJson(job.data);
}

type Verb = "redrive" | "discard";

/** Gives how many. The page must say up to when it has looked, so that nothing goes unseen. */
function resolvingMany(verb: Verb): Operation<z.input<typeof narrowed>, number> {
  return operation(narrowed, async (engine, request) => {
    const { redriven, discarded } = await engine.call(`iii::queue::${verb}`, request);
    return redriven ?? discarded;
  });
}

/** Gives how many. */
function resolvingChosen(verb: Verb): Operation<z.input<typeof chosen>, number> {
  return operation(chosen, async (engine, { ids, ...address }) => {
    let count = 0;
    // One at a time, so that they rejoin the queue in the order given.
    for (const message_id of ids) {
      count += (await engine.call(`iii::queue::${verb}_message`, { ...address, message_id })).redriven;
    }
    return count;
  });
}

export const jobOperations = {
  jobs: operation(listing, async (engine, request) => {
    const { jobs, cursor } = await listJobs(engine, request);
    return { jobs: jobs.map(rowOf), cursor };
  }),
  payload: operation(listing.extend({ message_id: z.string() }), wholePayload),
  job: operation(oneJob, async (engine, request) => {
    const job = await engine.call<JobView | undefined>("iii::queue::get_job", request);
    return job ? rowOf(job) : null;
  }),
  cancel: operation(oneJob, (engine, request) =>
    engine.call<{ cancelled: boolean }>("iii::queue::cancel_job", request),
  ),
  pause: operation(inbox, (engine, request) => engine.call<unknown>("iii::queue::pause", request)),
  resume: operation(inbox, (engine, request) => engine.call<unknown>("iii::queue::resume", request)),
  preview_purge: operation(inbox, (engine, request) => engine.call<PurgePreview>("iii::queue::preview_purge", request)),
  purge: operation(inbox.extend({ as_of: z.string() }), (engine, request) =>
    engine.call<{ purged: number }>("iii::queue::purge", request),
  ),
  errors: operation(inbox.extend({ limit: z.int().optional() }), (engine, request) =>
    engine.call<ErrorGroups>("engine::queue::dlq_errors", request),
  ),
  redrive: resolvingMany("redrive"),
  discard: resolvingMany("discard"),
  redrive_chosen: resolvingChosen("redrive"),
  discard_chosen: resolvingChosen("discard"),
  remove_binding: operation(z.object({ binding_id: z.string() }), (engine, request) =>
    engine.call<{ removed: boolean }>("iii::queue::remove_binding", request),
  ),
};
