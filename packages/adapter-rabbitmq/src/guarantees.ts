import type { Guarantees } from "@iii-ts/core";
import { MIB } from "@iii-ts/core/protocol";
import { GROUP_WINDOW } from "./consumer/group-feed.ts";

/** The broker bounds what an engine holds by count only, so the size of a job is what bounds its memory. */
export const BODY_BYTES: number = MIB;

/**
 * The ack timeout runs from the delivery and cannot be extended. A job may wait in the engine for two fifths of it
 * and run for half, which leaves a tenth for storing its outcome.
 */
export function timeBudget(ackTimeoutMs: number): { startWithinMs: number; attemptMs: number } {
  return { startWithinMs: ackTimeoutMs * 0.4, attemptMs: Math.floor(ackTimeoutMs / 2) };
}

export function guaranteesAt(location: string): Guarantees {
  return {
    survives: "power-loss",
    shared: true,
    location,
    notes: [
      `One engine at a time runs a FIFO queue, and it sees the oldest ${GROUP_WINDOW} jobs: that many stuck jobs hold up the other groups.`,
      "FIFO order is that of first runs: after a crash, a finished job can run again behind its successors.",
      "Counts leave out delayed jobs and the jobs that another engine holds.",
    ],
  };
}
