import { randomUUID } from "node:crypto";
import { applyUpdateOps, type Duration, LIMITS, parseJson, stringifyJson, type UpdateOp } from "@iii-ts/protocol";
import type { Unchecked } from "../unchecked.ts";
import type { Base } from "./base.ts";
import { DraftedJob, type EarlierJob, takeReceipt } from "./drafted-job.ts";
import { type Callable, checkPayload, type EnqueueOptions, jobRequest } from "./functions.ts";
import type { Job, KeptJob } from "./jobs.ts";
import { type Op, UpdateError } from "./ops.ts";
import { type RunHandle, runHandle } from "./run-handle.ts";
import { checkStored, type ScopeRef, type WriteOptions, type WriteTarget, writeTo } from "./scope-types.ts";
import { checkMessage, definitionOf, type Topic } from "./topics.ts";
import { throughJson } from "./validation.ts";
import type { AnyWorkflow, Startable } from "./workflow-definition.ts";
import { checkInput, type StartOptions, type StartRequest, startRequest } from "./workflow-schemas.ts";

/** Reads go to the engine. Writes, jobs and messages wait for the commit, which fails if anything read has changed. */
export interface Transaction {
  /** Sees this transaction's own writes. */
  get<Value>(scope: ScopeRef<Value, unknown>, key: string): Promise<Value | undefined>;
  set<Input>(scope: ScopeRef<unknown, Input>, key: string, value: NoInfer<Input>, options?: WriteOptions): void;
  update<Input>(
    scope: ScopeRef<unknown, Input>,
    key: string,
    ops: readonly Op<NoInfer<Input>>[],
    options?: WriteOptions,
  ): void;
  delete(scope: ScopeRef<unknown, unknown>, key: string, options?: Pick<WriteOptions, "if_version">): void;
  /** The handle has its `id` at once, and its methods work after the commit. With `keep_result`, it has `result()`. */
  enqueue<Payload, Result>(
    definition: Callable<Payload, Result>,
    payload: NoInfer<Payload>,
    options: EnqueueOptions & { keep_result: true | Duration },
  ): KeptJob<Payload, Result>;
  enqueue<Payload>(
    definition: Callable<Payload, unknown>,
    payload: NoInfer<Payload>,
    options?: EnqueueOptions,
  ): Job<Payload>;
  publish<Payload = unknown>(topic: Topic<Payload>, data: NoInfer<Payload>): void;
  /** Starts a run in the same commit. The handle has its `id` at once, and its methods work after the commit. */
  start<Input, Result, Signals>(
    workflow: Startable<Input, Result, Signals>,
    input: NoInfer<Input>,
    options?: StartOptions,
  ): RunHandle<Input, Result, Signals>;
}

type Write = WriteTarget &
  ({ type: "set"; value: unknown } | { type: "update"; ops: readonly UpdateOp[] } | { type: "delete" });

export interface Check {
  scope: string;
  key: string;
  version: string | null;
}

function applyWrite(before: string | undefined, write: Write): string | undefined {
  if (write.type !== "update") return write.type === "set" ? stringifyJson(write.value) : undefined;
  const { after, errors } = applyUpdateOps(before, write.ops, {
    skipFailed: false,
    maxValueBytes: LIMITS.messageBytes,
  });
  if (errors.length > 0) throw new UpdateError(errors);
  return after;
}

/** One run of a transaction's body. It keeps copies, so that the program may go on changing the objects that it passed. */
export class TransactionDraft implements Transaction {
  readonly checks: Check[] = [];
  readonly writes: Write[] = [];
  readonly jobs: DraftedJob[] = [];
  readonly messages: { topic: string; data: unknown }[] = [];
  readonly starts: { request: StartRequest; handle: RunHandle }[] = [];
  readonly #base: Base;
  readonly #reads = new Map<string, Promise<string | undefined>>();
  readonly #validations: (() => unknown)[] = [];
  readonly #earlier: EarlierJob[];

  /** In a replay, its jobs get the receipts of the `earlier` ones. */
  constructor(base: Base, earlier: readonly EarlierJob[] = []) {
    this.#base = base;
    this.#earlier = [...earlier];
  }

  async get<Value>(ref: ScopeRef<Value, unknown>, key: string): Promise<Value | undefined> {
    const own = this.writes.filter((write) => write.scope === ref.name && write.key === key);
    const text = own.reduce(applyWrite, await this.#read(ref.name, key));
    return text === undefined ? undefined : checkStored(ref, key, parseJson(text));
  }

  set(ref: ScopeRef<unknown, unknown>, key: string, value: unknown, options?: WriteOptions): void {
    const copy = throughJson(value);
    this.writes.push({ ...writeTo(ref.name, key, options), type: "set", value: copy });
    this.#validations.push(() => checkStored(ref, key, copy));
  }

  update(ref: ScopeRef<unknown, unknown>, key: string, ops: readonly unknown[], options?: WriteOptions): void {
    this.writes.push({ ...writeTo(ref.name, key, options), type: "update", ops: throughJson(ops) as UpdateOp[] });
    if (ref.schema) this.#validations.push(() => this.get(ref, key));
  }

  delete(ref: ScopeRef<unknown, unknown>, key: string, options?: WriteOptions): void {
    this.writes.push({ ...writeTo(ref.name, key, options), type: "delete" });
  }

  enqueue<Payload, Result>(
    definition: Callable<Payload, Result>,
    payload: Payload,
    options?: EnqueueOptions,
  ): KeptJob<Payload, Result> {
    const copy = throughJson(payload);
    const job = new DraftedJob(this.#base, definition, jobRequest(definition, copy, options));
    job.receipt = takeReceipt(this.#earlier, job);
    this.jobs.push(job);
    this.#validations.push(() => checkPayload(definition, copy));
    return job.handle as KeptJob<Payload, Result>;
  }

  publish(given: Topic<unknown>, data: unknown): void {
    const [topic, copy] = [definitionOf(given), throughJson(data)];
    this.messages.push({ topic: topic.name, data: copy });
    this.#validations.push(() => checkMessage(topic, copy));
  }

  start(workflow: AnyWorkflow, input: unknown, options?: StartOptions): Unchecked {
    const request = startRequest(workflow, throughJson(input), options);
    request.id ??= randomUUID();
    const handle = runHandle(this.#base, workflow, request.id);
    this.starts.push({ request, handle });
    this.#validations.push(() => checkInput(workflow, request.input));
    return handle;
  }

  /** Runs the schemas over everything that would be committed. */
  async validate(): Promise<void> {
    for (const validation of this.#validations) await validation();
  }

  #read(scope: string, key: string): Promise<string | undefined> {
    const id = JSON.stringify([scope, key]);
    const read =
      this.#reads.get(id) ??
      this.#base.call("state::get_entry", { scope, key }).then(({ value, version }) => {
        this.checks.push({ scope, key, version });
        return version === null ? undefined : stringifyJson(value);
      });
    this.#reads.set(id, read);
    return read;
  }
}
