import { type Inbox, type JsonText, type MovedJob, type NewJob, outcomeUnknown, systemClock } from "@iii-ts/core";
import { exceedsBytes, MIB } from "@iii-ts/core/protocol";
import { reasonOf } from "../broker/link.ts";
import type { Outgoing, Publisher } from "../broker/publisher.ts";
import { type Lane, MAIN_LANE, type Names, type Part, TOPIC_EXCHANGE } from "../topology/names.ts";
import type { Topology } from "../topology/topology.ts";
import { type Envelope, encode, type Head, headOf } from "./envelope.ts";

/** A message, and what must exist before it is sent. */
interface Shipment extends Outgoing {
  prepare?(): Promise<unknown> | undefined;
}

const SHORTEST_RUNG = 4;
const LONGEST_RUNG = 26;
export const RUNGS_MS: readonly number[] = Array.from(
  { length: LONGEST_RUNG - SHORTEST_RUNG + 1 },
  (_, step) => 2 ** (SHORTEST_RUNG + step),
);
const LARGEST_ERROR_BYTES = MIB;

/**
 * The longest delay queue that does not overshoot. A queue expires messages only at its head,
 * so each has one fixed delay, a power of two, and a job passes through several.
 */
function rungMs(remainingMs: number): number {
  return 2 ** Math.min(Math.max(Math.floor(Math.log2(remainingMs)), SHORTEST_RUNG), LONGEST_RUNG);
}

function laneOf({ priority = 0, functionId }: Head, isParked: boolean): Lane {
  if (isParked) return { priority, functionId };
  return priority === 0 ? MAIN_LANE : { priority };
}

/** A message over the broker's limit would close the channel at every try. */
function clipped(error: JsonText): JsonText {
  if (!exceedsBytes(error, LARGEST_ERROR_BYTES)) return error;
  return JSON.stringify({ code: "ERROR_TOO_LARGE", message: `The error began: ${error.slice(0, 10_000)}` });
}

/** Decides which queue a job belongs in, and puts it there. Each method resolves once the broker has confirmed. */
export class Placer {
  readonly #publisher: Publisher;
  readonly #names: Names;
  readonly #topology: Topology;
  #deaths = 0;

  constructor(publisher: Publisher, names: Names, topology: Topology) {
    this.#publisher = publisher;
    this.#names = names;
    this.#topology = topology;
  }

  /** A job whose function `isAway` goes straight to that function's lane, which spares it a move. */
  enqueue(jobs: readonly NewJob[], isAway: (inbox: Inbox, head: Head) => boolean): Promise<void> {
    return this.#ship(
      jobs.map(({ to, id, body, headers, enqueuedAt, functionId, group, runAt, priority }) => {
        const head = { id, headers, enqueuedAt, functionId, group, runAt, priority, attempts: 0, interruptions: 0 };
        if ("queue" in to || "subscription" in to) return this.#toInbox(to, { head, body }, isAway(to, head));
        return {
          exchange: TOPIC_EXCHANGE,
          route: this.#names.topicRoute(to.topic, group !== undefined),
          content: encode({ head, body }),
        };
      }),
    );
  }

  /** Puts a job at the back of its inbox, once it is due. */
  put(inbox: Inbox, envelope: Envelope): Promise<void> {
    return this.#ship([this.#toInbox(inbox, envelope)]);
  }

  /** Puts a job where only the engines that have its function look. */
  park(inbox: Inbox, envelope: Envelope): Promise<void> {
    return this.#ship([this.#toInbox(inbox, envelope, true)]);
  }

  bury(inbox: Inbox, { head, body }: Envelope, error: JsonText): Promise<void> {
    return this.#ship([
      this.#toDead(inbox, { head: { ...head, attempts: head.attempts + 1 }, body }, error, systemClock.now()),
    ]);
  }

  /** Takes over the pending and dead jobs of another backend. */
  load(inbox: Inbox, jobs: readonly MovedJob[]): Promise<void> {
    return this.#ship(
      jobs.flatMap((job) => {
        const { status, body, error = "null", failedAt = 0 } = job;
        const envelope = { head: headOf(job), body };
        if (status === "done") return [];
        return status === "dead" ? this.#toDead(inbox, envelope, error, failedAt) : this.#toInbox(inbox, envelope);
      }),
    );
  }

  note(inbox: Inbox, content: Buffer): Promise<void> {
    return this.#ship([this.#toPart(inbox, "notes", content)]);
  }

  #toInbox(inbox: Inbox, envelope: Envelope, isParked = false): Shipment {
    const { head, body } = envelope;
    // A delayed job keeps its place in its group, so it waits there.
    if (head.group !== undefined) return this.#toPart(inbox, "ordered", encode(envelope));
    const remainingMs = head.runAt === undefined ? 0 : head.runAt - systemClock.now();
    if (remainingMs <= 0) {
      const arrived = head.delayed ? { head: { ...head, delayed: undefined }, body } : envelope;
      return this.#toLane(inbox, laneOf(head, isParked), arrived);
    }
    const ms = rungMs(remainingMs);
    return {
      route: this.#names.rung(ms),
      content: encode({ head: { ...head, delayed: head.delayed ?? { inbox, since: systemClock.now() } }, body }),
      prepare: () => all([this.#topology.needLane(inbox), this.#topology.needRung(ms)]),
    };
  }

  #toDead(inbox: Inbox, { head, body }: Envelope, error: JsonText, at: number): Shipment {
    const death = { error: clipped(error), at, sequence: ++this.#deaths };
    return this.#toPart(inbox, "dead", encode({ head: { ...head, death }, body }));
  }

  #toLane(inbox: Inbox, lane: Lane, envelope: Envelope): Shipment {
    const route = this.#names.of(inbox).lane(lane);
    return { route, content: encode(envelope), prepare: () => this.#topology.needLane(inbox, lane) };
  }

  #toPart(inbox: Inbox, part: Part, content: Buffer): Shipment {
    return { route: this.#names.of(inbox)[part], content, prepare: () => this.#topology.needPart(inbox, part) };
  }

  async #ship(shipments: readonly Shipment[]): Promise<void> {
    if (shipments.length === 0) return;
    const unrouted = await this.#publish(shipments);
    if (unrouted.length === 0) return;
    try {
      const again = await this.#publish(unrouted);
      if (again[0]) throw new Error(`${again[0].route} was deleted again`);
    } catch (error) {
      throw outcomeUnknown(`RabbitMQ may have stored only part of this: ${reasonOf(error)}`, error);
    }
  }

  /** Gives the shipments whose queue is gone. Whatever went wrong, the next publish declares anew. */
  async #publish(shipments: readonly Shipment[]): Promise<Shipment[]> {
    try {
      const unrouted = await this.#publisher.publish(shipments, all(shipments.map(({ prepare }) => prepare?.())));
      if (unrouted.length > 0) this.#topology.forget();
      return unrouted.map((index) => shipments[index] as Shipment);
    } catch (error) {
      this.#topology.forget();
      throw error;
    }
  }
}

function all(waits: (Promise<unknown> | undefined)[]): Promise<unknown> | undefined {
  return waits.some(Boolean) ? Promise.all(waits) : undefined;
}
