import { z } from "@iii-ts/core";
import { type HistoryEntry, type JournalEntry, parseJson, type StepResult } from "@iii-ts/core/protocol";
import { optional, parseRequest } from "@iii-ts/core/worker";
import { runNotFound } from "../records/head.ts";
import type { Homes } from "../records/homes.ts";
import type { OpenWait } from "../records/run-draft.ts";
import { addressed } from "../requests.ts";

const MOST_WAITS = 1000;

const cursor = z.string().regex(/^[\w-]+\.\d{1,15}$/, "Expected the cursor of an earlier page.");
const historyRequest = addressed.extend({ cursor: optional(cursor) });

function endedStep(entry: JournalEntry<StepResult>): HistoryEntry {
  const { type, seq, at, value, timed_out, withdrawn, order, came_at, undoable, started_at = at, ...step } = entry;
  const status = (timed_out && "timed_out") || (withdrawn && "withdrawn") || (step.error ? "failed" : "done");
  return { ...step, status, started_at: Math.min(started_at, at), ended_at: at, result: value };
}

function openStep({ type, seq, at, started_at = at, ...step }: OpenWait): HistoryEntry {
  return { ...step, status: "waiting", started_at };
}

function shown(entry: JournalEntry): HistoryEntry | [] {
  const event = (kind: HistoryEntry["kind"], details?: Partial<HistoryEntry>): HistoryEntry => ({
    kind,
    name: kind,
    status: "done",
    started_at: entry.at,
    ended_at: entry.at,
    ...details,
  });
  switch (entry.type) {
    case "result":
      return endedStep(entry);
    case "start":
      return event("start", { result: entry.input });
    case "signal":
      return event("received", { name: entry.name, result: entry.data });
    case "refused":
      return event("received", { name: entry.name, status: "failed", error: entry.error });
    case "pause":
      return event("pause", { status: "paused", error: entry.error });
    case "end":
      return event("end", { status: entry.status, result: entry.value, error: entry.error });
    case "cancel":
    case "resume":
    case "restart":
      return event(entry.type);
    default:
      return [];
  }
}

export async function history(homes: Homes, payload: unknown): Promise<{ entries: HistoryEntry[]; cursor?: string }> {
  const { cursor, ...address } = parseRequest(historyRequest, payload);
  const home = await homes.of(address);
  const head = await home.head(address);
  if (!head) throw runNotFound(address);
  const [uid, position] = cursor?.split(".") ?? [];
  // After `continueWith` the old journal is gone, and the pages go on with the new one.
  const { texts, next } = await home.page(head.uid, uid === head.uid ? Number(position) : 0, head.length);
  const entries = texts.flatMap((text) => shown(parseJson(text) as JournalEntry));
  if (next < head.length) return { entries, cursor: `${head.uid}.${next}` };
  const waiting = (await home.openWaits(head, MOST_WAITS)).map(openStep);
  const running = (head.running ?? []).map(
    ({ since, ...step }): HistoryEntry => ({ ...step, status: "running", started_at: since }),
  );
  return { entries: [...entries, ...waiting, ...running] };
}
