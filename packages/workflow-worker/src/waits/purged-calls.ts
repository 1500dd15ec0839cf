import type { Engine } from "@iii-ts/core";
import { snoozeMessage } from "@iii-ts/core/protocol";
import type { Chore } from "../records/chore.ts";
import type { Homes } from "../records/homes.ts";
import { keys } from "../records/keys.ts";
import type { JobNote, OpenWait } from "../records/run-draft.ts";
import { settle, whileOpen } from "./waits.ts";

const CHECK_EVERY_MS = 1000;

/** Leaves a chore for each call whose job is in a queue that is about to be purged, so that a crash strands no run. */
export async function watchCalls(
  homes: Homes,
  queue: string,
  noteOf: (jobId: string) => Promise<JobNote | undefined>,
): Promise<void> {
  const watch = async ({ job_id: id = "" }: OpenWait): Promise<void> => {
    const note = await noteOf(id);
    if (note && "wait" in note)
      await whileOpen(homes, note.wait, (run) => run.leave({ do: "check-job", queue, id, wait: note.wait }));
  };
  for (const { store } of await homes.all()) {
    for await (const page of store.pages(keys.allWaits)) {
      const waits = page.map(({ value }): OpenWait => JSON.parse(value));
      await Promise.all(waits.filter((wait) => wait.queue === queue).map(watch));
    }
  }
}

/** A job that ends closes its wait first. So one that is gone while the wait is open was purged. */
export async function checkJob(engine: Engine, homes: Homes, chore: Chore & { do: "check-job" }): Promise<void> {
  const { queue, id, wait } = chore;
  if (!(await whileOpen(homes, wait))) return;
  if (await engine.call("iii::queue::get_job", { queue, message_id: id }))
    throw new Error(snoozeMessage(CHECK_EVERY_MS, "The job is still there."));
  await settle(homes, wait, {
    error: { name: "Error", code: "JOB_CANCELLED", message: "The job's queue was purged." },
  });
}
