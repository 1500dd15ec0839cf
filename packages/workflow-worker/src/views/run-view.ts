import { type CallContext, duration, EngineError, z } from "@iii-ts/core";
import {
  hasRunEnded,
  type JournalEntry,
  parseJson,
  type RunAddress,
  type RunSummary,
  type RunView,
  type Waiting,
} from "@iii-ts/core/protocol";
import { optional, parseRequest } from "@iii-ts/core/worker";
import { type Head, runNotFound } from "../records/head.ts";
import type { Home } from "../records/home.ts";
import type { Homes } from "../records/homes.ts";
import { keys } from "../records/keys.ts";
import { addressed } from "../requests.ts";

/** Under the 30 s after which clients give up on a call, so that they get an answer. */
const DEFAULT_AWAIT_MS = 25_000;
const MOST_WAITS = 100;

const awaitRequest = addressed.extend({
  timeout_ms: optional(duration(0, 24 * 60 * 60_000)),
  revision: optional(z.int()),
});

export function summaryOf(address: RunAddress, head: Head): RunSummary {
  const { status, key, createdAt, updatedAt, steps, progress, error } = head;
  const hasEnded = hasRunEnded(status);
  return {
    workflow: address.workflow,
    id: address.id,
    status,
    key,
    created_at: createdAt,
    updated_at: updatedAt,
    ended_at: hasEnded ? updatedAt : undefined,
    steps,
    progress: progress === undefined ? undefined : parseJson(progress),
    error,
    cancelling: (head.cancel !== undefined && !hasEnded) || undefined,
  };
}

async function waitsOf(home: Home, { workflow }: RunAddress, head: Head): Promise<Waiting[]> {
  const since = head.updatedAt;
  if (head.isQueued) return [{ kind: "turn", name: head.key ?? "", since }];
  const waits = (await home.openWaits(head, MOST_WAITS)).map(
    ({ type, seq, at, occurrence, started_at, ...wait }): Waiting => ({ ...wait, since: at }),
  );
  return head.job && !head.owner ? [{ kind: "worker", name: workflow, since }, ...waits] : waits;
}

async function viewOf(home: Home, address: RunAddress, head: Head | undefined): Promise<RunView> {
  if (!head) throw runNotFound(address);
  const { uid, outcome = 0, parent, running = [], revision } = head;
  const [texts, waiting_for] = await Promise.all([
    home.read(keys.entry(uid, 0), keys.entry(uid, outcome)),
    waitsOf(home, address, head),
  ]);
  // The journal has just been removed, by the retention or by `continueWith`.
  if (texts.includes(undefined)) {
    const latest = await home.head(address);
    return viewOf(home, address, latest?.uid === uid ? undefined : latest);
  }
  const [start, last] = texts.map((text) => parseJson(text as string)) as [JournalEntry, JournalEntry];
  return Object.assign(summaryOf(address, head), {
    input: start.type === "start" ? start.input : undefined,
    result: last.type === "end" ? last.value : undefined,
    error: "error" in last ? last.error : undefined,
    parent: parent && { workflow: parent.workflow, id: parent.id },
    waiting_for,
    running,
    revision,
  });
}

export async function get(homes: Homes, payload: unknown): Promise<RunView> {
  const address = parseRequest(addressed, payload);
  const home = await homes.of(address);
  return viewOf(home, address, await home.head(address));
}

/** With `revision`, it also answers once the run has another. */
export async function awaitRun(homes: Homes, payload: unknown, { caller }: CallContext): Promise<RunView> {
  const { timeout_ms: timeoutMs = DEFAULT_AWAIT_MS, revision, ...address } = parseRequest(awaitRequest, payload);
  const home = await homes.of(address);
  const isOver = (head: Head): boolean => hasRunEnded(head.status) || head.revision > (revision ?? Infinity);
  const head = await home.watch(address, { isOver, timeoutMs, caller });
  if (head !== "timeout") return viewOf(home, address, head);
  throw new EngineError(
    "AWAIT_TIMEOUT",
    `The run did not end within timeout_ms (${timeoutMs}). It goes on, and can be awaited again.`,
  );
}
