import { createHash, randomUUID } from "node:crypto";
import { checkName, ignore, type JobSettings, type StepKind } from "@iii-ts/protocol";
import { invalidArgument } from "../../failures.ts";
import { only } from "../../option-checks.ts";
import { durationOption, numberOption } from "../../options.ts";
import { checkPayload, jobRequest, readResult } from "../../typed/functions.ts";
import { readRunResult } from "../../typed/run-handle.ts";
import { checkStored, type ScopeRef } from "../../typed/scope-types.ts";
import { throughJson } from "../../typed/validation.ts";
import type { AnyWorkflow } from "../../typed/workflow-definition.ts";
import { checkInput, readSignal, signalSchema, startRequest } from "../../typed/workflow-schemas.ts";
import type { Unchecked } from "../../unchecked.ts";
import type { Execution } from "./execution.ts";
import type { CallOptions, StepOptions, WaitOptions, WorkflowRun } from "./run.ts";
import type { Request, Step, WaitDetails, Work } from "./step.ts";

export const DEFAULT_TIMEOUT_MS = 15 * 60_000;
const STEP: unique symbol = Symbol("step");
type StepPromise = Promise<Unchecked> & { [STEP]?: Step };

const settings = { max_retries: true, backoff_ms: true, timeout_ms: true } as const;
const checkOptions = {
  step: only<StepOptions<never>>("A step", { ...settings, undo: true }),
  wait: only<WaitOptions>("A wait", { timeout: true }),
  call: only<CallOptions>("run.call", { ...settings, queue: true, priority: true, delay_ms: true }),
};

/** A UUID that depends only on `seed`. */
export function uuidOf(seed: string): string {
  const hex = createHash("sha256").update(seed).digest("hex");
  return `${hex.slice(0, 8)}-${hex.slice(8, 12)}-4${hex.slice(12, 15)}-8${hex.slice(15, 18)}-${hex.slice(18, 30)}`;
}

/** Lets `race` find the step behind a promise, and behind those that are chained to it. */
function linked(promise: StepPromise, step: Step | undefined): StepPromise {
  promise[STEP] = step;
  // biome-ignore lint/suspicious/noThenProperty: it is a promise already.
  promise.then = linkingThen as StepPromise["then"];
  return promise;
}

function linkingThen(this: StepPromise, ...callbacks: Parameters<StepPromise["then"]>): StepPromise {
  return linked(Promise.prototype.then.apply(this, callbacks), this[STEP]);
}

function limitsOf(work: unknown, options: JobSettings & { undo?: unknown } = {}): Omit<Work, "run"> {
  const { max_retries, backoff_ms, timeout_ms, undo = ignore } = options;
  checkOptions.step(options as object);
  if (typeof work !== "function" || typeof undo !== "function")
    throw invalidArgument("A step takes a name and a function, and its undo is a function too.");
  return {
    max_retries: max_retries === undefined ? undefined : numberOption("max_retries", max_retries, 0),
    backoff_ms: backoff_ms === undefined ? undefined : durationOption("backoff_ms", backoff_ms),
    timeout_ms: durationOption("timeout_ms", timeout_ms, DEFAULT_TIMEOUT_MS),
  };
}

function timeoutOf(options: WaitOptions | undefined): WaitDetails {
  checkOptions.wait(options);
  return options?.timeout === undefined ? {} : { wait_ms: durationOption("timeout", options.timeout) };
}

export interface RunSite {
  workflow: AnyWorkflow;
  /** Runs a callback, and passes what it throws to `onError`. */
  guard(callback: () => unknown): Promise<void>;
}

/** Plain functions, so that a workflow may destructure them. */
export function runObject({ workflow, guard }: RunSite, id: string, execution: Execution): WorkflowRun {
  let uuids = 0;
  const ask = (kind: StepKind, name: string, request: Request): StepPromise => {
    if (typeof name !== "string" || name === "") throw invalidArgument("The first argument of a step is its name.");
    checkName("step's name", name);
    const { step, promise } = execution.request(kind, name, request);
    return linked(promise, step);
  };
  return {
    id,
    get signal() {
      return execution.signal;
    },
    step(name, run, options) {
      const limits = limitsOf(run, options);
      const undo = options?.undo;
      return ask("step", name, {
        work: Object.assign({ run }, limits),
        undo:
          undo && ((result: never) => ({ ...limits, max_retries: undefined, run: (context) => undo(result, context) })),
      });
    },
    transaction(name, transact, options) {
      const limits = limitsOf(transact, options);
      const undo = options?.undo;
      return ask("transaction", name, {
        work: Object.assign({ transact }, limits),
        undo: undo && ((result: never) => ({ ...limits, max_retries: undefined, transact: (tx) => undo(tx, result) })),
      });
    },
    sleep(name, time) {
      if (!(time instanceof Date)) return ask("sleep", name, { wait: { wait_ms: durationOption("sleep", time) } });
      if (Number.isNaN(time.getTime())) throw invalidArgument("sleep: This is an Invalid Date.");
      return ask("sleep", name, { wait: { until: Math.max(time.getTime(), 0) } });
    },
    waitFor(name: string, options?: WaitOptions) {
      signalSchema(workflow, name);
      return ask("signal", name, { wait: timeoutOf(options), read: (data) => readSignal(workflow, name, data) });
    },
    waitUntil(name, scope: ScopeRef<Unchecked, unknown>, key, predicate, options) {
      if (typeof scope?.name !== "string" || typeof key !== "string" || typeof predicate !== "function")
        throw invalidArgument("Call it as waitUntil(name, iii.scope(...), key, predicate).");
      const read = (value: unknown): unknown => (value === undefined ? value : checkStored(scope, key, value));
      const accepts = async (stored: unknown): Promise<boolean> => {
        let checked: { value: Unchecked } | undefined;
        await guard(async () => (checked = { value: await read(stored) }));
        return checked !== undefined && Boolean(await predicate(checked.value));
      };
      return ask("state", name, { wait: { ...timeoutOf(options), scope: scope.name, key }, read, accepts });
    },
    call(name, definition, payload, options) {
      checkOptions.call(options);
      if ("isWorkflow" in definition)
        throw invalidArgument("run.call takes a function. For a workflow, use run.child.");
      const job = jobRequest(definition, throughJson(payload), options);
      const check = (): unknown => checkPayload(definition, job.data);
      return ask("call", name, { wait: { job }, check, read: (value) => readResult(definition, value) });
    },
    child(name, child, given, options) {
      const input = throughJson(given);
      const wait = { job: startRequest(child, undefined, options), input };
      return ask("child", name, {
        wait,
        check: () => checkInput(child, input),
        read: (value) => readRunResult(child, value),
      });
    },
    race(waits: readonly Unchecked[]) {
      const withdrawAll = (): void => {
        for (const wait of waits) if (wait?.[STEP]) execution.withdraw(wait[STEP]);
      };
      const winner = Promise.race(waits);
      winner.then(withdrawAll, withdrawAll);
      return winner;
    },
    continueWith(input) {
      execution.end({ type: "continued", value: throughJson(input) });
      return new Promise(ignore);
    },
    now: () => execution.now,
    uuid: () => (execution.isCalledByStep ? randomUUID() : uuidOf(`${execution.journal.uid}/${uuids++}`)),
    progress(value) {
      execution.progress = throughJson(value) ?? null;
      execution.onChange();
    },
  };
}
