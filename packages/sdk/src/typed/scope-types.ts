import type { Duration } from "@iii-ts/protocol";
import type { InvocationError } from "../errors.ts";
import type { StateEvent, StateEventType } from "../state.ts";
import type { Base } from "./base.ts";
import type { Handler } from "./functions.ts";
import type { Op } from "./ops.ts";
import { checkOptions } from "./option-checks.ts";
import type { TriggerOptions } from "./triggers.ts";
import { type Eventually, type Schema, validate, validateOutgoing } from "./validation.ts";

/** A scope as a transaction needs it. */
export interface ScopeRef<Value, Input = Value> {
  readonly name: string;
  readonly schema?: Schema<Input, Value>;
}

export interface Entry<Value> {
  key: string;
  value: Value;
  version: string;
  expires_at?: number;
}

export interface WriteOptions {
  ttl_ms?: Duration;
  /** `null` means that the key must not exist. A mismatch is `VERSION_CONFLICT`. */
  if_version?: string | null;
}

/** The config of a `state` trigger, less its scope. */
export interface ChangeOptions extends TriggerOptions {
  key?: string;
  key_prefix?: string;
  event_types?: readonly `${StateEventType}`[];
  sync?: boolean;
}

export interface WatchOptions<Value> {
  /** Only this key. */
  key?: string;
  key_prefix?: string;
  /** Runs once, before any change. */
  onSnapshot?(values: ReadonlyMap<string, Value>): unknown;
  /** `value` is `undefined` after a delete, and `previous` before a create. */
  onChange?(change: { key: string; value: Value | undefined; previous: Value | undefined }): unknown;
}

export interface Watch<Value> {
  /** Follows the scope. While the client is disconnected it keeps the last values seen. */
  readonly values: ReadonlyMap<string, Value>;
  stop(): void;
}

/** A change whose old value, stored under an earlier schema perhaps, does not fit the scope's. */
type WithMisfit<Event> = Event extends { event_type: StateEventType.Created }
  ? never
  : Omit<Event, "old_value"> & { old_value: undefined; invalid_old_value: { value: unknown; error: InvocationError } };

/** What `onChange` delivers on a scope that has a schema. */
export type CheckedEvent<Value> =
  (StateEvent<Value> & { invalid_old_value?: undefined }) | WithMisfit<StateEvent<Value>>;

/** The keys of one scope, whose values have one type. Iterating gives its entries in key order, page by page. */
export interface Scope<Value, Input = Value, Event = StateEvent<Value>>
  extends ScopeRef<Value, Input>,
    AsyncIterable<Entry<Value>> {
  get(key: string): Promise<Value | undefined>;
  getEntry(key: string): Promise<Entry<Value> | undefined>;
  set(key: string, value: Input, options?: WriteOptions): Promise<void>;
  /** Atomic. Gives the new value, or throws an `UpdateError` and stores nothing. */
  update(key: string, ops: readonly Op<Input>[], options?: WriteOptions): Promise<Value>;
  /** Tells whether the key existed. */
  delete(key: string, options?: Pick<WriteOptions, "if_version">): Promise<boolean>;
  entries(options?: { key_prefix?: string }): AsyncIterable<Entry<Value>>;
  /** Handles each change once across replicas, durably. `functionId` names its subscription, so keep it stable. */
  onChange(functionId: string, handler: Handler<Event, unknown>, options?: ChangeOptions): { unregister(): void };
  /** Keeps a copy of the scope in this process. Resolves with the snapshot in place. */
  watch(options?: WatchOptions<Value>): Promise<Watch<Value>>;
}

/** The fields that every write has. */
export type WriteTarget = { scope: string; key: string } & WriteOptions;

export function writeTo(scope: string, key: string, options?: WriteOptions): WriteTarget {
  checkOptions.write(options);
  return { ...options, scope, key };
}

function valueAt(scope: string, key: string): () => string {
  return () => `The value of ${JSON.stringify(key)} in ${JSON.stringify(scope)}`;
}

export function checkWritten(ref: ScopeRef<unknown, unknown>, key: string, value: unknown): Eventually<unknown> {
  return validateOutgoing(ref.schema, value, valueAt(ref.name, key));
}

export function checkStored<Value>(ref: ScopeRef<Value, unknown>, key: string, value: unknown): Eventually<Value> {
  return validate(ref.schema, value, valueAt(ref.name, key));
}

const PAGE_SIZE = 500;

export async function* scanEntries({ call }: Base, scope: string, prefix?: string): AsyncGenerator<Entry<unknown>> {
  let page: { entries: Entry<unknown>[]; cursor?: string } | undefined;
  do {
    page = await call("state::scan", { scope, prefix, cursor: page?.cursor, limit: PAGE_SIZE });
    yield* page?.entries ?? [];
  } while (page?.cursor !== undefined);
}
