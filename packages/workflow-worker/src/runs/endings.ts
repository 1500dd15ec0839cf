import { EngineError } from "@iii-ts/core";
import {
  type JournalEvent,
  parseJson,
  type RecordedError,
  type RunAddress,
  type RunStatus,
} from "@iii-ts/core/protocol";
import type { Outcome } from "../records/chore.ts";
import { describeRun } from "../records/head.ts";
import type { Home } from "../records/home.ts";
import { keys } from "../records/keys.ts";
import type { RunDraft } from "../records/run-draft.ts";
import { blankJournal } from "./start.ts";
import { leaveTurn } from "./turns.ts";

type End = Extract<JournalEvent, { type: "end" }>;
type Signal = Extract<JournalEvent, { type: "signal" }>;

const PURGE_PAGE = 500;

function outcomeOf(run: RunDraft, { status, value, error }: End): Outcome {
  if (status !== "cancelled") return { value, error };
  return { error: { name: "Error", code: "RUN_CANCELLED", message: `The ${describeRun(run.address)} was cancelled.` } };
}

export function endRun(run: RunDraft, end: End): void {
  const { head, address } = run;
  run.stop(end.status, end);
  leaveTurn(run);
  if (head.parent) run.leave({ do: "settle", wait: head.parent, outcome: outcomeOf(run, end) });
  const runAt = run.now + run.place.retentionMs;
  run.leave({ do: "purge", run: address, uid: head.uid, outcome: head.outcome }, { runAt });
}

export function pauseRun(run: RunDraft, error: RecordedError, code?: string): void {
  run.stop("paused", { type: "pause", error });
  run.head.code = code;
}

/** For a run that was paused, or that had ended. */
export function reopen(run: RunDraft, event: JournalEvent): void {
  const { head } = run;
  run.release("waiting");
  head.error = head.outcome = head.code = undefined;
  run.tell(event);
}

/** Moves the run to a new journal. The mutation must have declared the entries of the `unread` signals. */
export function continueRun(run: RunDraft, input: unknown, unread: readonly number[]): void {
  const { head, address } = run;
  const signals = unread.map((seq) => parseJson(run.read(keys.entry(head.uid, seq)) ?? "null") as Signal);
  run.leave({ do: "purge", run: address, uid: head.uid });
  run.release("waiting");
  Object.assign(head, blankJournal(), { crashes: undefined, unread: undefined });
  run.tell({ type: "start", input });
  for (const { name, data } of signals) receive(run, name, data);
}

export function receive(run: RunDraft, name: string, data: unknown): void {
  const [count, bytes] = run.head.unread ?? [0, 0];
  run.head.unread = [count + 1, bytes + Buffer.byteLength(run.tell({ type: "signal", name, data }))];
}

export function runEnded(address: RunAddress, status: RunStatus): EngineError {
  return new EngineError("RUN_ENDED", `The ${describeRun(address)} has ended, as ${status}.`);
}

/** Removes a journal that is no longer in use, and first its run if that is still at the end `outcome`. */
export async function purge(home: Home, address: RunAddress, uid: string, outcome: number | undefined): Promise<void> {
  const { store } = home;
  const { value: isInUse } = await store.submit({
    keys: home.keysOf(address, []),
    apply(draft) {
      const run = home.runIn(draft, address);
      if (run?.head.uid !== uid) return false;
      if (!run.hasEnded || run.head.outcome !== outcome) return true;
      draft.delete(store.keyOf(keys.head(address)));
      draft.overwrite(store.keyOf(keys.status(run.head.status, address)), undefined);
      return false;
    },
  });
  if (isInUse) return;
  for await (const entries of store.pages(keys.entry(uid), PURGE_PAGE)) {
    await store.submit({
      keys: home.keysOf(address, []),
      apply: (draft) => entries.forEach(({ key }) => void draft.overwrite(store.keyOf(key), undefined)),
    });
  }
}
