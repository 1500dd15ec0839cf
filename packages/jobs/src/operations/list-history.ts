import { type Engine, EngineError, z } from "@iii-ts/core";
import { checkName, type JobView, LIMITS } from "@iii-ts/core/protocol";
import { optional, requireFeature } from "@iii-ts/core/worker";
import { jobsOf } from "../directory.ts";
import { tagList } from "../envelope.ts";
import { labelsOf } from "../history.ts";
import { controlOf } from "./job-address.ts";
import { viewOf } from "./job-view.ts";
import { nameIn, registerOperation } from "./operation.ts";

/** How many pages without a match one call goes through, before it gives its cursor. */
const MOST_EMPTY_PAGES = 20;

const request = z.object({
  queue: z.string(),
  function_id: optional(z.string().min(1)),
  tags: optional(tagList),
  cursor: optional(
    z.string().regex(/^[\da-f]{14}[^\0]+$/, "Not one that list_history gave. Leave it out to start again."),
  ),
  limit: optional(z.int().min(1).max(1000)),
});

async function listHistory(
  engine: Engine,
  wanted: z.output<typeof request>,
): Promise<{ jobs: JobView[]; cursor?: string }> {
  const { function_id, tags, limit = 100 } = wanted;
  const name = nameIn(wanted);
  if (function_id) checkName("function id", function_id);
  const located = jobsOf(engine).queue(name);
  if (located) requireFeature(located.source.backend, "history");
  const isKnown =
    located?.source.queues?.accepts(name) || (await located?.source.backend.adapter.inspect?.stats(located.inbox));
  if (!located || !isKnown) {
    throw new EngineError(
      "QUEUE_NOT_FOUND",
      `No queue is named ${JSON.stringify(name)}. Only a named queue has a history.`,
    );
  }
  const labels = labelsOf(function_id, tags);
  let { cursor } = wanted;
  for (let pages = 1; ; pages++) {
    const page = await controlOf(located).search?.(located.inbox, labels, {
      cursor,
      limit,
      maxBytes: LIMITS.valueBytes,
    });
    const jobs = page?.items.map((job) => viewOf(located.inbox, job)) ?? [];
    cursor = page?.cursor;
    if (jobs.length > 0 || cursor === undefined || pages >= MOST_EMPTY_PAGES) return { jobs, cursor };
  }
}

export function registerHistory(engine: Engine): void {
  registerOperation(engine, {
    id: "iii::queue::list_history",
    request,
    description: "Gives a page of a queue's finished jobs, by function or tags",
    kind: "queue-read",
    run: (wanted) => listHistory(engine, wanted),
  });
}
