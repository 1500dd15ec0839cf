import type { Claim, Exchange, Exchanged, Inbox, Outcome, RateLimit } from "@iii-ts/core";
import { ChurnMap } from "@iii-ts/core/protocol";
import type { Senders } from "../batch/senders.ts";
import type { RedisContext } from "../context.ts";
import { decodeJobs, encodeFailure, encodeFiling, type JobColumns, toStoredTime } from "./job-codec.ts";
import type { Shards } from "./shards.ts";

/** What queue/exchange.lua reads, beside `inbox`. */
interface ExchangeArguments {
  holder: string;
  round: number;
  /** The last round whose reply arrived. */
  lastRound: number;
  /** Starts the leases of this round's claims. */
  stamp: string;
  settle: string[];
  outcomes: (object | 0)[];
  renew: readonly string[];
  takeUp: Exchange["takeUp"];
  /** Every lease that the consumer has. Sent only when Redis asks. */
  held?: string[];
  jobs: number;
  bytes: number;
  maxBytes?: number;
  /** The number of the text that lists them. */
  functions?: number;
  functionCount?: number;
  rateLimit?: RateLimit;
  perKey?: Partial<RateLimit> & { concurrency?: number };
}

/** Positions count from 1. */
type TakenUp = [positions: number[], jobs: JobColumns];
type ExchangeReply =
  [lost: string[], dueInMs: number | null, claimed: JobColumns, nextBytes?: number | null, takenUp?: TakenUp] | null;

/** An exchange with room may bring back many jobs, but among many consumers most bring none. */
const CLAIM_WEIGHT = 10;

function fixedWidth(number: number): string {
  return number.toString(36).padStart(8, "0");
}

const functionLists = new WeakMap<ReadonlySet<string>, string>();

/** The names between NULs. The empty name stands for the jobs that have no function. */
function listOf(functions: ReadonlySet<string>): string {
  const list = functionLists.get(functions) ?? ["", "", ...functions, ""].join("\0");
  functionLists.set(functions, list);
  return list;
}

/**
 * One consumer's side of its exchanges. Both sides remember the last round. When they disagree, a reply was lost or
 * Redis went back in time, and the consumer lists what it holds so that Redis can free the rest.
 */
export class Claimer {
  readonly holder: string;
  readonly inbox: Inbox;
  /** When the last exchange that was answered began. */
  renewedAt = performance.now();
  /** The last claim stopped at the size that `Pace` allows, so more may be waiting. */
  wasPaced = false;
  readonly #context: RedisContext;
  readonly #shards: Shards;
  readonly #held = new ChurnMap<string, true>();
  #rounds = 0;
  #lastRound = 0;
  #hasBacklog = false;

  constructor(context: RedisContext, shards: Shards, inbox: Inbox) {
    this.holder = context.name + fixedWidth(context.nextNumber());
    this.inbox = inbox;
    this.#context = context;
    this.#shards = shards;
  }

  /** A consumer that has caught up goes behind the writes, so that the batch that stores a job also claims it. */
  get senders(): Senders {
    return this.#hasBacklog ? this.#shards.sideSenders : this.#shards.senders;
  }

  async exchange(request: Exchange): Promise<Exchanged> {
    for (const { lease } of request.settle) this.#held.take(lease);
    if (request.settle.some(({ outcome }) => "filing" in outcome)) await this.#shards.raiseFormat(this.inbox);
    const exchanged = await this.#round(request);
    return exchanged ?? ((await this.#round(request, this.#held.keys())) as Exchanged);
  }

  async #round(
    { settle, renew, takeUp, demand, maxBytes, rateLimit, perKey }: Exchange,
    held?: string[],
  ): Promise<Exchanged | undefined> {
    const round = ++this.#rounds;
    const stamp = this.holder + fixedWidth(round);
    const [startedAt, pacedBytes] = [performance.now(), this.#context.connection.pace.bytes];
    const texts: string[] = [];
    const functions = demand.jobs > 0 ? demand.functions : undefined;
    const details: ExchangeArguments = {
      holder: this.holder,
      round,
      lastRound: this.#lastRound,
      stamp,
      settle: settle.map(({ lease }) => lease),
      outcomes: settle.map(({ outcome }) => this.#encodeOutcome(outcome, texts)),
      renew,
      takeUp,
      held,
      jobs: demand.jobs,
      bytes: Math.min(demand.bytes, pacedBytes),
      maxBytes,
      functions: functions && texts.push(listOf(functions)),
      functionCount: functions && functions.size + 1,
      rateLimit,
      perKey: perKey && { concurrency: perKey.concurrency, ...perKey.rateLimit },
    };
    const weight = settle.length + renew.length + (takeUp?.length ?? 0) + CLAIM_WEIGHT;
    const reply = await this.#shards.call<ExchangeReply>(
      "exchange",
      this.inbox,
      details,
      { texts, weight },
      this.senders,
    );
    if (!reply) return undefined;
    this.#lastRound = round;
    this.renewedAt = startedAt;
    const [lost, dueInMs, claimed, nextBytes, taken] = reply;
    const claims = this.#hold(claimed, stamp);
    const takenClaims = taken ? this.#hold(taken[1], stamp) : [];
    const takenUp = takeUp?.map((_, index) => takenClaims[taken?.[0].indexOf(index + 1) ?? -1]);
    this.wasPaced = claims.reduce((sum, { job }) => sum + job.body.length, 0) >= pacedBytes;
    if (demand.jobs > 0) this.#hasBacklog = this.wasPaced || claims.length === demand.jobs || Boolean(nextBytes);
    return { claims, takenUp, lost, dueInMs: dueInMs ?? undefined, nextBytes: nextBytes ?? undefined };
  }

  #hold(jobs: JobColumns, stamp: string): Claim[] {
    const claims = decodeJobs(jobs).map((job) => ({ job, lease: stamp + job.id }));
    for (const { lease } of claims) this.#held.set(lease, true);
    return claims;
  }

  #encodeOutcome(outcome: Outcome, texts: string[]): object | 0 {
    const { type } = outcome;
    if (type === "release") return outcome.until === undefined ? outcome : { at: toStoredTime(outcome.until) };
    if (type === "done" && !outcome.keep) return 0;
    const headers = outcome.headers === undefined ? undefined : texts.push(outcome.headers);
    const filing = outcome.filing && encodeFiling(outcome.filing);
    if (type === "done") {
      const { result, until } = outcome.keep as NonNullable<typeof outcome.keep>;
      return { type, result: texts.push(result), keptUntil: toStoredTime(until), headers, filing };
    }
    const error = texts.push(encodeFailure(outcome.error, this.#context.clock.now()));
    return type === "retry"
      ? { type, error, at: toStoredTime(outcome.at), headers }
      : { ...outcome, error, headers, filing };
  }
}
