import { EngineError } from "@iii-ts/core";
import { type Release, RUN_LIMITS, type StepRecord, type StepResult, stepKeyOf } from "@iii-ts/core/protocol";
import { afterFailure, DEFAULT_POLICY } from "@iii-ts/jobs";
import { keys } from "../records/keys.ts";
import type { RunDraft } from "../records/run-draft.ts";
import { checkSize } from "../requests.ts";
import { continueRun, endRun, pauseRun } from "../runs/endings.ts";
import { close, open, withdraw } from "../waits/waits.ts";

const KEPT_ERRORS = 10;
const KEPT_MESSAGE = 500;
/** Nobody else can finish what an undo leaves, so it tries for longer than a step: about eight minutes. */
const UNDO_ATTEMPTS = 10;

/** The worker ends these waits. The engine ends the others. */
function isJudged({ kind }: StepResult): boolean {
  return kind === "signal" || kind === "state";
}

/** The keys that `applyRecord` reads. */
export function keysOf(uid: string, record: StepRecord): string[] {
  if (record.type === "refused") return [keys.entry(uid, record.order)];
  if (record.type === "began" || record.type === "unwind") return [];
  if (record.type === "result" && !isJudged(record)) return [];
  const wait = keys.wait(uid, stepKeyOf(record));
  return record.type === "result" && takesSignal(record) ? [wait, keys.entry(uid, record.order)] : [wait];
}

function takesSignal(result: StepResult): result is StepResult & { order: number } {
  return result.kind === "signal" && !result.timed_out && result.order !== undefined;
}

function countAsRead(run: RunDraft, seq: number): void {
  const [count = 0, bytes = 0] = run.head.unread ?? [];
  const size = Buffer.byteLength(run.read(keys.entry(run.head.uid, seq)) ?? "");
  run.head.unread = count > 1 ? [count - 1, bytes - size] : undefined;
}

function applyResult(run: RunDraft, result: StepResult): void {
  const wait = isJudged(result) ? run.waitOf(stepKeyOf(result)) : undefined;
  if (takesSignal(result)) countAsRead(run, result.order);
  const text = run.append(wait ? close(run, wait, result) : result);
  // A signal and a value of state were within their own limits. The text shows cheaply that most others are too.
  if (!isJudged(result) && text.length * 3 > RUN_LIMITS.valueBytes)
    checkSize(`the result of the step ${JSON.stringify(result.name)}`, result.value);
  run.head.crashes = undefined;
}

/** By the rules of a job's attempts. */
function applyFailure(run: RunDraft, failure: StepRecord & { type: "failure" }): void {
  const { type: _, error, max_retries, backoff_ms, attempts = 1, errors = [], ...step } = failure;
  const policy = {
    ...DEFAULT_POLICY,
    max_retries: max_retries ?? (step.kind === "undo" ? UNDO_ATTEMPTS : DEFAULT_POLICY.max_retries),
    backoff_ms: backoff_ms ?? DEFAULT_POLICY.backoff_ms,
  };
  const outcome = afterFailure(policy, new Error(error.message), attempts, run.now);
  if (outcome.type === "release") {
    run.openWait({ ...step, type: "wait", until: Math.ceil(outcome.until ?? 0), attempts: attempts - 1, errors });
  } else if (outcome.type === "retry") {
    const latest = { at: run.now, name: error.name, message: error.message.slice(0, KEPT_MESSAGE) };
    const kept = [...errors, latest].slice(-KEPT_ERRORS);
    run.openWait({ ...step, type: "wait", until: Math.ceil(outcome.at), attempts, errors: kept });
  } else applyResult(run, { ...step, type: "result", error, attempts, errors });
}

export function applyRecord(run: RunDraft, record: StepRecord): void {
  if (record.type === "result") applyResult(run, record);
  else if (record.type === "failure") applyFailure(run, record);
  else if (record.type === "withdraw") withdraw(run, stepKeyOf(record), record.awaited);
  else if (record.type === "wait") open(run, record);
  else {
    if (record.type === "refused") countAsRead(run, record.order);
    run.append(record);
  }
}

/** Tells whether the worker may let go, which it may not if it has decided without an entry that matters. */
export function applyRelease(run: RunDraft, release: Release, seen: number): boolean {
  const { head } = run;
  const unseen = release.type === "suspend" || release.type === "continue" ? head.news : head.cancel;
  if (release.type !== "yield" && unseen !== undefined && unseen >= seen) return false;
  if ((release.type === "end" || release.type === "continue") && head.waits > 0)
    throw new EngineError("deserialization_error", "A run cannot end before its waits are withdrawn.");
  if (release.type === "pause") {
    pauseRun(run, release.error, release.code);
    if (release.in_doubt) head.crashes ??= 1;
  } else if (release.type === "end") {
    checkSize("a run's result", release.value);
    endRun(run, release);
  } else if (release.type === "continue") {
    checkSize("a run's input", release.input);
    continueRun(run, release.input, release.unread);
  } else {
    run.release("waiting");
    if (release.type === "yield") run.wake();
    else head.crashes = undefined;
  }
  return true;
}
