import type { Dump, Inbox, JsonText, MovedJob, NewJob } from "@iii-ts/core";
import { RESERVED_SCOPE_PREFIX } from "@iii-ts/core/worker";
import type { OpenEntry } from "./entries.ts";

/** A name that a config gives to one entry of a worker: a scope, a queue or a topic. */
export type Holding = { scope: string } | NewJob["to"];

/** Where data belongs: in the entry that takes a holding, in every entry, or in any one. */
export type Place = Holding | "every" | "any";

/**
 * What a worker says about the data in its backends. The check at start, `iii move` and `iii migrate` know nothing
 * else of it.
 */
export interface Layout {
  /** Without it, each scope is a holding. */
  placeOfScope?(scope: string): Holding | "every";
  /** For a scope that every entry has: the holding that one of its values is about, if it is about one. */
  holdingOfValue?(scope: string, value: JsonText): Holding | undefined;
  /** For a worker with shards: which one of an entry has a scope, from 0. */
  shardOf?(scope: string, count: number): number;
  /** The scopes of the workers that the config lists. */
  keptScopes?(): string[];
  placeOfInbox(inbox: Inbox, entry: OpenEntry): Place | Promise<Place>;
  /** For an inbox that is no holding: the one that a job in it is about, if it is about one. */
  holdingOfJob?(inbox: Inbox, job: MovedJob): Holding | undefined;
  /** The holding that one of the adapter's `records` is about, if it is about one. */
  holdingOfRecord?(name: string): Holding | undefined;
  /** The scopes that are copied along whenever keys move to another entry. */
  companionScopes?: readonly string[];
  /** Gives another entry what the worker keeps about an inbox, beside its jobs. */
  share?(inbox: Inbox, from: OpenEntry, to: OpenEntry): Promise<void>;
  /** The jobs in a backend that are on their way to another worker's queues. */
  outgoingJobs?(dump: Dump): AsyncIterable<NewJob>;
  /** Whether a key that two entries have may keep the value of the one that it moves to, without asking. */
  prefersTarget?(scope: string): boolean;
  /** Whether a scope has the records of a worker that the config does not list. */
  isOrphaned?(scope: string): boolean;
}

/** Such a holding has a worker's records. No list of names takes it: it is the keeper's. */
export function isKept(holding: Holding): boolean {
  return "scope" in holding && holding.scope.startsWith(RESERVED_SCOPE_PREFIX);
}

export function describeHolding(holding: Holding): string {
  if ("queue" in holding) return `the queue ${JSON.stringify(holding.queue)}`;
  if ("topic" in holding) return `the topic ${JSON.stringify(holding.topic)}`;
  const { scope } = holding;
  return isKept(holding)
    ? `the engine's ${scope.slice(RESERVED_SCOPE_PREFIX.length)}`
    : `the scope ${JSON.stringify(scope)}`;
}
