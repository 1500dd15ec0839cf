import type { Redis } from "ioredis";
import type { Replica } from "./report.ts";

/** A replica that writes are waiting for, which has left or has fallen behind. */
export interface Straggler {
  /** As the master last described it. */
  replica: Replica;
  hasLeft: boolean;
  /** Like every time here, by `performance.now()`. */
  since: number;
}

export interface Question {
  connected: readonly Replica[];
  /** How many replicas writes wait for, including the stragglers. */
  following: number;
  stragglers: readonly Straggler[];
}

export interface Verdict {
  /** How many replicas the master is meant to have, if that could be learnt. */
  replicas?: number;
  /** Present if it is confirmed as the master: a time at which it was still in touch with those who decide. */
  heardAt?: number;
  /** Another server has taken its place. */
  isReplaced?: boolean;
}

/**
 * Tells whether one server is still the master. The server cannot: to it, a replica that has been promoted looks
 * just like one that has crashed.
 */
export interface Witness {
  /** Completes the sentence "Calls wait until". */
  awaited: string;
  ask(master: Redis, question: Question): Promise<Verdict>;
}

/** How long a witness waits for each server that it asks. */
export const ANSWER_MS = 1000;

/** The results of those that succeed. */
export async function answersOf<T>(questions: Promise<T>[]): Promise<T[]> {
  const outcomes = await Promise.allSettled(questions);
  return outcomes.flatMap((outcome) => (outcome.status === "fulfilled" ? [outcome.value] : []));
}

/** The latest time that more than half of all `voters` have reached, if as many gave a time. */
export function reachedByMajority(times: number[], voters: number): number | undefined {
  return times.toSorted((left, right) => right - left)[Math.floor(voters / 2)];
}
