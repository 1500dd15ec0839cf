import { inboxKey, type MovedJob, type NewJob, type QueueAdapter, type QueueFeature, SERIAL_GROUP } from "@iii-ts/core";
import { describeHolding } from "@iii-ts/maintenance";
import { exceedsBytes } from "@iii-ts/protocol";
import { refusal } from "../deployment.ts";
import type { Shipment } from "./shipments.ts";
import type { Store, Stores } from "./stores.ts";

type Need = [what: string, remedy: string, isUnmet: (job: MovedJob, queue: QueueAdapter) => boolean | undefined];

const RUN_THEM = "let them run, or cancel them";

const lacks = (queue: QueueAdapter, feature: QueueFeature): boolean => !queue.honours?.has(feature);

const NEEDS: Need[] = [
  ["FIFO groups", RUN_THEM, (job, queue) => job.group !== undefined && lacks(queue, "group")],
  ["priorities", RUN_THEM, (job, queue) => !!job.priority && lacks(queue, "priority")],
  ["delays", RUN_THEM, (job, queue) => (job.runAt ?? 0) > Date.now() && lacks(queue, "runAt")],
  ["dedup keys", RUN_THEM, (job, queue) => job.holdsKey && lacks(queue, "dedupKey")],
  [
    "limits by key",
    "remove per_key from its settings",
    (job, queue) => job.limitKey !== undefined && job.status !== "done" && lacks(queue, "perKey"),
  ],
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
  /** The targets and inboxes whose serial group has a job in it. */
  readonly #serialLines = new Set<string>();

  check(shipment: Shipment): void {
    if (!("inbox" in shipment)) return;
    const { target, inbox, switches, jobs } = shipment;
    const queue = target.queue as QueueAdapter;
    if (switches.paused && !queue.control) this.#add(target, inbox, "a pause", ": resume it");
    for (const job of jobs) this.#checkJob(target, inbox, job);
    // Joining two stores joins the serial groups of a trigger, and only the head of a group can block it.
    const line = JSON.stringify([target.label, inboxKey(inbox)]);
    for (const { group, status, blocksGroup } of jobs) {
      if (group !== SERIAL_GROUP || (status !== "pending" && !blocksGroup)) continue;
      if (blocksGroup && this.#serialLines.has(line)) {
        this.#add(target, inbox, "a blocked group from a second store", ": redrive or discard its head");
      }
      this.#serialLines.add(line);
    }
  }

  /** Jobs that are still on their way will arrive in the new queues, even if their source stays. */
  async checkOutgoing({ sources, targets }: Stores): Promise<void> {
    for (const { layout, transfer } of sources) {
      for await (const { to, ...job } of (transfer?.dump && layout.outgoingJobs?.(transfer.dump)) ?? []) {
        const target = targets.find((store) => store.to?.terms.owns(to));
        if (!target) throw refusal(`No entry of --to takes ${describeHolding(to)}. Add one that does.`);
        const holdsKey = job.dedupKey !== undefined;
        this.#checkJob(target, to, { ...job, status: "pending", attempts: 0, interruptions: 0, holdsKey });
      }
    }
  }

  refuseAny(): void {
    if (this.#problems.size === 0) return;
    throw refusal([...this.#problems.values(), "Do that with the old config, or choose another backend."].join("\n"));
  }

  #checkJob(target: Store, to: NewJob["to"], job: MovedJob): void {
    for (const [what, remedy, isUnmet] of NEEDS) {
      if (isUnmet(job, target.queue as QueueAdapter))
        this.#add(target, to, what, ` (job ${JSON.stringify(job.id)}): ${remedy}`);
    }
  }

  #add(target: Store, to: NewJob["to"], what: string, detail: string): void {
    const problem = `${target.label} cannot hold ${what}, which ${describeHolding(to)} has`;
    if (this.#problems.size < MOST_SHOWN && !this.#problems.has(problem))
      this.#problems.set(problem, `${problem}${detail}.`);
  }
}
