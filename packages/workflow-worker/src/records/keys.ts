import type { RunAddress, RunStatus } from "@iii-ts/core/protocol";
import { digest } from "@iii-ts/core/worker";

// The keys of the worker's records. They are stored, so they belong to the format.

export const WORKER_NAME = "iii-workflow";

/** Each workflow's definition record carries it. An engine refuses a higher one. */
export const FORMAT = 1;

/** Ends a workflow's id, which may not hold it. */
export const SEPARATOR = "\x1f";

const ordinal = (count: number): string => count.toString(36).padStart(8, "0");

export const keys = {
  /** Kept under no tag, as are the followers. */
  definition: (workflow: string): string => `d/${workflow}`,
  allFollowers: "f/",
  /** Without `key`, the prefix of a scope's followers. */
  followers: (scope: string, key?: string): string => `f/${digest(scope)}/${key === undefined ? "" : digest(key)}`,
  head: ({ workflow, id }: RunAddress): string => `h/${workflow}${SEPARATOR}${id}`,
  /** An index of the heads. */
  status: (status: RunStatus, { workflow, id }: RunAddress): string => `s/${status}/${workflow}${SEPARATOR}${id}`,
  /** Without `seq`, the prefix of a journal. */
  entry: (uid: string, seq?: number): string => `j/${uid}/${seq === undefined ? "" : ordinal(seq)}`,
  allWaits: "w/",
  /** A copy of the entry that opened a wait, for as long as it is open. */
  wait: (uid: string, stepKey = ""): string => `w/${uid}/${stepKey}`,
  /** The runs with one key. Without `ticket`, the record that counts them. */
  turn: (workflow: string, key: string, ticket?: number): string =>
    `t/${workflow}${SEPARATOR}${digest(key)}${ticket === undefined ? "" : ordinal(ticket)}`,
  signal: ({ workflow, id }: RunAddress, idempotencyKey: string): string =>
    `i/${digest(JSON.stringify([workflow, id, idempotencyKey]))}`,
};

export function seqIn(entryKey: string): number {
  return Number.parseInt(entryKey.slice(entryKey.lastIndexOf("/") + 1), 36);
}
