import type { InboxOverview, PurgePreview } from "@iii-ts/jobs";
import { commandLine } from "../client/command-line.ts";
import { ifUnsupported } from "../client/unsupported.ts";
import { withEngine } from "../client/with-engine.ts";
import { Failure } from "../failure.ts";
import { confirm } from "../terminal/confirm.ts";
import { report } from "../terminal/output.ts";
import { withProgress } from "../terminal/progress.ts";
import { counted, json } from "../terminal/text.ts";
import { describeInboxes, type QueueOptions, selectInboxes, total } from "./inboxes.ts";

/** A rejection handler that offers the next best thing where the backend has no job control. */
function instead(verb: string, inboxes: readonly InboxOverview[], advice: string): (error: unknown) => never {
  return (error) => {
    ifUnsupported(error);
    const adapters = [...new Set(inboxes.map(({ adapter }) => json(adapter)))].join(" or ");
    throw new Failure(`The ${adapters} adapter cannot ${verb} ${describeInboxes(inboxes)}. ${advice}`, "refused");
  };
}

export function pauseOrResume(verb: "pause" | "resume", queue: string, options: QueueOptions): Promise<void> {
  return withEngine(options, async (call) => {
    const inboxes = await selectInboxes(call, queue, options);
    const result = await call(`iii::queue::${verb}`, { queue, binding_id: options.binding }).catch(
      instead(verb, inboxes, "Stop and start its workers instead: meanwhile, jobs wait and use no attempts."),
    );
    const subject = describeInboxes(inboxes);
    const resume = commandLine(options, "queue resume", [queue], options.binding ? ["--binding", options.binding] : []);
    const lines =
      verb === "pause"
        ? [`Paused ${subject}. Running jobs will finish.`, `To undo: ${resume}`]
        : [`Resumed ${subject}.`];
    await report(options, result, ...lines);
  });
}

export function purge(queue: string, options: QueueOptions): Promise<void> {
  return withEngine(options, async (call) => {
    const inboxes = await selectInboxes(call, queue, options);
    const request = { queue, binding_id: options.binding };
    const { jobs: count, as_of } = await call<PurgePreview>("iii::queue::preview_purge", request).catch(
      instead("purge", inboxes, "Run a worker that drops its jobs, or use the backend's own tools."),
    );
    const subject = describeInboxes(inboxes);
    if (count === 0) return report(options, { queue, purged: 0 }, `No job is waiting or delayed in ${subject}.`);
    await confirm(options, `This deletes the waiting and delayed jobs of ${subject}: ${counted(count, "job")} now.`);
    const result = await withProgress(`Purging ${counted(count, "job")}`, () =>
      call<{ purged: number }>("iii::queue::purge", { ...request, as_of }),
    );
    await report(options, result, `Purged ${counted(result.purged, "job")} from ${subject}.`);
  });
}

export function reassign(queue: string, from: string, to: string, options: QueueOptions): Promise<void> {
  return withEngine(options, async (call) => {
    const inboxes = await selectInboxes(call, queue, options);
    const result = await withProgress("Reassigning jobs", () =>
      call<{ reassigned: number }>("iii::queue::reassign", { queue, from, to }),
    ).catch(
      instead("reassign the jobs of", inboxes, `Register the new handler as ${json(from)} too, until they have run.`),
    );
    const line =
      result.reassigned === 0
        ? `No job of ${json(from)} is waiting or delayed in the queue ${json(queue)}.`
        : `Handed ${counted(result.reassigned, "job")} in the queue ${json(queue)} from ${json(from)} to ${json(to)}.`;
    await report(options, result, line);
  });
}

export function removeBinding(binding_id: string, options: QueueOptions): Promise<void> {
  return withEngine(options, async (call) => {
    const inboxes = await selectInboxes(call, undefined, { ...options, binding: binding_id });
    const backlog = counted(total(inboxes, "waiting", "delayed", "running"), "undelivered event");
    const subject = `the binding ${binding_id} (${describeInboxes(inboxes.slice(0, 1))})`;
    await confirm(
      options,
      `This deletes ${subject}, with ${backlog} and ${counted(total(inboxes, "dead"), "dead letter")}.`,
    );
    const result = await withProgress("Removing the binding", () =>
      call<object>("iii::queue::remove_binding", { binding_id }),
    );
    await report(options, { binding_id, ...result }, `Removed ${subject}.`);
  });
}
