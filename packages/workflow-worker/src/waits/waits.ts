import { EngineError } from "@iii-ts/core";
import { type StepRecord, type StepResult, stepKeyOf } from "@iii-ts/core/protocol";
import { digest, parseRequest } from "@iii-ts/core/worker";
import { encodeHeaders, headersOf } from "@iii-ts/jobs";
import type { Outcome } from "../records/chore.ts";
import type { WaitAddress } from "../records/head.ts";
import type { Homes } from "../records/homes.ts";
import { keys, WORKER_NAME } from "../records/keys.ts";
import { type JobNote, type OpenWait, type RunDraft, timerIdOf } from "../records/run-draft.ts";
import { checkSize, startRequest } from "../requests.ts";

type WaitRecord = Extract<StepRecord, { type: "wait" }>;

export function followerOf(scope: string, key: string, wait: WaitAddress): string {
  return keys.followers(scope, key) + digest(timerIdOf(wait));
}

/** A child's start and its cancellation keep their order. */
function childGroup(wait: WaitAddress): { group: string } {
  return { group: timerIdOf(wait) };
}

/** Opens a wait, and commits whatever it waits for with it. */
export function open(run: RunDraft, { wait_ms, job: request, input, ...event }: WaitRecord): void {
  if (run.waitOf(stepKeyOf(event))) throw new EngineError("deserialization_error", "The step already waits.");
  const wait = run.addressOf({ seq: run.head.length, ...event });
  if (wait_ms !== undefined) event.until = run.now + wait_ms;
  if (event.kind === "call") {
    const job = run.place.store.queueJob(request, run.head.trace);
    const note: JobNote = { wait };
    const headers = encodeHeaders({
      ...headersOf(job),
      metadata: { workflow: wait.workflow, run_id: wait.id },
      listener: { name: WORKER_NAME, note },
    });
    run.draft.enqueue({ ...job, headers });
    Object.assign(event, { function_id: job.functionId, job_id: job.id }, job.to);
  } else if (event.kind === "child") {
    const { workflow, id = timerIdOf(wait), key, tag } = parseRequest(startRequest, request);
    checkSize("a run's input", input);
    run.leave({ do: "start", run: { workflow, id }, input, key, tag, parent: wait }, childGroup(wait));
    Object.assign(event, { workflow, id });
  }
  run.openWait(event);
}

/** Ends a wait, and gives the result to append. */
export function close(run: RunDraft, wait: OpenWait, ending: Partial<StepResult>): StepResult {
  const { seq, at, until, ...step } = wait;
  const { scope = "", key = "" } = wait;
  run.closeWait(wait);
  if (wait.kind === "state") run.leave({ do: "unfollow", follower: followerOf(scope, key, run.addressOf(wait)) });
  return { ...step, ...ending, type: "result", started_at: wait.started_at ?? at };
}

/** Calls off what a step waits for, unless that has ended. With `isAwaited`, its child's end is still recorded. */
export function withdraw(run: RunDraft, stepKey: string, isAwaited = false): void {
  const wait = run.waitOf(stepKey);
  if (!wait) return;
  const { kind, workflow = "", id = "", queue = "", job_id = "" } = wait;
  const parent = run.addressOf(wait);
  if (kind === "child") run.leave({ do: "cancel", run: { workflow, id }, parent }, childGroup(parent));
  if (kind === "call") run.leave({ do: "cancel-job", queue, id: job_id });
  if (!isAwaited) run.append(close(run, wait, { withdrawn: true }));
}

/** Runs `apply` if the wait is still open, and tells whether it was. */
export async function whileOpen(
  homes: Homes,
  { uid, step, seq, ...address }: WaitAddress,
  apply?: (run: RunDraft, wait: OpenWait) => void,
): Promise<boolean> {
  const home = await homes.find(address.workflow);
  const changed = await home?.changeIfKept(address, [keys.wait(uid, step)], (run) => {
    const wait = run.head.uid === uid ? run.waitOf(step) : undefined;
    if (wait?.seq !== seq) return false;
    apply?.(run, wait);
    return true;
  });
  return changed?.value ?? false;
}

export function settle(homes: Homes, address: WaitAddress, outcome: Outcome): Promise<boolean> {
  return whileOpen(homes, address, (run, wait) => run.tell(close(run, wait, outcome)));
}

/** A signal or a change may have come first, and only the worker can tell. So those waits stay open. */
export function wake(homes: Homes, address: WaitAddress): Promise<boolean> {
  return whileOpen(homes, address, (run, wait) => {
    const { kind, name, occurrence } = wait;
    if (kind === "sleep") return run.tell(close(run, wait, {}));
    if (kind !== "signal" && kind !== "state") run.closeWait(wait);
    return run.tell({ type: "due", kind, name, occurrence });
  });
}
