import { codeOf, type Duration, type HistoryEntry, hasRunEnded, type RunAddress, type RunView } from "@iii-ts/protocol";
import { InvocationError } from "../errors.ts";
import { only } from "../option-checks.ts";
import { durationOption } from "../options.ts";
import type { Unchecked } from "../unchecked.ts";
import { awaitOnEngine, type Base } from "./base.ts";
import { checkOptions } from "./option-checks.ts";
import { reviveError } from "./recorded-errors.ts";
import { andThen, validateReceived } from "./validation.ts";
import type { AnySignals, AnyWorkflow } from "./workflow-definition.ts";
import { checkInput, checkSignal, type StartOptions, startRequest } from "./workflow-schemas.ts";

export interface SignalOptions {
  /** A signal with a key that the run has already got is dropped. */
  idempotency_key?: string;
}

/** Only the workflow's function knows the shape of its progress. */
type View<Input, Result> = RunView<Input, Result> & { progress?: Unchecked };

export interface RunHandle<Input = unknown, Result = unknown, Signals = AnySignals> {
  readonly id: string;
  /** Whether the start did nothing, because a run had this id. */
  readonly duplicate: boolean;
  /** `undefined` if there is no such run. */
  get(): Promise<View<Input, Result> | undefined>;
  /** Waits through pauses and reconnects. Rejects with `RUN_FAILED`, `RUN_CANCELLED` or `AWAIT_TIMEOUT`. */
  result(options?: { timeoutMs?: Duration }): Promise<Result>;
  /** Resolves once the signal is stored. Rejects with `RUN_NOT_FOUND` or `RUN_ENDED`. */
  signal<Name extends keyof Signals & string>(
    name: Name,
    ...rest: undefined extends Signals[Name]
      ? [data?: Signals[Name], options?: SignalOptions]
      : [data: Signals[Name], options?: SignalOptions]
  ): Promise<void>;
  /** Tells whether the run had yet to end. Its undos are still to run when this resolves. */
  cancel(): Promise<boolean>;
  /** Tells whether the run was paused. */
  resume(): Promise<boolean>;
  /** Runs a run that has ended or is paused again: from its start, or from the first step named `from`. */
  restart(options?: { from?: string }): Promise<void>;
  /** Gives the run as it stands, and again after its status or progress has changed, up to its end. */
  watch(): AsyncIterable<View<Input, Result>>;
  history(): Promise<HistoryEntry[]>;
  /** So that a step can return it. */
  toJSON(): { id: string };
}

const checkSignalOptions = only<SignalOptions>("signal", { idempotency_key: true });
const checkRestartOptions = only<{ from?: string }>("restart", { from: true });

export function readRunResult({ id, result }: AnyWorkflow, value: unknown): unknown {
  return validateReceived(result, value, () => `The result of ${JSON.stringify(id)}`);
}

function failureOf({ workflow, status, error }: RunView): InvocationError {
  const code = status === "failed" ? "RUN_FAILED" : "RUN_CANCELLED";
  const { message = "The run was cancelled.", code: reason, stack: stacktrace } = error ?? {};
  const failure = new InvocationError({ code, message, reason: reason?.toString(), stacktrace, function_id: workflow });
  return Object.assign(failure, error && { cause: reviveError(error) });
}

export function runHandle(base: Base, workflow: AnyWorkflow, id: string, duplicate = false): RunHandle {
  const { call } = base;
  const address: RunAddress = { workflow: workflow.id, id };
  return {
    id,
    duplicate,
    toJSON: () => ({ id }),
    get: () =>
      call("workflow::get", address).catch((error) =>
        codeOf(error) === "RUN_NOT_FOUND" ? undefined : Promise.reject(error),
      ),
    async result(options) {
      checkOptions.result(options);
      const timeoutMs = durationOption("timeoutMs", options?.timeoutMs, Infinity);
      const run = await awaitOnEngine<RunView>(base, "workflow::await", address, timeoutMs);
      if (run.status !== "done") throw failureOf(run);
      return readRunResult(workflow, run.result);
    },
    async signal(name, ...[data, options]) {
      checkSignalOptions(options);
      await andThen(checkSignal(workflow, name, data), () =>
        call("workflow::signal", { ...options, ...address, name, data }),
      );
    },
    cancel: async () => (await call("workflow::cancel", address)).cancelled,
    resume: async () => (await call("workflow::resume", address)).resumed,
    async restart(options) {
      checkRestartOptions(options);
      await call("workflow::restart", { ...options, ...address });
    },
    async *watch() {
      for (let revision = -1; ; ) {
        const run = await awaitOnEngine<RunView>(base, "workflow::await", { ...address, revision }, Infinity);
        yield run;
        if (hasRunEnded(run.status)) return;
        revision = run.revision;
      }
    },
    async history() {
      const entries: HistoryEntry[] = [];
      let cursor: string | undefined;
      do {
        const page: { entries: HistoryEntry[]; cursor?: string } = await call("workflow::history", {
          ...address,
          cursor,
        });
        entries.push(...page.entries);
        cursor = page.cursor;
      } while (cursor !== undefined);
      return entries;
    },
  };
}

export async function startRun(
  base: Base,
  workflow: AnyWorkflow,
  input: unknown,
  options?: StartOptions,
): Promise<RunHandle> {
  const request = startRequest(workflow, input, options);
  const { id, duplicate } = await andThen(checkInput(workflow, input), () => base.call("workflow::start", request));
  return runHandle(base, workflow, id, duplicate);
}
