import { setImmediate as nextTurn } from "node:timers/promises";
import { type Engine, EngineError, type Inbox, inboxKey, type Resumption } from "@iii-ts/core";
import { deferred, ignore, settlesWithin } from "@iii-ts/core/protocol";
import {
  JOB_KEEPER,
  type JobKeeper,
  type JobOffer,
  Outstanding,
  type Peer,
  type RunningCall,
  sharedService,
} from "@iii-ts/core/worker";
import { onLostResult } from "../kept-result.ts";
import { readTicket, type Ticket } from "./tickets.ts";

/** A job that a worker brought from an earlier connection. */
export interface Offer extends Ticket {
  peer: Peer;
  call: RunningCall;
  /** When its attempt began, by this engine's clock. */
  startedAt: number;
  /** Tells the worker that the job is its own again, under a new ticket. */
  accept(ticket: string): void;
}

/** Tells whether the job was taken up. */
type Taker = (offer: Offer) => Promise<boolean>;

/** How long an offer waits for a consumer of its inbox. The worker of a subscription registers its trigger next. */
const CONSUMER_WAIT_MS = 10_000;

function tooLate(): EngineError {
  const message = "While its worker had no engine, the job was cancelled, or went to another worker.";
  return new EngineError("JOB_CANCELLED", message);
}

/** Brings the jobs that workers offer to the consumers of their inboxes. */
export class Offers implements JobKeeper {
  /** Each resolves once the triggers that a worker has registered so far have their consumers. */
  readonly triggerWaits: ((peer: Peer) => Promise<void> | undefined)[] = [];
  /** The deaths that become outcomes only once they are announced. */
  readonly announcements: Outstanding = new Outstanding();
  readonly #engine: Engine;
  /** Both by inbox. Each shard of a state store has an inbox of the same name. */
  readonly #takers = new Map<string, Set<Taker>>();
  readonly #waiting = new Map<string, Set<(taker: Taker) => void>>();
  /** The consumers that have got a worker's results since it last asked whether they are stored. */
  readonly #unconfirmed = new WeakMap<Peer, Set<Resumption>>();

  constructor(engine: Engine) {
    this.#engine = engine;
  }

  /** Gives `taker` the offers that wait, before it returns, and later ones until the function returned is called. */
  serve(inbox: Inbox, taker: Taker): () => void {
    const key = inboxKey(inbox);
    for (const giveTo of this.#waiting.get(key) ?? []) giveTo(taker);
    return addTo(this.#takers, key, taker);
  }

  async takeUp({ peer, ticket: text, jobId, elapsedMs, expect, accept }: JobOffer): Promise<void> {
    const { clock, lifecycle } = this.#engine;
    const ticket = readTicket(text, jobId);
    if (!ticket) throw new EngineError("deserialization_error", "ticket: Not one that an engine gave.");
    const call = expect(onLostResult);
    call.result.catch(ignore);
    if (await this.#place({ ...ticket, peer, call, startedAt: clock.now() - elapsedMs, accept })) return;
    throw lifecycle.isShuttingDown ? new EngineError("SHUTTING_DOWN", "The engine is shutting down.") : tooLate();
  }

  noteResult(peer: Peer, consumer: Resumption): void {
    if (!this.#unconfirmed.get(peer)?.add(consumer)) this.#unconfirmed.set(peer, new Set([consumer]));
  }

  async whenStored(peer: Peer): Promise<void> {
    // By then the results that have arrived are outcomes.
    await nextTurn();
    await this.announcements.settled()?.then(() => nextTurn());
    const consumers = [...(this.#unconfirmed.get(peer) ?? [])];
    this.#unconfirmed.delete(peer);
    await Promise.all(consumers.map((consumer) => consumer.whenStored()));
  }

  async #place(offer: Offer): Promise<boolean> {
    const { lifecycle } = this.#engine;
    const key = inboxKey(offer.inbox);
    const tries: Promise<boolean>[] = [];
    const { promise: isOver, resolve: endWait } = deferred();
    const giveTo = (taker: Taker): void => {
      tries.push(taker(offer));
      endWait();
    };
    const stops = [addTo(this.#waiting, key, giveTo), lifecycle.drained.add(endWait)];
    for (const taker of this.#takers.get(key) ?? []) giveTo(taker);
    if (!lifecycle.isShuttingDown) await settlesWithin(isOver, CONSUMER_WAIT_MS);
    if (!(await Promise.all(tries)).includes(true))
      await Promise.allSettled(this.triggerWaits.map((wait) => wait(offer.peer)));
    for (const stop of stops) stop();
    return (await Promise.all(tries)).includes(true);
  }
}

/** Returns the function that takes the item out again. */
function addTo<Item>(sets: Map<string, Set<Item>>, key: string, item: Item): () => void {
  const set = sets.get(key) ?? new Set();
  sets.set(key, set.add(item));
  return () => {
    if (set.delete(item) && set.size === 0) sets.delete(key);
  };
}

export const offersOf: (engine: Engine) => Offers = sharedService(JOB_KEEPER.name, (engine) => new Offers(engine));
