import { type Engine, z } from "@iii-ts/core";
import { encodeValue } from "@iii-ts/core/protocol";
import { announceCancellation } from "../running/listeners.ts";
import { awaitJob } from "./await-job.ts";
import { addressIn, checkRemovable, controlOf } from "./job-address.ts";
import { viewOf } from "./job-view.ts";
import { listing, listJobs } from "./list-jobs.ts";
import { identified, nameIn, OPERATIONS_WORKER, registerOperation } from "./operation.ts";
import { reassign, reassigning } from "./reassign.ts";
import { existingIn, selection } from "./selection.ts";

const PROGRESS_BYTES = 65_536;
const reporting = identified.extend({ progress: z.unknown() });

export function registerJobControl(engine: Engine): void {
  engine.registerFunction("iii::queue::await_job", (payload, context) => awaitJob(engine, payload, context), {
    description: "Waits until a job is done or dead",
    worker: OPERATIONS_WORKER,
  });

  registerOperation(engine, {
    id: "iii::queue::get_job",
    request: identified,
    description: "Gives a job's status, progress and result",
    kind: "queue-read",
    async run(request) {
      const address = await addressIn(engine, request);
      const job = await address?.control.get(address.inbox, address.id);
      return address && job && viewOf(address.inbox, job);
    },
  });

  registerOperation(engine, {
    id: "iii::queue::list_jobs",
    request: listing,
    description: "Gives a page of the jobs with one status",
    kind: "queue-read",
    run: (request) => listJobs(engine, request),
  });

  registerOperation(engine, {
    id: "iii::queue::report_progress",
    request: reporting,
    description: "Stores a running job's progress",
    kind: "job-send",
    async run(request) {
      const progress = encodeValue(request.progress, PROGRESS_BYTES, "the limit for progress");
      const address = await addressIn(engine, request);
      return { stored: (await address?.control.setProgress(address.inbox, address.id, progress)) ?? false };
    },
  });

  registerOperation(engine, {
    id: "iii::queue::cancel_job",
    request: identified,
    description: "Removes a waiting, delayed or running job",
    kind: "queue-command",
    async run(request) {
      const address = await addressIn(engine, request);
      if (address) checkRemovable(address);
      await announceCancellation(engine, await address?.control.get(address.inbox, address.id));
      return { cancelled: (await address?.control.cancel(address.inbox, address.id)) ?? false };
    },
  });

  registerOperation(engine, {
    id: "iii::queue::reassign",
    request: reassigning,
    description: "Hands a function's waiting and delayed jobs to another function",
    kind: "queue-command",
    run: (request) => reassign(engine, request),
  });

  for (const [verb, paused, description] of [
    ["pause", true, "Stops the deliveries of a queue or topic on every engine"],
    ["resume", false, "Starts the deliveries of a paused queue or topic again"],
  ] as const) {
    registerOperation(engine, {
      id: `iii::queue::${verb}`,
      request: selection,
      description,
      kind: "queue-command",
      async run(request) {
        const queue = nameIn(request);
        const found = await existingIn(engine, request);
        await Promise.all(found.map((each) => controlOf(each).setPaused(each.inbox, paused)));
        return { queue, paused };
      },
    });
  }
}
