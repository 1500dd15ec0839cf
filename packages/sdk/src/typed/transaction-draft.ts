import { applyUpdateOps, LIMITS, parseJson, stringifyJson, type UpdateOp } from "@iii-ts/protocol";
import type { Base } from "./base.ts";
import { type Callable, checkPayload, type EnqueueOptions, jobRequest } from "./functions.ts";
import { type Op, UpdateError } from "./ops.ts";
import { checkStored, type ScopeRef, type WriteOptions, type WriteTarget, writeTo } from "./scope-types.ts";
import { throughJson } from "./validation.ts";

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
  enqueue<Payload>(definition: Callable<Payload, unknown>, payload: NoInfer<Payload>, options?: EnqueueOptions): void;
  publish(topic: string, data: unknown): void;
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
  readonly jobs: { definition: Callable<unknown, unknown>; request: ReturnType<typeof jobRequest> }[] = [];
  readonly messages: { topic: string; data: unknown }[] = [];
  readonly #base: Base;
  readonly #reads = new Map<string, Promise<string | undefined>>();
  readonly #validations: (() => unknown)[] = [];

  constructor(base: Base) {
    this.#base = base;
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

  enqueue(definition: Callable<unknown, unknown>, payload: unknown, options?: EnqueueOptions): void {
    const copy = throughJson(payload);
    this.jobs.push({ definition, request: jobRequest(definition, copy, options) });
    this.#validations.push(() => checkPayload(definition, copy));
  }

  publish(topic: string, data: unknown): void {
    this.messages.push({ topic, data: throughJson(data) });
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
