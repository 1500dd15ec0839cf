import type { CallContext, JsonText, Key, NewJob, Transactional, Trigger, TriggerEnd } from "@iii-ts/core";
import type { Service } from "@iii-ts/core/worker";
import type { BindingPlan } from "@iii-ts/jobs";
import type { Applied, Mutation } from "./mutation.ts";

// Each stream is a scope of state, so it is routed, sharded, backed up and migrated like any other.
// The state functions and state triggers never see these scopes.

/** Starts the engine's scopes that a config gives to an entry, as it does the users' own. */
export const HIDDEN_SCOPE_PREFIX = "__iii__:";

const PREFIX = `${HIDDEN_SCOPE_PREFIX}streams`;

/** The pattern by which an `iii-state` entry takes the streams. */
export const STREAM_SCOPES: string = `${PREFIX}*`;

/** Has the functions that streams depend on. */
export const STREAM_HANDLERS: Key = { scope: PREFIX, key: "handlers" };

/** A stream trigger's events, and so its dead letters, go by this and its function's id. */
export const STREAM_TOPIC_PREFIX = "stream:";

export function isStreamScope(scope: string): boolean {
  return scope.startsWith(PREFIX);
}

export function scopeOfStream(stream: string): string {
  return `${PREFIX}/${stream}`;
}

export function streamOfScope(scope: string): string | undefined {
  return scope.startsWith(`${PREFIX}/`) ? scope.slice(PREFIX.length + 1) : undefined;
}

/** Part of the data format. JSON keeps a group and an item apart, whatever characters they hold. */
export function streamItemKey(stream: string, group: string, item: string): Key {
  return { scope: scopeOfStream(stream), key: JSON.stringify([group, item]) };
}

/** Which events a trigger gets, by the key that each is about. */
export interface EventFilter {
  scope: string;
  key?: string;
  keyPrefix?: string;
  keySuffix?: string;
}

/** The shard that has a stream. */
export interface StreamShard {
  readonly isShared: boolean;
  readonly endsWithEngine: boolean;
  readonly maxValueBytes: number;
  readonly backend: Pick<Transactional, "scan">;
  submit<T>(mutation: Mutation<T>): Promise<Applied<T>>;
  /** As `submit`, in its turn among a caller's calls, and after the triggers registered so far. */
  run<T>(context: CallContext, mutation: Mutation<T>): Promise<T>;
  /** For a mutation to enqueue: an event's job for each trigger that wants it. Those of one key run in order. */
  jobsFor(key: Key, event: JsonText, headers: JsonText | undefined): NewJob[];
  hold(trigger: Trigger, filter: EventFilter, plan: BindingPlan): Promise<void>;
}

/** It can be used once every worker has started. */
export interface StreamStore {
  shardOf(scope: string): StreamShard;
  /** The scopes of all streams. */
  scopes(): Promise<string[]>;
  release(trigger: Trigger, end: TriggerEnd): void;
}

export const STREAM_STORE: Service<StreamStore> = { name: "stream store", providedBy: "iii-state" };
