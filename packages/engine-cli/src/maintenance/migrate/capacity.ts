import { exceedsBytes, type MovedJob, type QueueAdapter, type QueueFeature } from "@iii-ts/core";
import { describe } from "./routes.ts";
import type { Shipment } from "./shipments.ts";
import { refusal } from "./stores.ts";

type Need = [what: string, remedy: string, isUnmet: (job: MovedJob, queue: QueueAdapter) => boolean | undefined];

const RUN_THEM = "let them run, or cancel them";

const lacks = (queue: QueueAdapter, feature: QueueFeature): boolean => !queue.honours?.has(feature);

const NEEDS: Need[] = [
  ["FIFO groups", RUN_THEM, (job, queue) => job.group !== undefined && lacks(queue, "group")],
  ["priorities", RUN_THEM, (job, queue) => !!job.priority && lacks(queue, "priority")],
  ["delays", RUN_THEM, (job, queue) => (job.runAt ?? 0) > Date.now() && lacks(queue, "runAt")],
  ["dedup keys", RUN_THEM, (job, queue) => job.holdsKey && lacks(queue, "dedupKey")],
  ["blocked groups", "redrive or discard their heads", (job, queue) => job.blocksGroup && lacks(queue, "blockGroup")],
  ["dead letters", "redrive or discard them", (job, queue) => job.status === "dead" && !queue.deadLetters],
  ["kept results", "wait until they expire", (job, queue) => (job.keptUntil ?? 0) > Date.now() && !queue.control],
  [
    "payloads over its size limit",
    "let them run, or cancel or discard them",
    ({ body, status }, { limits }) =>
      status !== "done" && limits?.bodyBytes !== undefined && exceedsBytes(body, limits.bodyBytes),
  ],
];

const MOST_SHOWN = 20;

/** Gathers all that the targets cannot hold, so that one refusal names it all. */
export class Misfits {
  readonly #problems = new Map<string, string>();

  check(shipment: Shipment): void {
    if (!("inbox" in shipment) || this.#problems.size >= MOST_SHOWN) return;
    const { target, inbox, switches, jobs } = shipment;
    const queue = target.queue as QueueAdapter;
    const add = (what: string, detail: string): void => {
      const problem = `${target.label} cannot hold ${what}, which ${describe(inbox)} has`;
      if (!this.#problems.has(problem)) this.#problems.set(problem, `${problem}${detail}.`);
    };
    if (switches.paused && !queue.control) add("a pause", ": resume it");
    for (const [what, remedy, isUnmet] of NEEDS) {
      const example = jobs.find((job) => isUnmet(job, queue));
      if (example) add(what, ` (job ${JSON.stringify(example.id)}): ${remedy}`);
    }
  }

  refuseAny(): void {
    if (this.#problems.size === 0) return;
    throw refusal([...this.#problems.values(), "Do that with the old config, or choose another backend."].join("\n"));
  }
}
