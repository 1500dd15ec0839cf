import { type CallContext, EngineError } from "@iii-ts/core";
import { RUN_LIMITS, type RunAddress } from "@iii-ts/core/protocol";
import { optional, parseRequest } from "@iii-ts/core/worker";
import { describeRun } from "../records/head.ts";
import type { Homes } from "../records/homes.ts";
import { keys } from "../records/keys.ts";
import type { RunDraft } from "../records/run-draft.ts";
import { addressed, anyValue, checkSize, runKey, stepName } from "../requests.ts";
import { endRun, receive, reopen, runEnded } from "./endings.ts";

const signalRequest = addressed.extend({ name: stepName, data: anyValue, idempotency_key: optional(runKey) });

function changeInOrder<T>(
  homes: Homes,
  context: CallContext,
  address: RunAddress,
  others: readonly string[],
  apply: (run: RunDraft) => T,
): Promise<T> {
  return context.inOrder("state-write", async () => (await homes.of(address)).change(address, others, apply));
}

function checkRoom({ head, address }: RunDraft): void {
  const [count = 0, bytes = 0] = head.unread ?? [];
  if (head.bytes > RUN_LIMITS.journalBytes) {
    const message = `The journal of the ${describeRun(address)} is at its limit of ${RUN_LIMITS.journalBytes} bytes. A run that goes on for long must use run.continueWith.`;
    throw new EngineError("RUN_TOO_LARGE", message);
  }
  if (count <= RUN_LIMITS.unreadSignals && bytes <= RUN_LIMITS.unreadBytes) return;
  throw new EngineError(
    "TOO_MANY_SIGNALS",
    `The ${describeRun(address)} may have ${RUN_LIMITS.unreadSignals} unread signals, of ${RUN_LIMITS.unreadBytes} bytes in all. Send this one again once it has read some.`,
  );
}

export function signal(homes: Homes, payload: unknown, context: CallContext): Promise<{ duplicate: boolean }> {
  const { name, data, idempotency_key, ...address } = parseRequest(signalRequest, payload);
  checkSize("a signal's data", data);
  const receipts = idempotency_key === undefined ? [] : [keys.signal(address, idempotency_key)];
  return changeInOrder(homes, context, address, receipts, (run) => {
    const { place, draft, head } = run;
    // An earlier run with this id may have left a receipt.
    const mark = String(head.createdAt);
    if (receipts.some((key) => run.read(key) === mark)) return { duplicate: true };
    if (run.hasEnded) throw runEnded(address, head.status);
    receive(run, name, data);
    checkRoom(run);
    for (const key of receipts) draft.put(place.store.keyOf(key), mark, run.now + place.retentionMs);
    return { duplicate: false };
  });
}

/** Tells whether the run had yet to end. */
export function cancelRun(run: RunDraft): boolean {
  const { head } = run;
  if (run.hasEnded) return false;
  const isRepeated = head.cancel !== undefined;
  head.cancel ??= head.length;
  if (head.steps + head.waits === 0 && !head.owner && !head.crashes) {
    // It has done nothing, so it needs no worker to end.
    run.append({ type: "cancel" });
    endRun(run, { type: "end", status: "cancelled" });
  } else if (head.status === "paused") reopen(run, { type: "cancel" });
  else if (!isRepeated) run.tell({ type: "cancel" });
  return true;
}

export function cancel(homes: Homes, payload: unknown, context: CallContext): Promise<{ cancelled: boolean }> {
  return changeInOrder(homes, context, parseRequest(addressed, payload), [], (run) => ({ cancelled: cancelRun(run) }));
}

/** Tells whether the run was paused. */
export function resumeRun(run: RunDraft): boolean {
  const { head } = run;
  const isPaused = head.status === "paused";
  if (isPaused) reopen(run, { type: "resume" });
  else if (head.status === "running" && !head.owner) {
    // An operator may have removed the job that it waits in.
    run.release("waiting");
    run.wake();
  }
  return isPaused;
}

export function resume(homes: Homes, payload: unknown, context: CallContext): Promise<{ resumed: boolean }> {
  return changeInOrder(homes, context, parseRequest(addressed, payload), [], (run) => ({ resumed: resumeRun(run) }));
}
