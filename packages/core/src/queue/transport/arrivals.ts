import { type Deferred, deferred, ignore, notApplied } from "@iii-ts/protocol";
import { logFailure } from "../../observe/throttled-warnings.ts";
import type { Guarantees } from "../../storage/guarantees.ts";
import {
  type Consumer,
  type Deliver,
  type FullQueueAdapter,
  type Inbox,
  inboxKey,
  type NewJob,
  type SubscribeOptions,
} from "../adapter.ts";
import { openMemoryQueue } from "../memory/memory-queue.ts";
import { type Arrival, HandBacks, notNow, refuseSoon } from "./hand-backs.ts";
import type { TransportHost } from "./transport.ts";
import { WaitingRoom } from "./waiting-room.ts";

const STOPPED = "The engine stopped before this job ended. Deliver it again.";

interface Held extends Arrival {
  leaveRoom(): void;
  ended: Deferred<void> | undefined;
}

/**
 * Keeps the jobs that a transport has delivered until consumers have asked for them and finished them.
 * A transport pushes, so this can only push back: a durable one is refused, and any other is kept waiting.
 */
export class Arrivals {
  readonly #engine: TransportHost;
  readonly #queue: FullQueueAdapter;
  readonly #room = new WaitingRoom();
  readonly #isDurable: boolean;
  readonly #handBacks: HandBacks<Held>;
  readonly #resend: (job: Held["job"]) => Promise<unknown> | undefined;
  /** By a number of their own, because a transport may deliver a job again while it is here. */
  readonly #held = new Map<string, Held>();
  #count = 0;
  #isDestroyed = false;

  /** `resend` gives `undefined` for a job that the transport would drop. */
  constructor(
    engine: TransportHost,
    { survives, shared }: Guarantees,
    resend: (job: Held["job"]) => Promise<unknown> | undefined,
  ) {
    this.#engine = engine;
    this.#queue = openMemoryQueue(engine);
    this.#isDurable = survives !== "nothing";
    this.#handBacks = new HandBacks({
      held: this.#held,
      isShared: shared,
      needsRoom: () => this.#isDurable && this.#room.isCrowded,
      handBack: (number, held) => this.#handBack(number, held),
    });
    this.#resend = resend;
  }

  /** Resolves when the transport may forget the job. `isAwaited` says that its sender is waiting for the answer. */
  add(to: Inbox, job: NewJob, isAwaited: boolean): Promise<void> | undefined {
    const key = inboxKey(to);
    if (this.#isDestroyed) return this.#isDurable ? Promise.reject(notApplied(STOPPED)) : undefined;
    if (this.#isDurable && !this.#room.hasRoom(key, job.body.length)) return refuseSoon();
    const ended = this.#isDurable ? deferred() : undefined;
    this.#keep({ ...job, to }, ended);
    return ended?.promise ?? (isAwaited ? undefined : this.#room.whenRoomIn(key));
  }

  async consume(inbox: Inbox, deliver: Deliver, { joinBudget }: SubscribeOptions = {}): Promise<Consumer> {
    const run: Deliver = async (job, lease) => {
      const held = this.#held.get(job.id);
      if (!held) return { type: "done" };
      held.leaveRoom();
      held.waitingSince = undefined;
      const outcome = await deliver({ ...job, id: held.job.id }, lease);
      if (outcome.type === "done") this.#forget(job.id, held)?.resolve();
      else this.#wait(held);
      return outcome;
    };
    return this.#handBacks.follow(inbox, await this.#queue.subscribe(inbox, run, { joinBudget }));
  }

  destroy(): Promise<void> {
    this.#isDestroyed = true;
    for (const [number, held] of this.#held) this.#forget(number, held)?.reject(notApplied(STOPPED));
    return this.#queue.destroy();
  }

  #keep(job: Held["job"], ended?: Deferred<void>): void {
    const number = String(this.#count++);
    const held: Held = { job, ended, waitingSince: undefined, leaveRoom: ignore };
    this.#held.set(number, held);
    this.#wait(held);
    void this.#queue.enqueue([{ ...job, id: number }]);
  }

  #wait(held: Held): void {
    held.waitingSince = performance.now();
    held.leaveRoom = this.#room.enter(inboxKey(held.job.to), held.job.body.length);
    this.#handBacks.watch();
  }

  #forget(number: string, held: Held): Deferred<void> | undefined {
    this.#held.delete(number);
    held.leaveRoom();
    return held.ended;
  }

  #handBack(number: string, held: Held): void {
    const resent = this.#isDurable ? undefined : this.#resend(held.job);
    if (!this.#isDurable && !resent) return;
    void this.#queue.control.cancel(held.job.to, number);
    this.#forget(number, held)?.reject(notNow());
    resent?.catch((error: unknown) => {
      logFailure(this.#engine.log, "A job could not be passed on to another engine", { job_id: held.job.id })(error);
      if (!this.#isDestroyed) this.#keep(held.job);
    });
  }
}
